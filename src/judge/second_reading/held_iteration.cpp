#include "judge/second_reading/held_iteration.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "exactmdp/dp/greedy.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"

namespace exactmdp {
namespace {

/// The chain of these rows, in which what each lacks of 1 ends the episode. A state without one is
/// terminal. Nothing if a row sums to more than 1.
std::optional<Model> leaking_chain(const Model& model, const Rational& discount,
                                   const std::function<std::optional<Action>(State)>& row_at) {
  RowBuilder rows(model.visible_state_count());
  rows.keep_end_state();
  for (const State state : model.visible_states()) {
    std::optional<Action> row = row_at(state);
    row ? rows.add_state() : rows.add_terminal_state();
    if (!row) continue;
    Rational leak = 1;
    for (auto& [next, probability] : row->successors) {
      leak -= probability;
      if (next == model.visible_state_count()) next = end_of_episode;
    }
    if (leak < 0) return std::nullopt;
    row->successors.push_back({end_of_episode, leak});
    rows.add_choice("", row->reward, row->successors);
  }
  return std::move(rows).build(discount);
}

/// By state: the expected number of steps that a chain takes in its transient states.
Balls transient_step_counts(const Model& chain, const StateSet& transient,
                            const OracleOptions& options) {
  UnfilledVector<double> steps(chain.state_count());
  for (const State state : chain.states()) steps[state] = transient[state] ? 1 : 0;
  const Model counting = chain.stopped_at(complement(transient)).paying(std::move(steps));
  return solve(counting, options).values.enclosures();
}

/// Policy evaluation and improvement on held rows, which may sum to more than 1.
class HeldIteration {
 public:
  HeldIteration(HeldModel held, const Question& question, const OracleOptions& options)
      : held_(std::move(held)),
        model_(held_.model()),
        target_(question.target),
        discount_(target_ ? 1 : held_.discount()),
        ends_(final_states(model_, question)),
        options_(options) {}

  /// Hoffman and Veinott's transformation. For weights w > 0 with P w <= w, the rows
  /// P(s, t) w(t) / w(s) sum to at most 1, and with the rewards r / w their values are V / w.
  /// Weights that grow with the expected number of steps serve if the rows miss 1 by little.
  [[nodiscard]] std::optional<std::vector<Extended>> evaluate(
      const StochasticPolicy<Rational>& policy) const {
    const Model chain = induced_chain(model_, policy).stopped_at(complement(held_.relevant()));
    StateSet transient = transient_states(chain, ends_);
    const ChoiceGraph graph(chain);
    // An infinite total is that under either reading. A chain's choices are its states.
    const StateSet earns_again = graph.states_where([&](State state) {
      return !target_ && !transient[state] && chain.doubles().rewards[state] != 0;
    });
    const StateSet earns_for_ever =
        graph.can_reach(earns_again, ChoiceSet(chain.choice_count(), true));
    const PackedValues exact =
        has_any(earns_for_ever) ? solve(chain, options_).values : PackedValues();
    for (const State state : chain.states()) {
      if (earns_for_ever[state] && exact.infinity_at(state) == 0) return std::nullopt;
      if (earns_for_ever[state]) transient[state] = false;
    }

    std::vector<Rational> weight;
    for (const Ball steps : transient_step_counts(chain, transient, options_)) {
      const double multiple = std::ceil(4 * steps.center);
      if (!std::isfinite(multiple)) return std::nullopt;
      weight.push_back(1 + exact_value(multiple));
    }
    const std::optional<Model> scaled =
        leaking_chain(model_, discount_, [&](State state) -> std::optional<Action> {
          if (!transient[state]) return std::nullopt;
          Action mean = mean_action(state, policy);
          mean.reward /= weight[state];
          for (auto& [next, probability] : mean.successors)
            probability *= weight[next] / weight[state];
          return mean;
        });
    if (!scaled) return std::nullopt;
    std::vector<Extended> values = solve(*scaled, options_).values.unpacked();
    for (const State state : chain.states())
      values[state] = earns_for_ever[state] ? exact[state] : values[state].finite() * weight[state];
    if (target_) set_decided_values(graph, transient, values);
    return values;
  }

  /// Takes each strictly better action. The exact reading has settled the infinite ones. Returns whether there was one.
  bool improve(Policy& policy, const std::vector<Extended>& values) const {
    const Policy before = policy;
    for (const State state : model_.states()) {
      if (ends_[state]) continue;
      Extended best = values[state];
      for (const Choice choice : model_.choices(state)) {
        Extended candidate = q_value(held_.action(state, choice), values);
        if (!candidate.is_finite() || !is_better(model_.objective(), candidate, best)) continue;
        best = std::move(candidate);
        policy[state] = choice;
      }
    }
    return policy != before;
  }

  /// Between both infinities the gains decide, so beside an infinity it is that of the exact reading.
  [[nodiscard]] std::vector<Extended> q_values(const std::vector<Extended>& values,
                                               const Estimates& exact) const {
    std::vector<Extended> q;
    for (const State state : model_.states()) {
      for (const Choice choice : model_.choices(state)) {
        const Extended own = q_value(held_.action(state, choice), values);
        q.push_back(own.is_finite() ? own : exact.at(choice).value);
      }
    }
    return q;
  }

 private:
  [[nodiscard]] bool wants_probability() const {
    return target_ && target_->measure == Measure::probability;
  }

  /// A policy's mean held row. For a probability, the reward is the chance of entering the target.
  [[nodiscard]] Action mean_action(State state, const StochasticPolicy<Rational>& policy) const {
    Action mean;
    for (const Choice choice : model_.choices(state)) {
      const Rational& share = policy.probability[choice];
      if (share.is_zero()) continue;
      const Action action = held_.action(state, choice);
      if (!wants_probability()) mean.reward += share * action.reward;
      for (const auto& [next, probability] : action.successors) {
        mean.successors.push_back({next, share * probability});
        if (wants_probability() && target_->states[next]) mean.reward += share * probability;
      }
    }
    return mean;
  }

  /// The graph decides these under either reading: a probability of 1 in the target, and an
  /// infinite reward wherever the target may be missed.
  void set_decided_values(const ChoiceGraph& graph, const StateSet& transient,
                          std::vector<Extended>& values) const {
    const StateSet missed = graph.can_reach(
        graph.states_where([&](State s) { return !transient[s] && !target_->states[s]; }),
        transient);
    for (const State state : model_.states()) {
      if (wants_probability() && target_->states[state]) values[state] = Rational(1);
      if (!wants_probability() && missed[state]) values[state] = Extended::infinity();
    }
  }

  [[nodiscard]] Extended q_value(const Action& action, const std::vector<Extended>& values) const {
    Rational ahead;
    for (const auto& [next, probability] : action.successors) {
      if (!values[next].is_finite()) return values[next];
      ahead += probability * values[next].finite();
    }
    return (wants_probability() ? 0 : action.reward) + discount_ * ahead;
  }

  HeldModel held_;
  const Model& model_;
  const std::optional<Target>& target_;
  Rational discount_;
  std::vector<bool> ends_;
  const OracleOptions& options_;
};

}  // namespace

StateSet transient_states(const Model& chain, const std::vector<bool>& ends) {
  const ChoiceGraph graph(chain);
  // A chain's choices are its states, and its end components are its recurrent classes.
  ChoiceSet recurs = complement(ends);
  graph.end_components(recurs);
  return graph.states_where([&](State state) { return !ends[state] && !recurs[state]; });
}

std::optional<Reference> iterated_held_reference(const HeldModel& held, const Question& question,
                                                 const Reference& first, const SoughtValues& sought,
                                                 const OracleOptions& options) {
  const auto iteration = std::make_shared<const HeldIteration>(held, question, options);
  const Model& model = held.model();
  Policy policy = first.policy;
  const bool optimises = sought.of_policies.empty();
  auto values =
      iteration->evaluate(optimises ? as_stochastic(model, policy)
                                    : as_stochastic_step(model, sought.of_policies.front()));
  while (values && optimises && iteration->improve(policy, *values)) {
    const auto before = std::exchange(values, iteration->evaluate(as_stochastic(model, policy)));
    // Improvement can lower a value only by closing a loop whose rows gain more than they hold.
    const auto fell = [&](State s) {
      return is_better(model.objective(), (*before)[s], (*values)[s]);
    };
    if (values && (values == before || std::ranges::any_of(model.states(), fell))) values.reset();
  }
  if (!values) return std::nullopt;
  const auto exactly = [](std::vector<Extended> numbers) {
    return estimates_within(std::move(numbers), 0);
  };
  return Reference{
      exactly(*values),
      question.q_values ? exactly(iteration->q_values(*values, first.q_values)) : Estimates(),
      std::move(policy),
      0,
      false,
      [iteration, model, exactly](const PolicySequence& given) {
        auto attained = iteration->evaluate(as_stochastic_step(model, given.front()));
        return attained ? std::optional(exactly(*attained)) : std::nullopt;
      }};
}

}  // namespace exactmdp
