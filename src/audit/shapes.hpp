/// \file
/// Short ways to write drafts.
#pragma once

#include <utility>
#include <vector>

#include <rapidcheck/Random.h>

#include "exactmdp/generators/draft.hpp"

namespace exactmdp {

/// An action with one successor.
inline DraftAction sure_move(const Rational& reward, State next) {
  return {.reward = reward, .outcomes = {{next, 1}}};
}

/// An action that leads to `first` with the given probability, and otherwise to `second`.
inline DraftAction gamble(const Rational& reward, State first, const Rational& probability,
                          State second) {
  return {.reward = reward, .outcomes = {{first, probability}, {second, 1 - probability}}};
}

/// The draft with these actions in each state.
inline ModelDraft draft_of(const Rational& discount, std::vector<std::vector<DraftAction>> states) {
  ModelDraft draft{.discount = discount};
  for (std::vector<DraftAction>& actions : states) {
    const auto id = static_cast<unsigned>(draft.states.size());
    draft.states.push_back({.id = id, .actions = std::move(actions)});
  }
  return draft;
}

/// A row of states in which staying pays `lure` and moving on pays nothing, up to the last, which
/// pays `prize` for ever. A sweep, or a policy improvement, carries the news back by one state.
inline ModelDraft corridor(State length, bool forwards, const Rational& lure, const Rational& prize,
                           const Rational& discount) {
  std::vector<std::vector<DraftAction>> states;
  const State last = forwards ? length - 1 : 0;
  for (State state = 0; state < length; ++state) {
    if (state == last) {
      states.push_back({sure_move(prize, state), sure_move(prize, state)});
    } else {
      states.push_back({sure_move(lure, state), sure_move(0, forwards ? state + 1 : state - 1)});
    }
  }
  return draft_of(discount, std::move(states));
}

/// A random action without any trick, as people draw them for their own tests: it has up to three
/// successors among so many states, and a reward from -10 to 10.
DraftAction plain_action(State states, rc::Random& random);

/// So many states, each with so many plain actions.
std::vector<DraftState> plain_states(State states, std::size_t actions, rc::Random& random);

}  // namespace exactmdp
