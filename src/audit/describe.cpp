#include <algorithm>
#include <array>
#include <span>

#include <fmt/format.h>

#include "audit/answer_table.hpp"
#include "audit/names.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/tables.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp {
namespace {

std::string counted(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string describe_outcomes(const PosedModel& posed) {
  constexpr std::size_t most_rows = 100;
  const Model& model = posed.model;
  TextTable rows{{"state", "action", "next", "probability", "reward"}};
  const std::size_t shown = std::min(posed.outcomes.size(), most_rows);
  for (const auto& [choice, next, probability, reward] : std::span(posed.outcomes).first(shown)) {
    rows.push_back({state_label(model, model.state_of(choice)),
                    printable(model.action_name(choice)), state_label(model, next),
                    to_plain_text(probability), to_plain_text(reward)});
  }
  std::string table = aligned(rows);
  if (shown < posed.outcomes.size())
    table += fmt::format("  and {} more\n", posed.outcomes.size() - shown);
  return table;
}

/// What broke, the page that explains it, and what else the same fault shows as.
std::string describe_lesson(const Counterexample& found) {
  const Fault& fault = found.fault;
  std::string text;
  if (!fault.inequality.empty()) text += fmt::format("Broken: {}.\n", fault.inequality);
  if (found.diagnosis) text += fmt::format("Cause: {}\n", found.diagnosis->sentence);
  if (!fault.theorem.id.empty())
    text += fmt::format("In the book: {}, \"{}\".\n", fault.theorem.id, fault.theorem.title);
  for (const FurtherFault& further : found.further)
    text += fmt::format("It also shows as {}, on {}.\n", further.title,
                        counted(further.models, "model"));
  return text.empty() ? text : text + '\n';
}

std::string describe_model(const Counterexample& found) {
  const Model& model = found.posed.model;
  const Question& question = found.posed.question;
  const State states = model.visible_state_count();
  return fmt::format(
      "The model has {}{}, {}{}{} and objective {}:\n", counted(states, "state"),
      states < found.original_states ? fmt::format(" (shrunk from {})", found.original_states) : "",
      question.horizon ? fmt::format("horizon {}, ", *question.horizon) : "",
      question.temperature ? "temperature " + to_plain_text(*question.temperature) + ", " : "",
      question.is_discounted() ? "discount " + to_plain_text(model.discount())
                               : "criterion average",
      model.objective() == Objective::max ? "max" : "min");
}

std::string describe_headline(const AuditReport& report) {
  const AuditOptions& options = report.options;
  const auto known =
      static_cast<std::size_t>(std::ranges::count(report.findings, true, &Counterexample::known));
  const std::size_t others = report.findings.size() - known;
  const std::string tolerance = options.replay && !options.tolerance
                                    ? "their saved tolerances"
                                    : (options.relative ? "relative tolerance " : "tolerance ") +
                                          to_decimal(tolerance_of(options), 12);
  return fmt::format("{}: {} in {}, at {}{}.\n", report.passed() ? "PASS" : "FAIL",
                     options.known
                         ? fmt::format("{} and {} known", counted(others, "new finding"), known)
                         : counted(others, "finding"),
                     counted(report.models_posed, options.replay ? "saved model" : "model"),
                     tolerance, options.replay ? "" : fmt::format(" and seed {}", options.seed));
}

std::string describe_coverage(const AuditReport& report) {
  if (report.models_judged == 0) return "No answer was judged.\n";
  const AuditOptions& options = report.options;
  if (options.step) {
    const std::uint32_t stops = std::max(report.values_judged, report.policies_judged);
    return fmt::format(
        "The step {} was judged on {}{}{}.\n", name_of(*options.step),
        counted(report.models_judged, "model"), options.laws.empty() ? "" : ", by its laws alone",
        options.step == Step::stopping ? fmt::format(", and stopped on {}", stops) : "");
  }
  return fmt::format(
      "The values were judged on {}, {}{}and the policy on {}.\n",
      counted(report.values_judged, "model"),
      report.q_values_judged > 0 ? fmt::format("the Q-values on {}, ", report.q_values_judged) : "",
      report.bounds_judged > 0 ? fmt::format("the claimed bounds on {}, ", report.bounds_judged)
                               : "",
      report.policies_judged);
}

}  // namespace

std::string_view name_of(FaultKind kind) {
  static constexpr std::array names{"wrong-answer", "crash", "timeout", "bad-output"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(AnswerParts part) {
  const auto found = std::ranges::find(answer_parts(), part, &AnswerPart::id);
  return found == answer_parts().end() ? "" : found->key;
}

std::string_view name_of(JudgedStates states) {
  return judged_states_names.at(static_cast<std::size_t>(states));
}

std::string title_of(const Fault& fault) {
  std::string title(name_of(fault.kind));
  if (fault.part != AnswerParts::given) title += fmt::format(" in the {}", name_of(fault.part));
  if (!fault.cause.empty()) title += fmt::format(" ({})", fault.cause);
  return title;
}

std::string describe(const Counterexample& found) {
  std::string text =
      fmt::format("{}, on {}.\nThis example comes from {}.\n\n{}\n", title_of(found.fault),
                  counted(found.models, "model"), quote(found.case_name), found.fault.description);
  text += describe_lesson(found);
  if (!found.hint.empty()) text += found.hint + "\n\n";
  if (!found.repeats) {
    text +=
        "The solver did not fail so when asked again: the failure depends on chance, or on\n"
        "the models before it.\n\n";
  } else if (!found.fully_shrunk) {
    text += "Shrinking did not finish, so a simpler model may fail too.\n\n";
  }
  text += fmt::format("{}{}\n{}", describe_model(found), describe_outcomes(found.posed),
                      describe_answers(found));
  if (found.files) {
    text += fmt::format("\nSaved:\n  {}\n", printable(found.files->model.string()));
  }
  if (!found.replay.empty()) text += fmt::format("\nReplay:\n  {}\n", found.replay);
  return text;
}

std::string summarize(const AuditReport& report) {
  std::string text = describe_headline(report);
  for (std::size_t number = 0; const Counterexample& found : report.findings) {
    text += fmt::format("  {}. {}{}, on {}\n", ++number, found.known ? "known: " : "",
                        title_of(found.fault), counted(found.models, "model"));
  }
  text += describe_coverage(report);
  if (report.options.precision == Precision::float32)
    text += "The audit was fair to single precision.\n";
  if (report.options.states != JudgedStates::all)
    text += report.options.states == JudgedStates::start
                ? "Only the start was judged.\n"
                : "Only the reachable states were judged.\n";
  for (const auto& [reason, count] : report.unsupported) {
    text +=
        fmt::format("The solver declined {} as unsupported: {}\n", counted(count, "model"), reason);
  }
  if (report.is_mostly_declined())
    text += "An audit fails if more than half of its models are declined.\n";
  if (!report.unsupported_hint.empty()) text += report.unsupported_hint + '\n';
  if (report.stopped_early) text += "The audit stopped early, so there may be more to find.\n";
  for (const Counterexample& found : report.findings) {
    if (found.unwatched_models == 0) continue;
    text += fmt::format(
        "A known finding has no record for {}, where it may grow unnoticed until it is saved "
        "again: {}\n",
        counted(found.unwatched_models, "model"), title_of(found.fault));
  }
  for (const auto& [title, model] : report.gone) {
    text += fmt::format("A known finding is gone: {}, saved in {}\n", printable(title),
                        printable(model.string()));
  }
  return text;
}

std::string describe(const AuditReport& report) {
  std::string text = summarize(report);
  for (std::size_t number = 0; const Counterexample& found : report.findings) {
    if (!found.known) text += fmt::format("\nFinding {}: {}", ++number, describe(found));
  }
  return text;
}

}  // namespace exactmdp
