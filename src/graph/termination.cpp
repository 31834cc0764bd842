#include "exactmdp/graph/termination.hpp"

#include <algorithm>

#include "exactmdp/graph/detail/choice_graph.hpp"

namespace exactmdp {
namespace {

std::optional<State> first_state_where(const StateSet& states, bool is_member) {
  const auto place = std::find(states.begin(), states.end(), is_member);
  return place == states.end() ? std::nullopt : std::optional<State>(place - states.begin());
}

}  // namespace

std::optional<State> trapped_state(const Model& model, const Policy& policy) {
  const ChoiceGraph graph(model);
  const ChoiceSet taken =
      graph.choices_where([&](State state, Choice choice) { return choice == policy[state]; });
  return first_state_where(graph.can_reach(model.shape().terminal, taken), false);
}

std::optional<State> state_with_endless_policy(const Model& model) {
  return first_state_where(ChoiceGraph(model).avoiding_region(model.shape().terminal).states, true);
}

std::optional<Policy> proper_policy(const Model& model) {
  Policy policy = first_choices(model);
  const StateSet can_end = ChoiceGraph(model).can_reach(
      model.shape().terminal, ChoiceSet(model.choice_count(), true), &policy);
  return first_state_where(can_end, false) ? std::nullopt : std::optional(policy);
}

}  // namespace exactmdp
