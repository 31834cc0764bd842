#include "audit/shapes.hpp"

namespace exactmdp {

DraftAction plain_action(State states, rc::Random& random) {
  DraftAction action{.reward = fraction(random.next() % 201, 10) - 10};
  std::uint64_t percent_left = 100;
  for (std::uint64_t later = random.next() % 3; percent_left > 0; --later) {
    const std::uint64_t percent = later == 0 ? percent_left : 1 + random.next() % percent_left;
    action.outcomes.push_back({static_cast<State>(random.next() % states), fraction(percent, 100)});
    percent_left -= percent;
  }
  return action;
}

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
