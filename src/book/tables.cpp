#include "exactmdp/formats/detail/tables.hpp"

#include <string>
#include <vector>

#include <fmt/format.h>

#include "exactmdp/book/given.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp::book {
namespace {

/// Adds the variable to a table that has a row for each of its entries.
void add_column(TextTable& rows, const Variable& variable) {
  rows.front().push_back(variable.name);
  const char* const prefix = variable.kind == Variable::Kind::policy ? "action " : "";
  for (std::size_t i = 0; i < variable.entries.size(); ++i)
    rows.at(i + 1).push_back(prefix + to_fraction(variable.entries[i]));
}

}  // namespace

std::string as_tables(const Model& model, const std::vector<Variable>& variables) {
  TextTable by_state{{"state"}};
  TextTable by_choice{{"state", "action"}};
  for (const State state : model.states()) {
    by_state.push_back({state_label(model, state)});
    for (const Choice choice : model.choices(state))
      by_choice.push_back({state_label(model, state), action_label(model, choice)});
  }
  std::string lists;
  for (const Variable& variable : variables) {
    if (variable.kind != Variable::Kind::list) {
      add_column(variable.kind == Variable::Kind::by_choice ? by_choice : by_state, variable);
      continue;
    }
    lists += fmt::format("  {} =", variable.name);
    for (const Rational& entry : variable.entries) lists += ' ' + to_fraction(entry);
    lists += '\n';
  }
  std::string text = model_table(model);
  if (by_state.front().size() > 1) text += "\nBy state:\n" + aligned(by_state);
  if (by_choice.front().size() > 2) text += "\nBy action:\n" + aligned(by_choice);
  if (!lists.empty()) text += "\nOther variables:\n" + lists;
  return text;
}

}  // namespace exactmdp::book
