#include "exactmdp/generators/draft.hpp"

#include <ranges>
#include <string>
#include <utility>

#include "exactmdp/number/parse.hpp"

namespace exactmdp {
namespace {

/// The parts between separators, without their outer spaces. Empty parts are left out.
std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto range : std::views::split(text, separator)) {
    std::string part(range.begin(), range.end());
    part.erase(0, part.find_first_not_of(' '));
    part.erase(part.find_last_not_of(' ') + 1);
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

std::vector<Successor> successors_from(std::string_view text) {
  std::vector<Successor> successors;
  for (const std::string& successor : split(text, '+')) {
    const std::vector<std::string> parts = split(successor, ':');
    const State next =
        parts[0] == "end" ? end_of_episode : static_cast<State>(std::stoul(parts[0]));
    successors.push_back({next, parts.size() > 1 ? parse_number(parts[1]) : 1});
  }
  return successors;
}

}  // namespace

ModelDraft draft_from(std::string_view notation, const Rational& discount, Objective objective) {
  ModelDraft draft{.discount = discount, .objective = objective};
  for (unsigned state = 0; const std::string& actions : split(notation, ';')) {
    DraftState& added = draft.states.emplace_back(DraftState{.id = state++});
    if (actions == "terminal") continue;
    for (unsigned id = 0; const std::string& action : split(actions, ',')) {
      const std::vector<std::string> parts = split(action, '>');
      added.actions.push_back({id++, parse_number(parts.at(0)), successors_from(parts.at(1))});
    }
  }
  return draft;
}

Model to_model(const ModelDraft& draft) {
  RowBuilder rows(static_cast<State>(draft.states.size()));
  for (const DraftState& state : draft.states) {
    state.actions.empty() ? rows.add_terminal_state() : rows.add_state();
    for (unsigned position = 0; const DraftAction& action : state.actions) {
      rows.add_choice(std::to_string(position++), action.reward, action.outcomes);
    }
  }
  return std::move(rows).build(draft.discount, draft.objective);
}

}  // namespace exactmdp
