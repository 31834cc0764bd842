#include "exactmdp/dp/gain_evaluation.hpp"

#include "exactmdp/graph/detail/choice_graph.hpp"

namespace exactmdp {

std::vector<bool> reference_states(const Model& model, const Policy& policy) {
  // The end components of a policy's choices are its recurrent classes.
  const ChoiceGraph graph(model);
  ChoiceSet recurs = graph.choices_where([&](State s, Choice c) { return c == policy[s]; });
  const std::vector<State> representative = graph.end_components(recurs);
  return graph.states_where([&](State s) { return recurs[policy[s]] && representative[s] == s; });
}

}  // namespace exactmdp
