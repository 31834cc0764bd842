/// \file
/// Holds a solver, or one of its steps, against the oracle: on fixed traps, on seeded hostile models, and on models
/// that a search fits to the solver's errors. Each distinct failure is shrunk and reported once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "exactmdp/audit/cases.hpp"
#include "exactmdp/audit/options.hpp"
#include "exactmdp/judge/judge.hpp"

namespace exactmdp {

/// The ways in which a solver fails.
enum class FaultKind {
  wrong_answer,  ///< The judge fails a part of its answer.
  crash,         ///< It threw, or ended without an answer.
  timeout,       ///< It gave no answer in time.
  bad_output,    ///< What it gave is no answer to the model.
};

/// What a solver, or one of its steps, gave for a model.
struct SolverReply {
  Answer answer;
  std::optional<bool> stop;  ///< From a stopping rule, whose `answer` is empty.
};

/// A page of the book.
struct BookPage {
  std::string_view id;  ///< Empty for none.
  std::string_view title;
};

/// How a solver failed on one model. Faults of the same kind, part and cause make one finding.
struct Fault {
  FaultKind kind;
  std::string description;         ///< Lines for people, each ended, and safe for a terminal.
  std::optional<Verdict> verdict;  ///< On a whole solver's wrong answer.
  AnswerParts part = AnswerParts::given;  ///< The part that is wrong, or that must be given.
  std::string cause;  ///< The judge's first cause, or the gist of a message. It may be empty.

  // The rest is set on a wrong answer.
  std::optional<SolverReply> reply;
  Extended error;          ///< The left side of the inequality that broke.
  Rational limit;          ///< Its right side.
  std::string inequality;  ///< In words, with those numbers.
  BookPage theorem;        ///< The theorem that it breaks, or the refutation that describes it.
  std::vector<Law> broken_laws;  ///< Those that a backup was seen to break on this model.
};

/// Where a counterexample is saved.
struct SavedFiles {
  std::filesystem::path model;     ///< One line, as the solver got it.
  std::filesystem::path solution;  ///< The right answer, with a record of the finding.
};

/// How far a finding reaches among the traps, the random models and those of the search.
struct Extent {
  std::uint32_t models_posed = 0;  ///< How many of those were posed.
  std::uint32_t models = 0;        ///< How many of them showed it.
  Extended largest_error;  ///< Its largest error or loss on them. 0 if no answer was judged.
};

/// A further failure of a finding, with another title, which shrinks to the same model.
struct FurtherFault {
  std::string title;           ///< As title_of() gives it.
  std::optional<Fault> fault;  ///< If it has that title on this model too.
  std::uint32_t models = 1;    ///< How many of the audit's models showed it.
  Extent extent;
};

/// A common mistake that gives every answer of an audit, where no other known one does.
struct Diagnosis {
  std::string_view name;  ///< Such as `worst-action`.
  std::string sentence;
};

/// One finding of an audit, with a model that shows it.
struct Counterexample {
  std::string case_name;     ///< Of the case that was shrunk.
  State original_states;     ///< How many states that case had.
  PosedModel posed;          ///< The model after shrinking.
  Solution solution;         ///< The right answer for it.
  Fault fault;               ///< What the solver did on it.
  bool fully_shrunk;         ///< Whether every model that is one step simpler was tried.
  bool repeats;              ///< Whether it failed again, in a fresh process if it is a command.
  AuditTerms terms;          ///< By which it was judged.
  std::uint32_t models = 1;  ///< How many of the audit's models showed this finding.
  bool known = false;        ///< Whether AuditOptions::known expects it.
  std::string hint;          ///< On an option that leaves such models out, or why it is not known.
  std::optional<SavedFiles> files;  ///< Set if the model was read from there, or by the caller.
  std::string replay;  ///< Set by the caller: a shell command that shows the failure again.
  Extent extent;       ///< For save() to record. A replay keeps what was recorded.
  /// Of a known finding: how many models its record does not cover. There it may grow unnoticed.
  std::uint32_t unwatched_models = 0;
  std::vector<FurtherFault> further;
  std::optional<Diagnosis> diagnosis;  ///< Only for a step.
};

/// A model that the solver declined.
struct DeclinedCase {
  std::string name;
  std::string reason;  ///< Its gist.
};

/// A known finding that no model showed, though the solver answered or declined its saved one.
struct GoneFinding {
  std::string title;            ///< As title_of() gives it.
  std::filesystem::path model;  ///< Its saved model.
};

/// The outcome of an audit.
struct AuditReport {
  AuditOptions options;
  std::vector<std::string> passed_cases;     ///< The names of the cases that passed, in order.
  std::uint32_t models_posed = 0;            ///< Without those that were posed in shrinking.
  std::uint32_t models_judged = 0;           ///< On how many an answer was judged, right or wrong.
  std::uint32_t values_judged = 0;           ///< In how many of those the values were judged.
  std::uint32_t policies_judged = 0;         ///< Likewise the policy.
  std::uint32_t q_values_judged = 0;         ///< Likewise the Q-values.
  std::uint32_t bounds_judged = 0;           ///< Likewise the claimed bounds.
  std::vector<DeclinedCase> declined_cases;  ///< In order.
  /// How many models the solver declined, by the gist of its reason.
  std::map<std::string, std::uint32_t> unsupported;
  std::string unsupported_hint;  ///< A sentence on an option that leaves them all out, or nothing.
  bool stopped_early = false;    ///< Whether it left models unposed, after a new finding.
  /// The new findings and then the known ones, each in the order in which they first showed.
  std::vector<Counterexample> findings;
  std::optional<Counterexample> counterexample;  ///< The first finding, if it is new.
  std::vector<GoneFinding> gone;                 ///< Empty if the audit stopped early.

  /// Whether nothing new was found, some answer was judged, and at most half of the models were declined.
  [[nodiscard]] bool passed() const {
    return !counterexample && models_judged > 0 && !is_mostly_declined();
  }
  [[nodiscard]] bool is_mostly_declined() const { return 2 * models_unsupported() > models_posed; }
  [[nodiscard]] std::uint32_t models_unsupported() const {
    return static_cast<std::uint32_t>(declined_cases.size());
  }
};

/// A solver in this process.
using Solver = std::function<Answer(const Model&)>;

/// Audits a function. A std::exception from it is a finding, unless it is Unsupported.
/// Each call of it starts in the caller's floating-point environment, and the audit's own work runs
/// in the default one. Throws InputError on bad options.
AuditReport audit(const Solver& solver, const AuditOptions& options = {});

/// The same for a function that gets all that is posed: the outcomes as they are listed, and the
/// inputs of a step. audit_step() is simpler to call.
AuditReport audit_posed(const std::function<SolverReply(const PosedModel&)>& solver,
                        const AuditOptions& options);

/// Audits a program, which reads one model per line and writes one answer per line. `command` is
/// its name and its arguments, and no shell sees them. No process that it starts outlives the call.
/// Throws InputError if it cannot be started.
AuditReport audit_program(const std::vector<std::string>& command,
                          const AuditOptions& options = {});

/// What a Respondent throws when its solver gives no answer.
class SolverError : public std::runtime_error {
 public:
  /// The message may hold any bytes that the solver wrote. Errors of one cause make one finding.
  SolverError(FaultKind kind, const std::string& message, std::string cause = {})
      : std::runtime_error(message), kind_(kind), cause_(std::move(cause)) {}

  /// For an answer that does not fit its model, with the gist of the complaint as the cause.
  static SolverError bad_output(const std::string& complaint);

  [[nodiscard]] FaultKind kind() const { return kind_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  FaultKind kind_;
  std::string cause_;
};

/// The start of a message, without what may differ from model to model: it ends before the first
/// number, quote, bracket or line end. It suits a SolverError's cause.
std::string gist_of(std::string_view message);

/// What a solver throws to decline a model, with the reason. That is no finding, but an audit
/// fails if more than half of its models are declined.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// How the engine reaches a solver or a step: a function, a program, or a callable of another language.
class Respondent {
 public:
  virtual ~Respondent() = default;

  /// The reply of the solver, or of the step whose inputs are posed. A SolverError is a finding,
  /// Unsupported declines the model, and any other exception ends the audit.
  /// It is called in the floating-point environment of the audit's caller.
  /// One that waits calls `while_waiting` several times a second.
  virtual SolverReply reply_to(const PosedModel& posed, Seconds timeout,
                               const std::function<void()>& while_waiting) = 0;

  /// Makes the solver forget the earlier models, where that can be done.
  virtual void start_afresh() {}
};

/// A Respondent whose reply is an Answer, as that of all but a stopping rule is.
class Driver : public Respondent {
 public:
  virtual Answer ask(const PosedModel& posed, Seconds timeout,
                     const std::function<void()>& while_waiting) = 0;
  SolverReply reply_to(const PosedModel& posed, Seconds timeout,
                       const std::function<void()>& while_waiting) final;
};

/// The engine behind every audit.
AuditReport run_audit(Respondent& solver, const AuditOptions& options);

}  // namespace exactmdp
