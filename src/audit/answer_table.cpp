#include "audit/answer_table.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "audit/inequality.hpp"
#include "audit/step_checks.hpp"
#include "exactmdp/dp/bellman.hpp"
#include "exactmdp/formats/detail/tables.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp {
namespace {

/// A table that is filled by columns, with a row for each visible state.
class AnswerTable {
 public:
  explicit AnswerTable(const Model& model) : model_(model), rows_(model.visible_state_count() + 1) {
    add("state", [&](State state) { return printable(model.state_name(state)); });
  }

  void add_values(const std::string& heading, const auto& values) {
    if (values.size() > 0)
      add(heading, [&](State state) { return value_text(GivenValue(values.at(state))); });
  }

  void add_q_values(const std::string& heading, const auto& values) {
    add(heading, [&](State state) {
      std::vector<std::string> row;
      for (const Choice choice : model_.choices(state))
        row.push_back(value_text(GivenValue(values.at(choice))));
      return fmt::format("{}", fmt::join(row, ", "));
    });
  }

  /// Under a horizon, a cell has the action of each step.
  void add_policies(const std::string& heading, const PolicySequence& policies) {
    if (policies.empty()) return;
    add(heading, [&](State state) {
      if (model_.is_terminal(state)) return std::string("terminal");
      std::vector<std::string> steps;
      for (const StepPolicy& policy : policies) steps.push_back(actions_at(policy, state));
      return fmt::format("{}", fmt::join(steps, " "));
    });
  }

  void add_policy(const std::string& heading, const Policy& policy) {
    if (!policy.empty()) add_policies(heading, {policy});
  }

  [[nodiscard]] std::string text() const { return aligned(rows_); }

 private:
  void add(const std::string& heading, const auto& cell_at) {
    rows_[0].push_back(heading);
    for (const State state : model_.visible_states()) rows_[state + 1].push_back(cell_at(state));
  }

  /// The action, or each one with its probability.
  [[nodiscard]] std::string actions_at(const StepPolicy& policy, State state) const {
    const std::vector<Rational> shares = as_stochastic_step(model_, policy).probability;
    std::vector<std::string> taken;
    for (const Choice choice : model_.choices(state)) {
      const std::string name = printable(model_.action_name(choice));
      if (shares[choice] == 1) return name;
      if (shares[choice] > 0)
        taken.push_back(fmt::format("{}:{}", name, value_text(shares[choice], 3)));
    }
    return fmt::format("{}", fmt::join(taken, "+"));
  }

  const Model& model_;
  TextTable rows_;
};

void add_solver_columns(AnswerTable& table, const Counterexample& found, const Answer& answer) {
  const Solution& right = found.solution;
  const std::string value = right.criterion == Criterion::average ? "gain" : "value";
  table.add_policies("its action", answer.played());
  table.add_policies(right.step_count() == 0 ? "right action" : "right actions", right.played());
  if (answer.values) table.add_values("its " + value, *answer.values);
  table.add_values("right " + value, right.values);
  if (!answer.q_values || !right.q_values) return;
  table.add_q_values("its Q-values", *answer.q_values);
  table.add_q_values("right Q-values", *right.q_values);
}

void add_step_columns(AnswerTable& table, const Counterexample& found, const Answer& answer) {
  const Model& model = found.posed.model;
  const StepInputs& inputs = *found.posed.inputs;
  const RightStep right = right_step(model, inputs);
  table.add_values("given V", inputs.values);
  table.add_policy("given action", inputs.policy);
  if (inputs.step == Step::stopping) {
    table.add_values("given TV", inputs.next_values);
    table.add_values("V*", right.values);
    table.add_policy("greedy action", right.policy);
    table.add_values("V_greedy", evaluate(model, right.policy));
    return;
  }
  if (answered_part(inputs.step) == AnswerParts::values) {
    if (answer.values) table.add_values("its value", *answer.values);
    table.add_values(found.terms.laws.empty() ? "right value" : "TV", right.values);
    return;
  }
  table.add_policies("its action", answer.played());
  table.add_policy("right action", right.policy);
  if (inputs.step == Step::greedy)
    return table.add_q_values("Q-values", q_values(model, inputs.values));
  table.add_values("V_old", evaluate(model, inputs.policy));
  if (found.fault.reply)
    table.add_values("V_new", evaluate(model, as_stochastic_step(model, answer.played().front())));
  table.add_values("V*", found.solution.values);
}

}  // namespace

std::string describe_answers(const Counterexample& found) {
  const SolverReply reply = found.fault.reply.value_or(SolverReply());
  AnswerTable table(found.posed.model);
  const std::optional<StepInputs>& inputs = found.posed.inputs;
  inputs ? add_step_columns(table, found, reply.answer)
         : add_solver_columns(table, found, reply.answer);
  if (inputs && inputs->step == Step::stopping) {
    const char* const said = !reply.stop ? "gave no answer" : *reply.stop ? "stopped" : "went on";
    return fmt::format("At epsilon {}, the rule {}:\n{}", value_text(inputs->epsilon), said,
                       table.text());
  }
  return (found.fault.reply ? "The right answer, beside the solver's:\n" : "The right answer:\n") +
         table.text();
}

}  // namespace exactmdp
