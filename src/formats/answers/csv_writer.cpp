#include <ostream>

#include "exactmdp/formats/csv.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "formats/csv/table.hpp"

namespace exactmdp {
namespace {

/// A value's two cells: the whole number, and the same to 17 digits.
std::string value_cells(const PackedValues& values, State state) {
  const std::string whole = to_plain_text(values, state);
  const bool is_short = whole.size() <= 17 && whole.find('/') == std::string::npos;
  return whole + ',' + (is_short ? whole : to_decimal(values.at(state).finite(), 17));
}

bool has_probabilities(const Solution& solution) {
  return solution.soft_policy || (solution.has_policy() && solution.occupancy);
}

/// With its comma, or empty if there is no such column. The shares are those of a soft policy.
std::string probability_cell(const Solution& solution, const PackedValues& shares, Choice choice,
                             bool is_played) {
  if (!has_probabilities(solution)) return "";
  if (solution.soft_policy) return ',' + to_plain_text(shares, choice);
  return is_played ? ",1" : ",0";
}

/// A row for each action that the policy may take. The first step has the values and the
/// occupancies, and with those a row for every action. `policy` is null for an evaluation.
void write_step(std::ostream& out, const Model& model, const Solution& solution,
                const StepPolicy* policy, std::size_t step) {
  const std::string end = solution.step_count() > 0 ? ',' + std::to_string(step) + '\n' : "\n";
  const bool lists_all = solution.occupancy && step == 0;
  const PackedValues shares =
      solution.soft_policy ? probabilities_of(model, *policy) : PackedValues();
  for (const State state : model.visible_states()) {
    const std::string start = csv_cell_of_name(model.state_name(state)) + ',' +
                              (step == 0 ? value_cells(solution.values, state) : ",");
    for (const Choice choice : model.choices(state)) {
      const bool is_played = policy != nullptr ? may_take(*policy, state, choice)
                                               : choice == model.choices(state).front();
      if (!lists_all && !is_played) continue;
      out << start;
      if (policy != nullptr || lists_all) out << ',' << csv_cell_of_name(model.action_name(choice));
      out << probability_cell(solution, shares, choice, is_played);
      if (solution.occupancy) out << ',';
      if (lists_all) out << to_plain_text(solution.occupancy->by_choice, choice);
      out << end;
    }
  }
}

}  // namespace

void write_csv_answer(std::ostream& out, const Model& model, const Solution& solution) {
  const DefaultFloatEnvironment environment;
  const PolicySequence played = solution.played();
  out << "state,value,decimal" << (solution.has_policy() || solution.occupancy ? ",action" : "")
      << (has_probabilities(solution) ? ",probability" : "")
      << (solution.occupancy ? ",occupancy" : "") << (solution.step_count() > 0 ? ",step\n" : "\n");
  if (played.empty()) write_step(out, model, solution, nullptr, 0);
  for (std::size_t step = 0; step < played.size(); ++step)
    write_step(out, model, solution, &played[step], step);
}

void write_csv_choices(std::ostream& out, const Model& model, const Solution& solution) {
  const DefaultFloatEnvironment environment;
  const std::optional<StepPolicy>& soft = solution.soft_policy;
  const PackedValues shares = soft ? probabilities_of(model, *soft) : PackedValues();
  out << "state,action,q_value" << (soft ? ",probability" : "")
      << (solution.occupancy ? ",occupancy\n" : "\n");
  for (const State state : model.visible_states()) {
    if (model.is_terminal(state)) continue;
    for (const Choice choice : model.choices(state)) {
      out << csv_cell_of_name(model.state_name(state)) << ','
          << csv_cell_of_name(model.action_name(choice)) << ','
          << to_plain_text(*solution.q_values, choice);
      if (soft) out << ',' << to_plain_text(shares, choice);
      if (solution.occupancy) out << ',' << to_plain_text(solution.occupancy->by_choice, choice);
      out << '\n';
    }
  }
}

}  // namespace exactmdp
