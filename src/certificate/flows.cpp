#include "exactmdp/certificate/detail/flows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exactmdp/certificate/detail/residuals.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/model/detail/mixture.hpp"
#include "exactmdp/number/detail/fraction_sum.hpp"

namespace exactmdp {

/// The twin of FractionSum. It adds in blocks, so that a state with a million predecessors does not
/// get a million roundings of its whole inflow.
class BallSum {
 public:
  void add(Ball weight, Ball x) {
    constexpr unsigned block_length = 256;
    block_ = multiply_add(weight, x, block_);
    if (++count_ % block_length == 0) earlier_ = earlier_ + std::exchange(block_, {});
  }
  void add(Ball x) { add({1, 0}, x); }
  void subtract(Ball x) { add(-x); }
  [[nodiscard]] Ball value() const { return earlier_ + block_; }

 private:
  Ball earlier_;
  Ball block_;
  unsigned count_ = 0;
};

/// All that differs between the two arithmetics.
template <class Number>
struct FlowArithmetic;

template <>
struct FlowArithmetic<Ball> {
  using Sum = BallSum;

  static Ball of(const auto& exact) { return Ball::around(exact); }
  static Balls all_of(const PackedValues& numbers) { return numbers.enclosures(); }
  static Ball finite(Ball x) { return x; }
  static Ball size(Ball x) { return magnitude(x); }
  static Ball gap(Ball a, Ball b) { return distance(a, b); }
  static bool is_finite(Ball x) { return x.is_finite(); }
  static Extended upper(Ball x) {
    return std::isfinite(x.upper()) ? exact_value(x.upper()) : Extended::infinity();
  }
  static void for_each(const Rows& rows, Choice choice, const auto& visit) {
    const DoubleRows& doubles = *rows.doubles;
    doubles.for_each(choice, [&](State next, double p) { visit(next, doubles.radius.around(p)); });
  }
  static auto residuals(const auto&... given) { return enclosed_residuals(given...); }
};

template <>
struct FlowArithmetic<Rational> {
  using Sum = FractionSum;

  static auto of(auto exact) { return exact; }
  static const std::vector<Extended>& all_of(const PackedValues& numbers) { return numbers; }
  static const Rational& finite(const Extended& x) { return x.finite(); }
  static Rational size(const Rational& x) { return abs(x); }
  static Extended gap(const Extended& a, const Extended& b) { return magnitude(a - b); }
  static bool is_finite(const Extended& x) { return x.is_finite(); }
  static Extended upper(const Rational& x) { return x; }
  static void for_each(const Rows& rows, Choice choice, const auto& visit) {
    for (const auto& [next, p] : look_up(rows.exact->row(choice), rows.exact->numbers))
      visit(next, p);
  }
  static auto residuals(const auto&... given) { return exact_residuals(given...); }
};

namespace {

Rational discount_for(const Model& model, const Question& question) {
  return question.is_discounted() ? model.discount() : 1;
}

/// The states whose steps the durations count. Under the average these are the recurrent ones but
/// for the *home* of each class, whose duration is 0. Nothing if the durations do not fit that.
std::optional<StateSet> timed_states(const StartedChain& started, const PackedValues& durations) {
  StateSet timed = started.is_average ? started.recurrent : started.transient;
  const Balls steps = durations.enclosures();
  for (const States members : started.classes.each()) {
    for (const State state : members) {
      if (!steps[state].is_zero()) continue;
      timed[state] = false;
      break;
    }
  }
  for (const State state : started.chain.states()) {
    if (!timed[state] && !steps[state].is_zero()) return std::nullopt;
  }
  return timed;
}

/// A bound on the expected discounted number of steps through the timed states, from any of them.
template <class Number>
std::optional<Rational> most_steps(const StartedChain& started,
                                   const std::optional<PackedValues>& durations) {
  const Model& chain = started.chain;
  if (chain.discount() < 1) return 1 / (1 - chain.discount());
  const std::optional<StateSet> timed =
      durations ? timed_states(started, *durations) : std::nullopt;
  if (!timed) return std::nullopt;
  const std::optional<Residuals> residuals =
      FlowArithmetic<Number>::residuals(started.timing(*timed), *durations, first_choices(chain));
  return residuals ? steps_from_ranking(*durations, 1 - residuals->highest) : std::nullopt;
}

/// A bound on the sum of the errors of the counted visits or, under the average, of the shares.
template <class Number>
std::optional<Rational> error_of(const StartedChain& started, const PackedValues& visits,
                                 const std::optional<PackedValues>& durations) {
  using In = FlowArithmetic<Number>;
  const auto [excess, arrivals, shares] = balance_of<Number>(started, visits);
  typename In::Sum once;
  typename In::Sum each_step;
  for (const State state : started.chain.states())
    (started.is_average && started.transient[state] ? once : each_step)
        .add(In::size(excess[state]));
  for (std::size_t i = 0; i < shares.size(); ++i) once.add(In::size(arrivals[i] - shares[i]));
  const Extended plain = In::upper(once.value());
  const Extended repeated = In::upper(each_step.value());
  if (!plain.is_finite() || !repeated.is_finite()) return std::nullopt;
  if (repeated.sign() == 0) return plain.finite();
  const std::optional<Rational> steps = most_steps<Number>(started, durations);
  if (!steps) return std::nullopt;
  return plain.finite() + (started.is_average ? 2 : 1) * *steps * repeated.finite();
}

}  // namespace

StartedChain::StartedChain(const Model& model, const Question& question, const StepPolicy& policy)
    : chain(induced_chain(model, policy).with_discount(discount_for(model, question))),
      weights(rows_of(model, policy)),
      choice_count(model.choice_count()),
      is_average(question.criterion == Criterion::average),
      starts(model.starts()),
      recurrent(model.state_count()) {
  // A chain's choices are numbered as its states are.
  const StateSet acts = complement(final_states(model, question));
  std::vector<State> first(starts.size());
  std::ranges::transform(starts, first.begin(), &Successor::next);
  if (starts.empty()) first.assign(model.visible_states().begin(), model.visible_states().end());
  const ChoiceGraph graph(chain);
  const StateSet reached = graph.reachable_from(std::move(first), acts);
  transient = graph.states_where([&](State state) { return reached[state] && acts[state]; });
  const bool may_end = transient != reached;

  if (chain.discount() == 1) {
    recurrent = transient;
    graph.end_components(recurrent);
    const Components all = ComponentSearch(chain).under(recurrent);
    for (const States members : all.each()) {
      if (!recurrent[members.front()]) continue;
      classes.states.insert(classes.states.end(), members.begin(), members.end());
      classes.first.push_back(static_cast<std::uint32_t>(classes.states.size()));
    }
    for (const State state : classes.states) transient[state] = false;
  }
  // If every run has the same end, any start gives the same shares.
  const std::size_t ends = classes.each().size() + (may_end ? 1 : 0);
  if (starts.empty() && is_average && ends == 1) starts = {{0, 1}};
}

Model StartedChain::timing(const StateSet& states) const {
  return chain.stopped_at(complement(states))
      .paying(UnfilledVector<double>(states.begin(), states.end()));
}

template <class Number>
Balance<Number> balance_of(const StartedChain& started, const PackedValues& visits) {
  using In = FlowArithmetic<Number>;
  const Model& chain = started.chain;
  const auto& x = In::all_of(visits);
  const Number discount = In::of(chain.discount());
  // By state, what flows into it. What enters a class from outside has one sum for the class.
  std::vector<typename In::Sum> inflow(chain.state_count());
  std::vector<typename In::Sum> arriving(started.classes.each().size());
  std::vector<std::uint32_t> class_of(chain.state_count());
  for (std::uint32_t i = 0; i < arriving.size(); ++i) {
    for (const State state : started.classes.each()[i]) class_of[state] = i;
  }
  const auto into = [&](State state, bool from_outside) -> In::Sum& {
    return from_outside && started.recurrent[state] ? arriving[class_of[state]] : inflow[state];
  };
  for (const auto& [state, probability] : started.starts)
    into(state, true).add(In::of(probability));
  for (const State state : chain.states()) {
    if (!started.is_counted(state)) continue;
    const Number leaving = discount * In::finite(x[state]);
    In::for_each(*chain.rows(), state, [&](State next, const Number& probability) {
      if (started.is_counted(next)) into(next, started.transient[state]).add(probability, leaving);
    });
  }

  Balance<Number> balance{.excess = std::vector<Number>(chain.state_count())};
  for (const State state : chain.states()) {
    if (!started.is_counted(state)) continue;
    inflow[state].subtract(In::finite(x[state]));
    balance.excess[state] = inflow[state].value();
  }
  for (std::size_t i = 0; started.is_average && i < arriving.size(); ++i) {
    typename In::Sum share;
    for (const State state : started.classes.each()[i]) share.add(In::finite(x[state]));
    balance.arrivals.push_back(arriving[i].value());
    balance.shares.push_back(share.value());
  }
  return balance;
}

template <class Number>
Extended KnownOccupancy<Number>::bound_for(const PackedValues& stated) const {
  using In = FlowArithmetic<Number>;
  const auto& given = In::all_of(stated);
  typename In::Sum total;
  for (std::size_t choice = 0; choice < by_choice.size(); ++choice) {
    const auto gap = In::gap(given[choice], by_choice[choice]);
    if (!In::is_finite(gap)) return Extended::infinity();
    total.add(In::finite(gap));
  }
  const Extended distance = In::upper(total.value());
  return distance.is_finite() ? Extended(distance.finite() + error) : distance;
}

template <class Number>
std::optional<KnownOccupancy<Number>> occupancy_from(const StartedChain& started,
                                                     const PackedValues& visits,
                                                     const std::optional<PackedValues>& durations) {
  using In = FlowArithmetic<Number>;
  std::optional<Rational> error = error_of<Number>(started, visits, durations);
  if (!error) return std::nullopt;
  KnownOccupancy<Number> known{.error = *std::move(error)};
  known.by_choice.assign(started.choice_count, {});
  const auto& x = In::all_of(visits);
  for (const State state : started.chain.states()) {
    In::for_each(*started.weights, state, [&](Choice choice, const Number& weight) {
      if (started.is_average ? started.recurrent[state] : started.transient[state]) {
        known.by_choice[choice] = weight * In::finite(x[state]);
      } else if (started.recurrent[state]) {
        known.by_choice[choice] = In::of(Extended::infinity());
      }
    });
  }
  return known;
}

template <class Number>
KnownOccupancy<Number> occupancy_over_horizon(
    const Model& model, const Question& question, const PolicySequence& policies,
    const Rational& allowed,
    const std::function<void(std::uint64_t, const std::vector<Number>&)>& on_step) {
  using In = FlowArithmetic<Number>;
  const std::uint64_t horizon = *question.horizon;
  const StateSet is_final = final_states(model, question);
  const Number discount = In::of(discount_for(model, question));
  // Each step moves each state's probability by less than a unit, which counts in every later step.
  const bool rounds = allowed > 0 && std::same_as<Number, Rational>;
  const Rational unit =
      rounds ? power(10, -places_for(allowed / horizon / horizon / model.state_count())) : 0;

  std::vector<Number> present(model.state_count());  // The discounted distribution of the step.
  for (const auto& [state, probability] : model.starts()) present[state] = In::of(probability);
  std::vector<typename In::Sum> times(model.choice_count());
  std::shared_ptr<const Rows> weights;
  for (std::uint64_t step = 0; step < horizon; ++step) {
    if (on_step) on_step(step, present);
    if (step < policies.size()) weights = rows_of(model, policies[step]);
    std::vector<typename In::Sum> inflow(model.state_count());
    for (const State state : model.states()) {
      if (is_final[state] || present[state].is_zero()) continue;
      In::for_each(*weights, state, [&](Choice choice, const Number& weight) {
        const Number taken = weight * present[state];
        times[choice].add(taken);
        In::for_each(*model.rows(), choice,
                     [&](State next, const Number& p) { inflow[next].add(p, taken); });
      });
    }
    for (const State state : model.states()) {
      present[state] = discount * inflow[state].value();
      if constexpr (std::same_as<Number, Rational>) {
        if (rounds) present[state] = round_to_unit(present[state], unit);
      }
    }
  }
  KnownOccupancy<Number> known{.error = rounds ? allowed : 0};
  for (const auto& sum : times) known.by_choice.emplace_back(sum.value());
  return known;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define EXACTMDP_FLOWS_IN(Number)                                                    \
  template struct KnownOccupancy<Number>;                                            \
  template Balance<Number> balance_of(const StartedChain&, const PackedValues&);     \
  template std::optional<KnownOccupancy<Number>> occupancy_from(                     \
      const StartedChain&, const PackedValues&, const std::optional<PackedValues>&); \
  template KnownOccupancy<Number> occupancy_over_horizon(                            \
      const Model&, const Question&, const PolicySequence&, const Rational&,         \
      const std::function<void(std::uint64_t, const std::vector<Number>&)>&);
// NOLINTEND(bugprone-macro-parentheses)
EXACTMDP_FLOWS_IN(Ball)
EXACTMDP_FLOWS_IN(Rational)
#undef EXACTMDP_FLOWS_IN

}  // namespace exactmdp
