#include "audit/state_rewards.hpp"

#include <map>
#include <utility>

#include "audit/family.hpp"

namespace exactmdp {
namespace {

/// A state that pays `reward`, and then goes on as `next` does. If that is the end, it has as many
/// actions as the first state, which all end the episode.
DraftState copy_that_pays(const ModelDraft& draft, State next, const Rational& reward) {
  const bool ends = next == end_of_episode || draft.states[next].actions.empty();
  DraftState copy = draft.states[ends ? 0 : next];
  for (DraftAction& action : copy.actions) {
    action.reward = reward;
    if (ends) action.outcomes = {{end_of_episode, 1}};
  }
  return copy;
}

ModelDraft with_delayed_rewards(ModelDraft draft) {
  std::map<std::pair<State, Rational>, State> copies;  // By the successor and the reward.
  const std::size_t count = draft.states.size();
  for_each_draft_action(draft, [&](DraftAction& action) {
    const Rational reward = std::exchange(action.reward, 0);
    if (reward == 0) return;
    for (Successor& outcome : action.outcomes) {
      const auto unused = static_cast<State>(count + copies.size());
      outcome.next = copies.try_emplace({outcome.next, reward}, unused).first->second;
    }
  });
  draft.states.resize(count + copies.size());
  for (const auto& [key, copy] : copies)
    draft.states[copy] = copy_that_pays(draft, key.first, key.second);
  return draft;
}

}  // namespace

void copy_first_rewards(ModelDraft& draft) {
  for (DraftState& state : draft.states) {
    for (DraftAction& action : state.actions) action.reward = state.actions.front().reward;
  }
}

void make_rewards_depend_on_states(AuditCase& audit_case) {
  constexpr std::size_t most_states = 12;
  audit_case.rewards_by_outcome = false;
  ModelDraft& draft = audit_case.draft;
  const ModelDraft original = draft;
  copy_first_rewards(draft);
  if (draft == original || draft.states.size() >= most_states) return;
  ModelDraft delayed = with_delayed_rewards(original);
  if (delayed.states.size() <= most_states) draft = std::move(delayed);
}

}  // namespace exactmdp
