#include "exactmdp/dp/gain_evaluation.hpp"

#include "exactmdp/graph/detail/components.hpp"

namespace exactmdp {

std::vector<bool> reference_states(const Model& model, const Policy& policy) {
  const std::vector<State> states(model.states().begin(), model.states().end());
  const Components components = ComponentSearch(model).under(policy, states);
  std::vector<bool> is_reference(states.size());
  // A component comes after all that it leads to, so it is closed if it leads to no earlier one.
  std::vector<bool> is_earlier(states.size());
  for (const States component : components.each()) {
    bool closed = true;
    for (const State state : component) {
      for (const auto& [next, probability] : model.transitions(policy[state])) {
        if (is_earlier[next]) closed = false;
      }
    }
    is_reference[component.front()] = closed;
    for (const State state : component) is_earlier[state] = true;
  }
  return is_reference;
}

}  // namespace exactmdp
