#include "exactmdp/model/rebuild.hpp"

#include <utility>

namespace exactmdp {

Action action_of(const Model& model, Choice choice) {
  Action action{.name = model.action_name(choice), .reward = model.reward(choice)};
  for (const auto& [next, probability] : model.transitions(choice)) {
    action.successors.push_back({next, probability});
  }
  return action;
}

Model rebuild(const Model& model, const std::function<std::vector<Action>(State)>& actions) {
  const ModelShape& shape = model.shape();
  RowBuilder rows = shape.state_names.empty() ? RowBuilder(model.visible_state_count())
                                              : RowBuilder(shape.state_names);
  if (shape.has_end_state) rows.keep_end_state();
  for (const State state : model.visible_states()) {
    if (model.is_terminal(state)) {
      rows.add_terminal_state();
      continue;
    }
    rows.add_state();
    for (Action& action : actions(state)) {
      for (Successor& successor : action.successors) {
        if (successor.next == model.visible_state_count()) successor.next = end_of_episode;
      }
      rows.add_choice(action.name, action.reward, action.successors);
    }
  }
  rows.set_adjustments(model.adjustments());
  return std::move(rows).build(model.discount(), model.objective());
}

Model with_rewards(const Model& model, const std::function<Rational(Choice)>& reward) {
  return rebuild(model, [&](State state) {
    std::vector<Action> actions;
    for (const Choice choice : model.choices(state)) {
      actions.emplace_back(action_of(model, choice)).reward = reward(choice);
    }
    return actions;
  });
}

}  // namespace exactmdp
