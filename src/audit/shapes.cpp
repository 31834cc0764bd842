#include "audit/shapes.hpp"

#include "exactmdp/generators/search.hpp"

namespace exactmdp {

std::vector<DraftState> plain_states(State states, std::size_t actions, rc::Random& random) {
  std::vector<DraftState> drawn(states);
  for (State state = 0; state < states; ++state) {
    drawn[state].id = state;
    for (std::size_t i = 0; i < actions; ++i)
      drawn[state].actions.push_back(plain_action(states, random));
  }
  return drawn;
}

}  // namespace exactmdp
