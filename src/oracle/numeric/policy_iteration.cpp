#include "oracle/numeric/policy_iteration.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace exactmdp::oracle {

PolicyIteration::PolicyIteration(const Model& model, const WorkMonitor& monitor)
    : model_(model),
      monitor_(monitor),
      policy_(first_choices(model)),
      by_sweeps_(std::in_place, model, policy_, monitor) {}

std::optional<Doubles> PolicyIteration::solve(Rewards rewards, double goal) {
  if (by_sweeps_) {
    if (std::optional<Doubles> values = by_sweeps_->solve(rewards, goal)) return values;
    by_sweeps_.reset();
    components_ = ComponentSearch(model_).under(ChoiceSet(model_.choice_count(), true));
  }
  return solve_by_components(rewards, goal);
}

std::optional<Doubles> PolicyIteration::solve_by_components(Rewards rewards, double goal) {
  const DoubleRows& rows = model_.doubles();
  const double discount = double_with_sign(model_.discount());
  const double one_minus_discount = double_with_sign(1 - model_.discount());
  const ChoiceGraph graph(model_);
  const Quotient quotient = plain_quotient(model_, ChoiceSet(model_.choice_count(), true));
  Doubles values(model_.state_count());  // Those of the component at hand are still 0.
  const auto payoff = [&](Choice choice) {
    double ahead = 0;
    rows.for_each(choice,
                  [&](State next, double probability) { ahead += probability * values[next]; });
    return rewards[choice] + discount * ahead;
  };
  const auto worth_until_leaving = [&](Choice choice) {
    double moving = 0;
    rows.for_each(choice,
                  [&](State next, double p) { moving += next == graph.owner(choice) ? 0 : p; });
    return payoff(choice) / (one_minus_discount + discount * moving);
  };
  PartBuilder builder(model_, graph, quotient);
  std::size_t index = 0;
  for (const States members : components_.each()) {
    if (members.size() == 1) {
      const State state = members.front();
      policy_[state] = std::ranges::max(model_.choices(state), {}, worth_until_leaving);
      values[state] = worth_until_leaving(policy_[state]);
      if (!std::isfinite(values[state])) return std::nullopt;
      continue;
    }
    if (index == parts_.size())
      parts_.emplace_back(builder.build(members, one_minus_discount, payoff), monitor_);
    PartIteration& iteration = parts_[index++];
    const Part& part = iteration.part();
    const auto found = iteration.solve(part.by_option(payoff), Doubles(part.size(), goal));
    if (!found) return std::nullopt;
    for (const std::uint32_t node : part.nodes()) {
      values[part.states[node]] = (*found)[node];
      policy_[part.states[node]] = part.choices[iteration.policy()[node]];
    }
  }
  return values;
}

}  // namespace exactmdp::oracle
