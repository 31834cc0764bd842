/// \file
/// Short ways to write drafts whose numbers are computed. draft_from() reads the others.
#pragma once

#include <utility>
#include <vector>

#include "exactmdp/generators/draft.hpp"

namespace exactmdp {

/// An action with one successor.
inline DraftAction sure_move(const Rational& reward, State next) {
  return {.reward = reward, .outcomes = {{next, 1}}};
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

}  // namespace exactmdp
