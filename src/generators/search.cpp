#include "exactmdp/generators/search.hpp"

namespace exactmdp {
namespace {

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

}  // namespace

std::vector<DraftState> plain_states(State states, std::size_t actions, rc::Random& random) {
  std::vector<DraftState> drawn(states);
  for (State state = 0; state < states; ++state) {
    drawn[state].id = state;
    for (std::size_t i = 0; i < actions; ++i)
      drawn[state].actions.push_back(plain_action(states, random));
  }
  return drawn;
}

std::optional<State> first_acting_state(const ModelDraft& draft) {
  for (State state = 0; state < draft.states.size(); ++state) {
    if (!draft.states[state].actions.empty()) return state;
  }
  return std::nullopt;
}

State some_acting_state(const ModelDraft& draft, rc::Random& random) {
  const auto state = static_cast<State>(random.next() % draft.states.size());
  return draft.states[state].actions.empty() ? first_acting_state(draft).value() : state;
}

ModelDraft varied(ModelDraft draft, rc::Random& random) {
  std::vector<DraftAction>& actions = draft.states[some_acting_state(draft, random)].actions;
  DraftAction& action = actions[random.next() % actions.size()];
  const DraftAction drawn = plain_action(static_cast<State>(draft.states.size()), random);
  if (random.next() % 2 == 0) {
    action.reward = drawn.reward;
  } else {
    action.outcomes = drawn.outcomes;
  }
  return draft;
}

}  // namespace exactmdp
