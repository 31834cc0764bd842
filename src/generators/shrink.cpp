#include "exactmdp/generators/shrink.hpp"

#include <algorithm>

namespace exactmdp {
namespace {

using Edits = std::vector<DraftEdit>;

/// What shrinking lowers. A negative number counts as a little less simple than its opposite.
Integer complexity(const Rational& x) {
  return 2 * (abs(numerator(x)) + denominator(x)) + (x < 0 ? 1 : 0);
}

/// Removes the action at this position from each state that has it, and has another.
void remove_action_everywhere(ModelDraft& draft, unsigned removed) {
  for (DraftState& state : draft.states) {
    if (state.actions.size() > std::max(removed, 1U)) {
      state.actions.erase(state.actions.begin() + removed);
    }
  }
}

unsigned most_actions(const ModelDraft& draft) {
  std::size_t most = 0;
  for (const DraftState& state : draft.states) most = std::max(most, state.actions.size());
  return static_cast<unsigned>(most);
}

/// Removes the first or the second half of the states, or of the actions, where there are many.
void add_halves(const ModelDraft& draft, Edits& edits) {
  constexpr unsigned many = 10;
  const auto states = static_cast<State>(draft.states.size());
  const unsigned actions = most_actions(draft);
  for (const unsigned half : {1U, 0U}) {
    if (states >= many) {
      edits.emplace_back([=](ModelDraft& edited) {
        const State count = states / 2;
        for (State i = 0; i < count; ++i) remove_state(edited, half * count, half == 0 ? count : i);
      });
    }
    if (actions >= many) {
      edits.emplace_back([=](ModelDraft& edited) {
        const unsigned count = actions / 2;
        for (unsigned i = 0; i < count; ++i) remove_action_everywhere(edited, half * count);
      });
    }
  }
}

void add_fewer_states(const ModelDraft& draft, Edits& edits) {
  const auto count = static_cast<State>(draft.states.size());
  constexpr State most_heirs = 4;  // Keeps the number of candidates linear in the states.
  for (State removed = 0; removed < count; ++removed) {
    for (State offset = 1; offset < count && offset <= most_heirs; ++offset) {
      edits.emplace_back([=](ModelDraft& edited) {
        remove_state(edited, removed, (removed + count - offset) % count);
      });
    }
  }
}

void add_fewer_actions_everywhere(const ModelDraft& draft, Edits& edits) {
  const unsigned count = most_actions(draft);
  for (unsigned removed = 0; count > 1 && removed < count; ++removed) {
    edits.emplace_back([=](ModelDraft& edited) { remove_action_everywhere(edited, removed); });
  }
}

std::vector<DraftAction> with_fewer_outcomes(const DraftAction& action) {
  std::vector<DraftAction> simpler;
  const std::size_t count = action.outcomes.size();
  for (std::size_t i = 0; count > 1 && i < count; ++i) {
    simpler.emplace_back(action).outcomes = {{action.outcomes[i].next, 1}};
  }
  for (std::size_t i = 0; count > 2 && i < count; ++i) {
    auto& outcomes = simpler.emplace_back(action).outcomes;
    outcomes[(i + 1) % count].probability += outcomes[i].probability;
    outcomes.erase(outcomes.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return simpler;
}

std::vector<DraftAction> with_simpler_numbers(const DraftAction& action) {
  std::vector<DraftAction> simpler;
  for (const Rational& reward : simpler_numbers(action.reward)) {
    simpler.emplace_back(action).reward = reward;
  }
  const Rational half = fraction(1, 2);
  if (action.outcomes.size() == 2 && action.outcomes[0].probability != half) {
    for (Successor& outcome : simpler.emplace_back(action).outcomes) outcome.probability = half;
  }
  return simpler;
}

/// Calls `visit(state, action)` with the positions of each action.
void for_each_action(const ModelDraft& draft, const auto& visit) {
  for (std::size_t state = 0; state < draft.states.size(); ++state) {
    for (std::size_t action = 0; action < draft.states[state].actions.size(); ++action) {
      visit(state, action);
    }
  }
}

void add_one_action_fewer(const ModelDraft& draft, Edits& edits) {
  for_each_action(draft, [&](std::size_t state, std::size_t action) {
    if (draft.states[state].actions.size() == 1) return;
    edits.emplace_back([=](ModelDraft& edited) {
      auto& actions = edited.states[state].actions;
      actions.erase(actions.begin() + static_cast<std::ptrdiff_t>(action));
    });
  });
}

void add_changed_actions(const ModelDraft& draft, const auto& variants_of, Edits& edits) {
  for_each_action(draft, [&](std::size_t state, std::size_t action) {
    for (const DraftAction& variant : variants_of(draft.states[state].actions[action])) {
      edits.emplace_back(
          [=](ModelDraft& edited) { edited.states[state].actions[action] = variant; });
    }
  });
}

void add_simpler_settings(const ModelDraft& draft, const ModelFamily& family, Edits& edits) {
  for (const Rational& discount : family.discounts) {
    if (discount == draft.discount) break;
    edits.emplace_back([=](ModelDraft& edited) { edited.discount = discount; });
  }
  if (draft.objective == Objective::min && !family.objective) {
    edits.emplace_back([](ModelDraft& edited) { edited.objective = Objective::max; });
  }
}

}  // namespace

void remove_state(ModelDraft& draft, State removed, State heir) {
  draft.states.erase(draft.states.begin() + removed);
  for (DraftState& state : draft.states) {
    for (DraftAction& action : state.actions) {
      for (Successor& outcome : action.outcomes) {
        if (outcome.next == removed) outcome.next = heir;
        if (outcome.next != end_of_episode && outcome.next > removed) --outcome.next;
      }
    }
  }
}

std::vector<Rational> simpler_numbers(const Rational& x) {
  const auto truncated = [](const Rational& y) { return Rational(numerator(y) / denominator(y)); };
  std::vector<Rational> simpler;
  for (const Rational& candidate :
       {Rational(0), Rational(1), Rational(-1), truncated(x), truncated(x / 10), truncated(x / 2),
        truncated(10 * x) / 10, truncated(100 * x) / 100, 10 * x, -x}) {
    const bool is_new = std::ranges::find(simpler, candidate) == simpler.end();
    if (is_new && complexity(candidate) < complexity(x)) simpler.push_back(candidate);
  }
  return simpler;
}

std::vector<DraftEdit> simplifications(const ModelDraft& draft, const ModelFamily& family) {
  Edits edits;
  add_halves(draft, edits);
  add_fewer_states(draft, edits);
  add_fewer_actions_everywhere(draft, edits);
  if (family.uneven_actions) add_one_action_fewer(draft, edits);
  add_changed_actions(draft, with_fewer_outcomes, edits);
  add_simpler_settings(draft, family, edits);
  add_changed_actions(draft, with_simpler_numbers, edits);
  return edits;
}

std::vector<ModelDraft> simpler_drafts(const ModelDraft& draft, const ModelFamily& family) {
  std::vector<ModelDraft> drafts;
  for (const DraftEdit& edit : simplifications(draft, family)) edit(drafts.emplace_back(draft));
  return drafts;
}

}  // namespace exactmdp
