/// \file
/// Asks a solver about one model, and judges what it says.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exactmdp/audit/audit.hpp"
#include "exactmdp/audit/detail/callers_environment.hpp"

namespace exactmdp {

/// A model, and the terms on which its answer is judged.
struct Exam {
  std::string name;
  PosedModel posed;
  AuditTerms terms;
  std::vector<AnswerParts> required;  ///< The parts that the answer must have.
  bool may_decline = true;
};

/// The exam that the options make of a case.
Exam exam_of(const AuditCase& audit_case, const AuditOptions& options);

/// What came of an exam.
struct ExamResult {
  std::vector<Fault> faults;         ///< One for each part that failed, or one for no answer.
  std::optional<SolverReply> reply;  ///< If one was judged. It may have parts that were not.
  std::vector<AnswerParts> judged_parts;
  std::optional<std::string> declined;  ///< The gist of the solver's reason.
  std::optional<double> closeness;  ///< Of a step: the largest share of a limit that it reached.
};

/// How long to wait for an answer.
enum class Patience {
  full,   ///< The whole timeout.
  brief,  ///< Ten times as long as the slowest answer so far took, and at least a second.
};

/// Stands between the audit and its solver. Its arguments must outlive it.
class Examiner {
 public:
  Examiner(Respondent& solver, const AuditOptions& options, const CallersEnvironment& callers)
      : solver_(solver), options_(options), callers_(callers) {}

  ExamResult examine(const Exam& exam, Patience patience);
  void start_afresh() {
    callers_.run([this] { solver_.start_afresh(); });
  }

  /// Whether the solver has ever answered or declined.
  [[nodiscard]] bool has_responded() const { return slowest_response_.has_value(); }
  /// What AuditOptions::on_progress is told.
  OracleProgress& progress() { return progress_; }

 private:
  SolverReply ask(const PosedModel& posed, Patience patience);

  Respondent& solver_;
  const AuditOptions& options_;
  const CallersEnvironment& callers_;
  OracleProgress progress_;
  std::optional<Seconds> slowest_response_;
};

}  // namespace exactmdp
