#include "oracle/numeric/component_iteration.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace exactmdp::oracle {

ComponentIteration::ComponentIteration(const Model& model, Policy& policy,
                                       const WorkMonitor& monitor)
    : model_(model),
      policy_(policy),
      monitor_(monitor),
      rows_(model.doubles()),
      discount_(double_with_sign(model.discount())),
      one_minus_discount_(double_with_sign(1 - model.discount())),
      graph_(model),
      quotient_(plain_quotient(model, ChoiceSet(model.choice_count(), true))),
      components_(ComponentSearch(model).under(quotient_.options)) {}

std::optional<Doubles> ComponentIteration::solve(const Doubles& rewards, double goal) {
  Doubles values(model_.state_count());  // Those of the component at hand are still 0.
  const auto payoff = [&](Choice choice) {
    double ahead = 0;
    rows_.for_each(choice,
                   [&](State next, double probability) { ahead += probability * values[next]; });
    return rewards[choice] + discount_ * ahead;
  };
  const auto worth_until_leaving = [&](Choice choice) {
    double moving = 0;
    rows_.for_each(choice,
                   [&](State next, double p) { moving += next == graph_.owner(choice) ? 0 : p; });
    return payoff(choice) / (one_minus_discount_ + discount_ * moving);
  };
  PartBuilder builder(model_, graph_, quotient_);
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
      parts_.emplace_back(builder.build(members, one_minus_discount_, payoff), monitor_);
    PartIteration& iteration = parts_[index++];
    const Part& part = iteration.part();
    std::vector<double> payoffs(part.choices.size());
    std::ranges::transform(part.choices, payoffs.begin(), payoff);
    const auto found = iteration.solve(std::move(payoffs), std::vector<double>(part.size(), goal));
    if (!found) return std::nullopt;
    for (const std::uint32_t node : part.nodes()) {
      values[part.states[node]] = (*found)[node];
      policy_[part.states[node]] = part.choices[iteration.policy()[node]];
    }
  }
  return values;
}

}  // namespace exactmdp::oracle
