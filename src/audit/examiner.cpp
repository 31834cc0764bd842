#include "audit/examiner.hpp"

#include <algorithm>
#include <sstream>
#include <tuple>

#include <fmt/format.h>

#include "audit/grading.hpp"
#include "exactmdp/errors.hpp"

namespace exactmdp {
namespace {

/// Escapes what a terminal would obey, and bytes that are not UTF-8. Unlike printable() it leaves
/// quotes and backslashes alone, which keeps a traceback readable.
std::string printable_line(const std::string& text) {
  const std::string quoted = fmt::format("{:?}", text);
  std::string line;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\')) ++i;
    line += quoted[i];
  }
  return line;
}

std::string printable_lines(const std::string& text) {
  std::string lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines += printable_line(line) + '\n';
  return lines;
}

/// The fault names the part, so that it is required again if this finding is saved in its turn.
ExamResult without_required_part(AnswerParts part, const char* cause, const std::string& message) {
  return {.faults = {{.kind = FaultKind::bad_output,
                      .description = printable_lines(message),
                      .part = part,
                      .cause = cause}}};
}

/// Throws InputError if the answer lacks the part.
void require_part(const Answer& answer, AnswerParts part) {
  if (part != AnswerParts::bounds) {
    std::ignore = only_parts(answer, part);
  } else if (!answer.error_bound && !answer.policy_loss_bound) {
    throw InputError("the answer claims no bounds");
  }
}

ExamResult grade_whole_answer(const Exam& exam, const SolverReply& reply) {
  for (const AnswerParts part : exam.required) {
    try {
      require_part(reply.answer, part);
    } catch (const InputError& error) {
      return without_required_part(part, "missing", error.what());
    }
  }
  return grade_solver(exam, reply);
}

}  // namespace

std::string gist_of(std::string_view message) {
  constexpr std::size_t most_bytes = 120;
  const auto is_in = [](std::string_view letters, char letter) {
    return letters.find(letter) != std::string_view::npos;
  };
  message.remove_prefix(std::min(message.size(), message.find_first_not_of(" \t")));
  message = message.substr(0, message.find_first_of("\r\n"));
  // Digits and quotes within a word, as in float64 and can't, belong to it.
  std::size_t end = 0;
  for (bool in_word = false; end < std::min(message.size(), most_bytes); ++end) {
    const char letter = message[end];
    if (!in_word && is_in("0123456789\"'`([{", letter)) break;
    in_word = !is_in(" \t=:,-+([]{<#/", letter);
  }
  const std::string_view kept = message.substr(0, end);
  if (end == 0 || end == message.size()) return std::string(kept);
  return std::string(kept.substr(0, kept.find_last_not_of(" \t-+") + 1)) + "...";
}

SolverError SolverError::bad_output(const std::string& complaint) {
  return {FaultKind::bad_output, complaint, gist_of(complaint)};
}

SolverReply Driver::reply_to(const PosedModel& posed, Seconds timeout,
                             const std::function<void()>& while_waiting) {
  if (posed.inputs && posed.inputs->step == Step::stopping)
    throw InputError("this driver has no stopping rule to audit");
  return {ask(posed, timeout, while_waiting)};
}

Exam exam_of(const AuditCase& audit_case, const AuditOptions& options) {
  return {audit_case.name, pose(audit_case, options), terms_of(options)};
}

SolverReply Examiner::ask(const PosedModel& posed, Patience patience) {
  const auto show_progress = [this] {
    if (options_.on_progress) callers_.run([this] { options_.on_progress(progress_); });
  };
  show_progress();
  const Seconds slowest = slowest_response_.value_or(Seconds(0));
  const Seconds timeout = patience == Patience::full
                              ? options_.timeout
                              : std::min(options_.timeout, std::max(Seconds(1), 10 * slowest));
  const auto start = std::chrono::steady_clock::now();
  const auto note_response = [&] {
    slowest_response_ = std::max<Seconds>(slowest, std::chrono::steady_clock::now() - start);
  };
  try {
    SolverReply reply =
        callers_.run([&] { return solver_.reply_to(posed, timeout, show_progress); });
    note_response();
    return reply;
  } catch (const Unsupported&) {
    note_response();
    throw;
  }
}

ExamResult Examiner::examine(const Exam& exam, Patience patience) {
  try {
    const SolverReply reply = ask(exam.posed, patience);
    if (!exam.posed.inputs) return grade_whole_answer(exam, reply);
    return grade_step(exam, reply, [&](const PosedModel& other) { return ask(other, patience); });
  } catch (const Unsupported& reason) {
    if (exam.may_decline) return {.declined = printable_line(gist_of(reason.what()))};
    return without_required_part(
        exam.required.empty() ? AnswerParts::given : exam.required.front(), "declined",
        fmt::format("the solver declined a model that it once answered wrongly: {}\n"
                    "(if that is on purpose, delete the saved model and its solution)",
                    reason.what()));
  } catch (const SolverError& error) {
    return {.faults = {{.kind = error.kind(),
                        .description = printable_lines(error.what()),
                        .cause = printable_line(error.cause())}}};
  }
}

}  // namespace exactmdp
