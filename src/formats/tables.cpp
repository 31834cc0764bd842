#include "exactmdp/formats/detail/tables.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "exactmdp/number/print.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp {
namespace {

/// The terminal columns that a text takes, as fmt counts them when it pads.
std::size_t display_width(const std::string& text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return text.size();
  const std::size_t padding = fmt::formatted_size("{:{}}", text, text.size() + 1) - text.size();
  return text.size() + 1 - padding;
}

}  // namespace

std::string aligned(const TextTable& rows, std::string_view indent, std::size_t widest) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = max(widths[i], min(widest, display_width(row[i])));
  }
  std::string text;
  for (const auto& row : rows) {
    text += indent;
    for (std::size_t i = 0; i < row.size(); ++i)
      text.append(row[i]).append(widths[i] - min(widths[i], display_width(row[i])) + 2, ' ');
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string state_label(const Model& model, State state) {
  return state < model.visible_state_count() ? printable(model.state_name(state)) : "end";
}

std::string action_label(const Model& model, Choice choice) {
  return model.is_terminal(model.state_of(choice)) ? "terminal"
                                                   : printable(model.action_name(choice));
}

std::string model_table(const Model& model) {
  TextTable rows{{"state", "action", "next", "probability", "reward"}};
  for (const State state : model.visible_states()) {
    for (const Choice choice : model.choices(state)) {
      for (const auto& [next, probability] : model.transitions(choice)) {
        rows.push_back({state_label(model, state), action_label(model, choice),
                        state_label(model, next), to_fraction(probability),
                        to_fraction(model.reward(choice))});
      }
    }
  }
  const State states = model.visible_state_count();
  return fmt::format("The model has {} state{}, discount {} and objective {}:\n{}", states,
                     states == 1 ? "" : "s", to_fraction(model.discount()),
                     model.objective() == Objective::max ? "max" : "min", aligned(rows));
}

}  // namespace exactmdp
