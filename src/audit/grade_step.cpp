#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "audit/grading.hpp"
#include "audit/law_checks.hpp"
#include "exactmdp/errors.hpp"

namespace exactmdp {
namespace {

void require_step_answer(const PosedModel& posed, const SolverReply& reply) {
  if (posed.inputs->step == Step::stopping) {
    if (!reply.stop) throw SolverError::bad_output("the reply does not say whether to stop");
    return;
  }
  try {
    const Answer answer = only_parts(reply.answer, posed.parts);
    if (answer.values && answer.values->size() != posed.model.visible_state_count())
      throw InputError("the answer needs one value for each state");
    if (posed.parts != AnswerParts::policy) return;
    if (answer.policy_undefined_at)
      throw InputError("the policy has a probability that is no number");
    require_fits(posed.model, posed.question, answer.played());
  } catch (const InputError& error) {
    throw SolverError::bad_output(error.what());
  }
}

Fault fault_of(const StepCheck& broken, const Model& model, const SolverReply& reply) {
  return {.kind = FaultKind::wrong_answer,
          .description = broken.failure + '\n',
          .part = broken.part,
          .cause = broken.cause,
          .reply = reply,
          .error = broken.inequality.left,
          .limit = broken.inequality.limit,
          .inequality = in_words(broken.inequality, model),
          .theorem = broken.theorem};
}

/// Adds each broken law to the fault of a backup, which then names the page of the first.
void add_broken_laws(Fault& fault, const std::vector<LawCheck>& checks, const Model& model) {
  for (const auto& [law, check] : checks) {
    if (check.inequality.holds()) continue;
    if (fault.broken_laws.empty()) fault.theorem = check.theorem;
    fault.broken_laws.push_back(law);
    fault.description += check.failure + '\n';
    if (const std::string words = in_words(check.inequality, model); words != fault.inequality)
      fault.description += fmt::format("  {}\n", words);
  }
  if (fault.broken_laws.empty())
    fault.description += "It broke no law at the other vectors that were tried on this model.\n";
}

/// A failure to answer says which values it was, since they are not the posed ones.
BackupProbe probe_through(const std::function<SolverReply(const PosedModel&)>& ask) {
  return [&ask](const PosedModel& other) {
    try {
      const SolverReply reply = ask(other);
      require_step_answer(other, reply);
      return *reply.answer.values;
    } catch (const SolverError& error) {
      const std::vector<Rational>& values = other.inputs->values;
      throw SolverError(error.kind(),
                        fmt::format("to try a law, it was given the values {}\n{}",
                                    listed_values(other.model, std::vector<GivenValue>(
                                                                   values.begin(), values.end())),
                                    error.what()),
                        error.cause());
    }
  };
}

ExamResult grade_by_laws(const Exam& exam, const SolverReply& reply, const BackupProbe& probe) {
  const std::vector<LawCheck> checks =
      check_laws(exam.terms.laws, exam.posed, *reply.answer.values, exam.terms, probe);
  ExamResult result{.reply = reply, .judged_parts = {AnswerParts::values}, .closeness = 0};
  for (const auto& [law, check] : checks) {
    result.closeness = std::max(*result.closeness, check.inequality.closeness());
    if (check.inequality.holds() || !result.faults.empty()) continue;
    Fault& fault = result.faults.emplace_back(fault_of(check, exam.posed.model, reply));
    fault.description.clear();
    add_broken_laws(fault, checks, exam.posed.model);
  }
  return result;
}

/// The answer is wrong already, so a backup that gives no further ones only leaves its laws open.
void try_laws(Fault& fault, const Exam& exam, const BackupProbe& probe) {
  constexpr std::array laws{Law::contraction, Law::monotonicity, Law::shift};
  constexpr const char* left_open =
      "Its laws were not tried, since it gave no answer for other values.\n";
  try {
    add_broken_laws(fault,
                    check_laws(laws, exam.posed, *fault.reply->answer.values, exam.terms, probe),
                    exam.posed.model);
  } catch (const SolverError&) {
    fault.description += left_open;
  } catch (const Unsupported&) {
    fault.description += left_open;
  }
}

}  // namespace

ExamResult grade_step(const Exam& exam, const SolverReply& reply,
                      const std::function<SolverReply(const PosedModel&)>& ask) {
  require_step_answer(exam.posed, reply);
  if (!exam.terms.laws.empty()) return grade_by_laws(exam, reply, probe_through(ask));
  ExamResult result{.reply = reply, .closeness = 0};
  for (const StepCheck& check : check_step(exam.posed, reply, exam.terms)) {
    result.judged_parts.push_back(check.part);
    result.closeness = std::max(*result.closeness, check.inequality.closeness());
    if (check.inequality.holds()) continue;
    Fault& fault = result.faults.emplace_back(fault_of(check, exam.posed.model, reply));
    if (exam.posed.inputs->step == Step::backup) try_laws(fault, exam, probe_through(ask));
  }
  return result;
}

}  // namespace exactmdp
