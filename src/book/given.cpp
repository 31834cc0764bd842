#include "exactmdp/book/given.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "exactmdp/audit/answers.hpp"
#include "exactmdp/book/enumeration.hpp"
#include "exactmdp/dp/greedy.hpp"
#include "exactmdp/dp/vectors.hpp"

namespace exactmdp::book {
namespace {

using Kind = Variable::Kind;

const std::vector<Rational>& assorted_numbers() {
  static const std::vector<Rational> numbers =
      numbers_from("0 1 -1 2 -2 3 -3 1/3 -7/10 1000 -1e-6");
  return numbers;
}

const std::vector<Rational>& assorted_shares() {
  static const std::vector<Rational> shares = numbers_from("0 1 1/2 1/3 3/4 1/10 9/10 1/1000");
  return shares;
}

std::vector<Rational> action_positions(const Model& model, const Policy& policy) {
  const std::vector<std::size_t> positions = positions_of(model, policy);
  return {positions.begin(), positions.end()};
}

}  // namespace

template <class S>
Given<S>::Given(const Example& example)
    : example_(example), model_(example.model), random_(example.seed) {}

template <class S>
unsigned Given<S>::pick(std::size_t count) {
  if (count == 1) return 0;
  if (picks_drawn_ < example_.picks.size()) {
    const unsigned picked = example_.picks[picks_drawn_++];
    if (picked >= count) throw std::logic_error("the example's pick is out of range");
    return picked;
  }
  return roll(count);
}

template <class S>
std::vector<State> Given<S>::order() {
  std::vector<State> states(model_.states().begin(), model_.states().end());
  for (std::size_t i = 0; i < states.size(); ++i) {
    std::swap(states[i], states[i + pick(states.size() - i)]);
  }
  draws_.variables.push_back({"order", Kind::list, {states.begin(), states.end()}});
  return states;
}

template <class S>
S Given<S>::number(std::string_view name) {
  return hand_out(name, Kind::list, {next_number(&Tape::numbers, assorted_numbers())}).front();
}

template <class S>
S Given<S>::share(std::string_view name) {
  return hand_out(name, Kind::list, {next_number(&Tape::shares, assorted_shares())}).front();
}

template <class S>
std::vector<S> Given<S>::table(std::string_view name) {
  std::vector<Rational> entries(model_.choice_count());
  for (Rational& entry : entries) entry = next_number(&Tape::numbers, assorted_numbers());
  return hand_out(name, Kind::by_choice, std::move(entries));
}

template <class S>
std::vector<S> Given<S>::values(std::string_view name) {
  return hand_out(name, Kind::by_state, next_values());
}

template <class S>
std::vector<S> Given<S>::rising_values(std::string_view name) {
  return hand_out(name, Kind::by_state, shifted_until_monotone(next_values(), 1));
}

template <class S>
std::vector<S> Given<S>::falling_values(std::string_view name) {
  return hand_out(name, Kind::by_state, shifted_until_monotone(next_values(), -1));
}

template <class S>
Policy Given<S>::policy(std::string_view name) {
  return hand_out(name, next_policy());
}

template <class S>
StochasticPolicy<S> Given<S>::stochastic_policy(std::string_view name) {
  return {hand_out(name, Kind::by_choice, next_stochastic_policy().probability)};
}

template <class S>
StochasticPolicy<S> Given<S>::improving_policy(std::string_view name,
                                               const StochasticPolicy<S>& p) {
  const Model& model = example_.model;
  const StochasticPolicy<Rational> exact_p{exact_values(p.probability)};
  const std::vector<Rational> value = true_value(model, exact_p);
  StochasticPolicy<Rational> q = next_stochastic_policy();
  for (const State state : model.states()) {
    if (policy_backup(model, q, state, value) >= value[state]) continue;
    for (const Choice choice : model.choices(state))
      q.probability[choice] = exact_p.probability[choice];
  }
  return {hand_out(name, Kind::by_choice, q.probability)};
}

template <class S>
Policy Given<S>::greedy_policy(std::string_view name, const std::vector<S>& v) {
  draws_.greedy_for.push_back(exact_values(v));
  Policy greedy;
  for (const State state : model_.states()) {
    const std::vector<Choice> tied = greedy_choices(model_, state, v);
    greedy.push_back(tied[pick(tied.size())]);
  }
  return hand_out(name, std::move(greedy));
}

template <class S>
std::vector<S> Given<S>::optimal_values() {
  note_truth("V*", optimum());
  return nearest_values<S>(optimum());
}

template <class S>
std::vector<S> Given<S>::value_of(const Policy& policy) {
  require_fits(example_.model, policy);
  std::vector<Rational> value = true_value(example_.model, policy);
  note_value_of(Kind::policy, action_positions(example_.model, policy), value);
  return nearest_values<S>(std::move(value));
}

template <class S>
std::vector<S> Given<S>::value_of(const StochasticPolicy<S>& policy) {
  const StochasticPolicy<Rational> exact_policy{exact_values(policy.probability)};
  std::vector<Rational> value = true_value(example_.model, exact_policy);
  note_value_of(Kind::by_choice, exact_policy.probability, value);
  return nearest_values<S>(std::move(value));
}

template <class S>
unsigned Given<S>::seeded_roll(std::size_t count) {
  return example_.seed == 0 ? 0 : static_cast<unsigned>(random_() % count);
}

template <class S>
unsigned Given<S>::roll(std::size_t count) {
  if (count == 0) throw std::invalid_argument("there is nothing to pick from");
  const std::vector<unsigned>& rolls = example_.tape.rolls;
  const std::size_t next = draws_.tape.rolls.size();
  return draws_.tape.rolls.emplace_back(next < rolls.size() ? rolls[next] % count
                                                            : seeded_roll(count));
}

template <class S>
Rational Given<S>::taped(std::vector<Rational> Tape::* track, const std::vector<Rational>& pool) {
  const std::vector<Rational>& numbers = example_.tape.*track;
  std::vector<Rational>& taken = draws_.tape.*track;
  return taken.emplace_back(taken.size() < numbers.size() ? numbers[taken.size()]
                                                          : pool[seeded_roll(pool.size())]);
}

template <class S>
Rational Given<S>::next_number(std::vector<Rational> Tape::* track,
                               const std::vector<Rational>& pool) {
  if (numbers_drawn_ < example_.numbers.size()) return example_.numbers[numbers_drawn_++];
  return taped(track, pool);
}

template <class S>
std::vector<Rational> Given<S>::next_values() {
  const Model& model = example_.model;
  std::vector<Rational> v(model.state_count());
  if (draws_.vectors < example_.values.size()) {
    v = example_.values[draws_.vectors++];
    if (v.size() != model.state_count()) throw std::logic_error("the example's values do not fit");
  } else {
    for (Rational& entry : v) entry = taped(&Tape::numbers, assorted_numbers());
  }
  for (const State state : model.states()) {
    if (example_.near_optimum) v[state] += optimum()[state];
    if (model.discount() == 1 && model.is_terminal(state)) v[state] = 0;
  }
  return v;
}

template <class S>
Policy Given<S>::next_policy() {
  if (draws_.policies < example_.policies.size()) {
    return policy_from(example_.model, example_.policies[draws_.policies++]);
  }
  Policy drawn = first_choices(model_);
  for (const State state : model_.states()) drawn[state] += roll(model_.choices(state).size());
  return drawn;
}

// Each eighth goes to a deterministic policy's action, or else to any action.
template <class S>
StochasticPolicy<Rational> Given<S>::next_stochastic_policy() {
  const Policy favourite = next_policy();
  const Rational eighth = fraction(1, 8);
  StochasticPolicy<Rational> drawn{std::vector<Rational>(model_.choice_count())};
  for (const State state : model_.states()) {
    const auto choices = model_.choices(state);
    const unsigned scattered = choices.size() == 1 ? 0 : roll(9);
    drawn.probability[favourite[state]] = (8 - scattered) * eighth;
    for (unsigned i = 0; i < scattered; ++i) {
      drawn.probability[choices.front() + roll(choices.size())] += eighth;
    }
  }
  return drawn;
}

// Adding c to V adds (γ - 1) c to TV - V.
template <class S>
std::vector<Rational> Given<S>::shifted_until_monotone(std::vector<Rational> v,
                                                       int direction) const {
  const std::vector<Rational> change = difference(optimal_operator(example_.model, v), v);
  const Rational wrong_way =
      direction > 0 ? min(smallest(change), Rational(0)) : max(largest(change), Rational(0));
  for (Rational& entry : v) entry += wrong_way / (1 - example_.model.discount());
  return v;
}

template <class S>
const std::vector<Rational>& Given<S>::optimum() {
  if (!optimum_) optimum_ = true_optimum(example_.model);
  return *optimum_;
}

template <class S>
std::vector<S> Given<S>::hand_out(std::string_view name, Kind kind, std::vector<Rational> numbers) {
  largest_drawn_ = max(largest_drawn_, sup_norm(numbers));
  draws_.variables.push_back({std::string(name), kind, std::move(numbers)});
  return nearest_values<S>(draws_.variables.back().entries);
}

template <class S>
Policy Given<S>::hand_out(std::string_view name, Policy policy) {
  draws_.variables.push_back(
      {std::string(name), Kind::policy, action_positions(example_.model, policy)});
  return policy;
}

template <class S>
void Given<S>::note_truth(std::string name, const std::vector<Rational>& values) {
  const auto is_noted = [&](const Variable& other) {
    return other.name == name && other.entries == values;
  };
  if (std::ranges::none_of(draws_.variables, is_noted))
    draws_.variables.push_back({std::move(name), Kind::by_state, values, false});
}

// A policy that the chain made itself has no name, so a report leaves its value out.
template <class S>
void Given<S>::note_value_of(Kind kind, const std::vector<Rational>& policy,
                             const std::vector<Rational>& values) {
  const auto drawn = std::ranges::find_if(draws_.variables, [&](const Variable& variable) {
    return variable.kind == kind && variable.entries == policy;
  });
  if (drawn != draws_.variables.end()) note_truth("V^" + drawn->name, values);
}

template class Given<Rational>;
template class Given<HighPrecision>;

}  // namespace exactmdp::book
