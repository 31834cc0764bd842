#include <array>

#include <fmt/format.h>

#include "exactmdp/audit/report.hpp"
#include "exactmdp/detail/wording.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

std::string count_states(State count) {
  return fmt::format("{} state{}", count, count == 1 ? "" : "s");
}

std::string describe_pass(const AuditReport& report) {
  const std::size_t models = report.passed_cases.size();
  return fmt::format(
      "PASS: {} traps and {} random models, at tolerance {} and seed {}.\n"
      "The values were judged on {} of them, and the policy on {}.\n",
      models - report.options.cases, report.options.cases, to_decimal(report.options.tolerance, 12),
      report.options.seed, report.values_judged, report.policies_judged);
}

std::string describe_outcomes(const PosedModel& posed) {
  const Model& model = posed.model;
  constexpr std::string_view row = "  {:<7}{:<8}{:<6}{:<12} {}\n";
  std::string table = fmt::format(row, "state", "action", "next", "probability", "reward");
  for (const auto& [choice, next, probability, reward] : posed.outcomes) {
    table += fmt::format(row, model.state_of(choice), model.action_name(choice),
                         next < model.visible_state_count() ? std::to_string(next) : "end",
                         to_plain_text(probability), to_plain_text(reward));
  }
  return table;
}

std::string describe_right_answer(const Model& model, const Solution& solution) {
  constexpr std::string_view row = "  {:<7}{:<10}{}\n";
  std::string table = fmt::format(row, "state", "action", "value");
  for (const State state : model.visible_states()) {
    const Extended& value = solution.values[state];
    table += fmt::format(
        row, state,
        model.is_terminal(state) ? "terminal" : model.action_name(solution.policy[state]),
        value.is_finite() ? to_decimal(value.finite(), 15) : to_text(value));
  }
  return table;
}

std::string describe_size(const Counterexample& found) {
  const State states = found.posed.model.visible_state_count();
  std::string size = count_states(states);
  if (states < found.original_states)
    size += fmt::format(" (shrunk from {})", found.original_states);
  return size;
}

}  // namespace

std::string_view name_of(FaultKind kind) {
  static constexpr std::array names{"wrong-answer", "crash", "timeout", "bad-output"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string describe(const AuditReport& report, const Replay& replay) {
  if (report.passed()) return describe_pass(report);
  const Counterexample& found = *report.counterexample;
  const Model& model = found.posed.model;
  std::string text =
      fmt::format("FAIL: {}. It first showed on model {}, \"{}\", at seed {}.\n\n{}\n",
                  name_of(found.fault.kind), report.passed_cases.size() + 1, found.case_name,
                  report.options.seed, found.fault.description);
  if (!found.repeats) {
    text +=
        "The solver passed this model when asked again: the failure depends on chance, or on\n"
        "the models before it.\n\n";
  } else if (!found.fully_shrunk) {
    text += "Shrinking did not finish, so a simpler model may fail too.\n\n";
  }
  text += fmt::format("The model has {}, discount {} and objective {}:\n{}\nThe right answer:\n{}",
                      describe_size(found), to_plain_text(model.discount()),
                      model.objective() == Objective::max ? "max" : "min",
                      describe_outcomes(found.posed), describe_right_answer(model, found.solution));
  if (replay.files) {
    text += fmt::format("\nSaved:\n  {}\n  {}\n", printable(replay.files->model.string()),
                        printable(replay.files->solution.string()));
  }
  if (!replay.command.empty()) text += fmt::format("\nReplay:\n  {}\n", replay.command);
  return text;
}

}  // namespace exactmdp
