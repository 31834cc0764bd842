#include "oracle/exact/exact_evaluator.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "oracle/exact/approximate.hpp"
#include "oracle/exact/exact_system.hpp"
#include "oracle/exact/steps.hpp"

namespace exactmdp::oracle {
namespace {

// The positions of the terms at discount 1.
constexpr std::size_t gain_term = 0;
constexpr std::size_t bias_term = 1;
constexpr std::size_t next_term = 2;

/// A ball around x, in constant time. It says nothing if x is beyond the normal doubles.
Ball approximate_ball(const Rational& x) {
  const double value = approximate_ratio(raw_top(x), raw_bottom(x));
  return {value, std::isnormal(value) || x.is_zero() ? 0x1p-49 * std::abs(value) : HUGE_VAL};
}

}  // namespace

ExactEvaluator::ExactEvaluator(const Model& model, WorkMonitor& monitor)
    : model_(model),
      monitor_(monitor),
      undiscounted_(model.discount() == 1),
      terms_(undiscounted_ ? 3 : 1) {
  for (Term& term : terms_) term.resize(model.state_count());
}

void ExactEvaluator::evaluate(States states, const Policy& policy) {
  if (states.size() == 1) {
    evaluate_component(states, policy);
    return;
  }
  const Components chain = search_.under(policy, states);
  std::size_t done = 0;
  for (const States component : chain.each()) {
    monitor_.report("evaluating the policy", done, states.size());
    evaluate_component(component, policy);
    done += component.size();
  }
}

Advantage ExactEvaluator::advantage(State state, Choice choice) {
  for (std::size_t term = 0; term < terms_.size(); ++term) {
    const int sign = sign_of_excess(source(term, state, choice), terms_[term], state, choice);
    if (sign != 0) return {direction(model_) * sign, term == next_term};
  }
  return {};
}

void ExactEvaluator::back_up(State state, Choice choice) {
  for (std::size_t term = 0; term < terms_.size(); ++term) {
    monitor_.store(terms_[term][state], step(source(term, state, choice), terms_[term], choice));
  }
}

void ExactEvaluator::move_into(Solution& solution) && {
  std::vector<Extended>& values = solution.values.edit();
  if (!undiscounted_) {
    values.assign(std::make_move_iterator(terms_.front().begin()),
                  std::make_move_iterator(terms_.front().end()));
    return;
  }
  values.reserve(model_.state_count());
  for (const State state : model_.states()) {
    const int sign = terms_[gain_term][state].sign();
    values.push_back(sign == 0 ? terms_[bias_term][state] : Extended::infinity(sign));
  }
  solution.certificate = LaurentTerms{std::move(terms_[gain_term]), std::move(terms_[bias_term]),
                                      std::move(terms_[next_term])};
}

/// V = r + discount P V or, at discount 1, g = P g, h = r - g + P h and w = -h + P w.
Rational ExactEvaluator::source(std::size_t term, State state, Choice choice) const {
  if (!undiscounted_) return model_.reward(choice);
  if (term == bias_term) return model_.reward(choice) - terms_[gain_term][state];
  if (term == next_term) return -terms_[bias_term][state];
  return 0;
}

/// The sign of source + discount P x - x. Doubles decide it where their error bound allows.
int ExactEvaluator::sign_of_excess(const Rational& source, const Term& x, State state,
                                   Choice choice) {
  // Below this length, exact sums are as quick as conversions to doubles.
  constexpr std::size_t long_fraction_bits = 256;
  if (bit_count(raw_bottom(x[state])) > long_fraction_bits) {
    const DoubleRows& rows = model_.doubles();
    const Ball own = approximate_ball(x[state]);
    const Ball mean = enclose_mean(rows, rows.row_of(choice), own, x.data(), approximate_ball,
                                   [&](State next) { return next == state; });
    const Ball excess = discounting_.advantage(approximate_ball(source), own, mean);
    if (magnitude(excess).is_surely_positive()) return excess.center > 0 ? 1 : -1;
  }
  FractionSum& sum = mean_.advantage(state, choice, entries_of(x));
  sum.add(source);
  return sum.sign();
}

/// source + discount P x, in lowest terms.
Rational ExactEvaluator::step(Rational source, const Term& x, Choice choice) {
  const std::span<const Entry> row = model_.exact_rows().row(choice);
  const auto counts = [&](const Entry& entry) { return !x[entry.next].is_zero(); };
  const auto first = std::ranges::find_if(row, counts);
  if (first == row.end()) return source;
  if (std::none_of(first + 1, row.end(), counts)) {
    // With one long fraction, Rational needs only short divisors, so a corridor takes no long one.
    Rational ahead = model_.exact_rows().numbers[first->probability] * x[first->next];
    if (!undiscounted_) ahead *= model_.discount();
    source += ahead;
    return source;
  }
  FractionSum& sum = mean_(choice, entries_of(x));
  sum.add(source);
  return sum.value();
}

/// Divides by 1 - discount P(state, state), which takes the state off the right of its equation.
void ExactEvaluator::divide_by_leaving(Rational& x, State state, Choice choice) const {
  for (const auto& [next, probability] : model_.transitions(choice)) {
    if (next == state) x /= 1 - model_.discount() * probability;
  }
}

void ExactEvaluator::evaluate_component(States component, const Policy& policy) {
  if (undiscounted_ && blocks_.is_closed(component, policy)) {
    evaluate_recurrent_class(component, policy);
    return;
  }
  for (std::size_t term = 0; term < terms_.size(); ++term) {
    const auto from_policy = [this, term, &policy](State state) {
      return source(term, state, policy[state]);
    };
    accumulate(component, policy, std::cref(from_policy), terms_[term]);
  }
}

/// Cuts the chain into trips from one state, its home, back to it. The long-run mean of any quantity
/// is its expected sum over a trip, divided by the expected length of one. Short trips keep the
/// equations well conditioned. The next term is 0 at home, which depends only on the class's own
/// choices. So a class that policy iteration keeps also keeps its terms, as termination needs.
void ExactEvaluator::evaluate_recurrent_class(States component, const Policy& policy) {
  const State home = component.size() <= small_system
                         ? std::ranges::min(component)
                         : guess_busiest_state(model_, blocks_.block(component, policy));
  std::vector<State> others;
  std::ranges::remove_copy(component, std::back_inserter(others), home);
  const Components away = search_.under(policy, others);
  // Sets x to the expected sum until home, and returns that of a whole trip.
  const auto sum_over_trip = [&](const Source& quantity, Term& x) {
    monitor_.store(x[home], 0);
    for (const States part : away.each()) accumulate(part, policy, quantity, x);
    return step(quantity(home), x, policy[home]);
  };

  Term& time = terms_[gain_term];  // The gain needs its room only at the end.
  Term& bias = terms_[bias_term];
  Term& next = terms_[next_term];
  const Rational length = sum_over_trip([](State) { return Rational(1); }, time);
  const Rational gain =
      sum_over_trip([&](State state) { return model_.reward(policy[state]); }, bias) / length;
  for (const State state : others) monitor_.store(bias[state], bias[state] - gain * time[state]);
  // That is the bias but for a constant, which must make its long-run mean 0.
  const Rational shift = sum_over_trip([&](State state) { return -bias[state]; }, next) / length;
  for (const State state : component) {
    monitor_.report("centring the bias");
    monitor_.store(bias[state], bias[state] + shift);
    monitor_.store(next[state], next[state] - shift * time[state]);
    monitor_.store(terms_[gain_term][state], gain);
  }
}

/// Solves x = source + discount P x on a component that the chain leaves, or under a discount.
void ExactEvaluator::accumulate(States component, const Policy& policy, const Source& source,
                                Term& x) {
  // With zeros inside the component, a step sees only what is known.
  for (const State state : component) {
    if (!x[state].is_zero()) monitor_.store(x[state], 0);
  }
  const auto known_part = [&](State state) {
    Rational sum = step(source(state), x, policy[state]);
    divide_by_leaving(sum, state, policy[state]);
    return sum;
  };
  if (component.size() == 1) {
    monitor_.store(x[component.front()], known_part(component.front()));
    return;
  }

  const Block block = blocks_.block(component, policy);
  std::vector<Rational> b;
  double bytes = 0;
  for (const State state : block.states) {
    bytes += bytes_of(b.emplace_back(known_part(state)));
    monitor_.require_room(bytes);
  }
  if (std::ranges::all_of(b, [](const Rational& entry) { return entry.is_zero(); })) return;
  std::vector<Rational> scale(b.size(), model_.discount());
  for (std::size_t row = 0; row < scale.size(); ++row)
    divide_by_leaving(scale[row], block.states[row], policy[block.states[row]]);
  const SparseRows<Rational> m = block.moves.map([&](std::uint32_t row, NumberId probability) {
    return scale[row] * model_.exact_rows().numbers[probability];
  });
  std::vector<Rational> solved = solve_exactly(m, std::move(b), block.width, monitor_);
  for (std::size_t row = 0; row < solved.size(); ++row) {
    monitor_.store(x[block.states[row]], std::move(solved[row]));
  }
}

}  // namespace exactmdp::oracle
