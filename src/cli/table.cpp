#include <algorithm>
#include <functional>
#include <iostream>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "cli/report.hpp"
#include "exactmdp/formats/detail/tables.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp::cli {
namespace {

std::string cut_fraction(const Extended& x) {
  constexpr std::size_t longest = 44;
  std::string text = to_text(x);
  if (text.size() <= longest) return text;
  const auto cut = [](const std::string& digits) {
    return digits.size() <= 12 ? digits : digits.substr(0, 9) + "...";
  };
  const std::size_t slash = text.find('/');
  return fmt::format("{}{} ({} characters)", cut(text.substr(0, slash)),
                     slash == std::string::npos ? "" : "/" + cut(text.substr(slash + 1)),
                     text.size());
}

/// A heading, and the cell of each state.
struct Column {
  std::string heading;
  std::function<std::string(State)> cell;
};

std::string why_final(const Model& model, const Question& question, State state) {
  if (question.target && question.target->states[state]) return "(target)";
  return model.is_terminal(state) ? "(terminal)" : "(avoided)";
}

/// An exact number to 12 digits, or all the digits of one that is bounded.
std::string decimal_of(const PackedValues& numbers, std::size_t index, Accuracy accuracy) {
  if (accuracy != Accuracy::exact) return to_plain_text(numbers, index);
  const Extended& number = numbers[index];
  return number.is_finite() ? to_decimal(number.finite(), 12) : to_text(number);
}

/// A state's actions with their numbers.
std::string by_action(const Model& model, State state, const PackedValues& numbers,
                      Accuracy accuracy, bool shows_zeros) {
  std::vector<std::string> entries;
  for (const Choice choice : model.choices(state)) {
    const std::string number = decimal_of(numbers, choice, accuracy);
    if (shows_zeros || number != "0")
      entries.push_back(printable(model.action_name(choice)) + ": " + number);
  }
  return entries.empty() ? "0" : fmt::to_string(fmt::join(entries, ", "));
}

/// The arguments must outlive the columns.
std::vector<Column> columns_of(const Model& model, const Solution& solution,
                               const Question& question, const std::vector<bool>& is_final) {
  const auto action = [&](State state) {
    return is_final[state] ? why_final(model, question, state)
                           : printable(model.action_name(solution.policy[state]));
  };
  const auto ties = [&](State state) {
    std::vector<std::string> names;
    for (const Choice choice : solution.greedy[state]) {
      if (choice == solution.policy[state] || is_final[state]) continue;
      names.push_back(printable(model.action_name(choice)));
    }
    return fmt::to_string(fmt::join(names, ", "));
  };
  std::vector<Column> columns;
  if (!solution.policy.empty()) columns.push_back({"action", action});
  const bool is_average = solution.criterion == Criterion::average;
  const auto value = [&](State s) { return decimal_of(solution.values, s, solution.accuracy); };
  columns.push_back({is_average ? "gain" : "value", value});
  if (solution.accuracy == Accuracy::exact) {
    columns.push_back(
        {"exactly", [&](State state) { return cut_fraction(solution.values[state]); }});
    const auto bias = [&](State s) { return to_decimal(solution.laurent_terms()->bias[s], 12); };
    if (is_average) columns.push_back({"bias", bias});
    const auto has_ties = [&](State state) { return !ties(state).empty(); };
    if (!solution.greedy.empty() && std::ranges::any_of(model.states(), has_ties))
      columns.push_back({"also greedy", ties});
  }
  if (const std::optional<PackedValues> relative = solution.relative_values()) {
    const auto cell = [h = relative->nearest_doubles()](State state) {
      return fmt::format("{:.12g}", h[state]);
    };
    columns.push_back({"relative value", cell});
  }
  const auto add_by_action = [&](const char* heading, const PackedValues& numbers, bool zeros) {
    const auto cell = [&, zeros](State state) {
      return is_final[state] ? "" : by_action(model, state, numbers, solution.accuracy, zeros);
    };
    columns.push_back({heading, cell});
  };
  if (solution.soft_policy) {
    const auto cell = [&, shares = probabilities_of(model, *solution.soft_policy)](State state) {
      return is_final[state] ? why_final(model, question, state)
                             : by_action(model, state, shares, solution.accuracy, false);
    };
    columns.push_back({"policy", cell});
  }
  if (solution.q_values) add_by_action("Q-values", *solution.q_values, true);
  if (solution.occupancy) add_by_action("occupancy", solution.occupancy->by_choice, false);
  return columns;
}

}  // namespace

void print_table(const ModelFile& file, const Solution& solution) {
  const std::vector<bool> is_final = final_states(file.model, file.question);
  std::vector<Column> columns = columns_of(file.model, solution, file.question, is_final);
  std::vector<State> initial;
  for (const Successor& start : file.model.starts()) initial.push_back(start.next);
  if (initial.size() > 1 && initial.size() == file.model.visible_state_count()) initial.clear();
  const auto is_initial = [&](State state) { return std::ranges::binary_search(initial, state); };
  std::vector<State> order = initial;
  std::ranges::remove_copy_if(file.model.visible_states(), std::back_inserter(order), is_initial);
  constexpr std::size_t most_rows_on_a_terminal = 1000;
  constexpr std::size_t rows_of_each_kind = 20;
  if (order.size() > most_rows_on_a_terminal && isatty(STDOUT_FILENO) != 0) {
    const auto at = [&](std::size_t row) {
      return order.begin() + static_cast<std::ptrdiff_t>(std::min(row, order.size()));
    };
    order.erase(at(initial.size() + rows_of_each_kind), order.end());
    order.erase(at(std::min(initial.size(), rows_of_each_kind)), at(initial.size()));
  }
  const auto name = [&](State state) {
    return printable(file.model.state_name(state)) + (is_initial(state) ? " (initial)" : "");
  };
  columns.insert(columns.begin(), {"state", name});

  constexpr std::size_t widest = 60;  // One very long cell should not widen every line.
  TextTable rows(order.size() + 1, std::vector<std::string>(columns.size()));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    rows[0][i] = columns[i].heading;
    for (std::size_t row = 0; const State state : order) rows[++row][i] = columns[i].cell(state);
  }
  std::cout << aligned(rows, "", widest);
  if (const std::size_t hidden = file.model.visible_state_count() - order.size(); hidden > 0) {
    std::cout << "... and " << hidden
              << " more states. A pipe or a file gets all: add | less, or > FILE.\n";
  }
}

}  // namespace exactmdp::cli
