#include <algorithm>
#include <ostream>
#include <utility>

#include "exactmdp/formats/csv.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/model/detail/normal_form.hpp"
#include "formats/csv/table.hpp"
#include "formats/float_names.hpp"
#include "formats/losses.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

/// The options that make the terminal states terminal again, if they are mentioned as successors.
void note_terminal_states(const Model& model, const std::vector<bool>& mentioned,
                          std::vector<std::string>& notes) {
  std::vector<std::string> kept;
  std::vector<std::string> lost;
  for (const State state : model.visible_states()) {
    if (model.is_terminal(state))
      (mentioned[state] ? kept : lost).push_back(model.state_name(state));
  }
  if (!kept.empty()) {
    notes.push_back("CSV cannot mark terminal states: read it with " + spelt_option("terminal") +
                    " for each of " + quote_all(kept));
  }
  if (!lost.empty()) {
    notes.push_back("CSV cannot hold terminal states that nothing leads to: " + quote_all(lost));
  }
  const auto is_numbered = [&](State state) {
    const std::string name = model.state_name(state);
    return as_count(name.substr(name.starts_with('-') ? 1 : 0)).has_value();
  };
  const bool keeps_order =
      model.shape().state_names.empty()
          ? lost.empty()
          : kept.empty() && !std::ranges::all_of(model.visible_states(), is_numbered);
  if (!keeps_order) notes.emplace_back("CSV cannot list the states, so their order may change");
}

/// How a reader will take the columns of states and of actions.
std::pair<ColumnNames, ColumnNames> names_as_read(const Model& model) {
  ColumnNames states;
  ColumnNames actions;
  for (const State state : model.visible_states()) {
    if (model.is_terminal(state)) continue;
    states.observe(model.state_name(state));
    for (const Choice choice : model.choices(state)) actions.observe(model.action_name(choice));
  }
  return {std::move(states), std::move(actions)};
}

std::string nonempty_name_cell(const std::string& name, const ColumnNames& column) {
  if (name.empty()) refuse("CSV cannot hold an empty name");
  return csv_cell_of_name(name, column.meant(name) != normal_form(name));
}

}  // namespace

std::vector<std::string> write_csv_model(std::ostream& out, const ModelFile& file, char delimiter) {
  const DefaultFloatEnvironment environment;
  const Model& model = file.model;
  const auto [state_names, action_names] = names_as_read(model);
  std::vector<std::string> states;
  std::vector<std::string> numbers;
  for (const State state : model.visible_states())
    states.push_back(nonempty_name_cell(model.state_name(state), state_names));
  states.emplace_back();  // The end of an episode.
  for (const Rational& number : model.exact_rows().numbers)
    numbers.push_back(to_plain_text(number));

  std::vector<bool> mentioned(model.state_count());
  for (const Role& role : transition_roles())
    out << role.name << (&role == &transition_roles().back() ? '\n' : delimiter);
  for (const State state : model.visible_states()) {
    if (model.is_terminal(state)) continue;
    for (const Choice choice : model.choices(state)) {
      const std::string action = nonempty_name_cell(model.action_name(choice), action_names);
      for (const auto [next, probability] : model.exact_rows().row(choice)) {
        mentioned[next] = true;
        out << states[state] << delimiter << action << delimiter << states[next] << delimiter
            << numbers[probability] << delimiter << numbers[model.exact_rows().rewards[choice]]
            << '\n';
      }
    }
  }
  std::vector<std::string> notes = losses_in({.name = "CSV"}, file);
  note_terminal_states(model, mentioned, notes);
  if (!model.starts().empty())
    notes.push_back("CSV cannot hold the starts: read it with " + spelt_option("start"));
  return notes;
}

}  // namespace exactmdp
