#include "exactmdp/audit/audit.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "audit/known.hpp"
#include "audit/save.hpp"
#include "audit/search.hpp"
#include "audit/sighting.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp {
namespace {

// An audit that has failed stops at any of these, since going on would take long and tell little.
constexpr std::size_t most_new_findings = 20;
constexpr std::uint32_t most_timeouts = 10;
constexpr std::uint32_t most_models_without_response = 40;

/// A function does not see the question, so it must be the one that its audit asks. A replay that
/// asks none in particular takes each file's.
void require_same_question(const SavedCase& saved, const AuditOptions& options) {
  const Question& own = saved.posed.question;
  if (own.criterion == options.criterion && own.horizon == options.horizon) return;
  if (options.replay && options.criterion == Criterion::total && !options.horizon) return;
  throw InputError(quote(saved.files.model.string()) +
                   " was saved for another criterion or horizon than this audit asks for");
}

/// A finding in a part that is not judged cannot be said to be gone.
bool is_looked_for(const SavedCase& saved, const AuditOptions& options) {
  return options.parts == AnswerParts::given || saved.failed_part == AnswerParts::given ||
         saved.failed_part == options.parts;
}

/// Unless the options say otherwise, a saved model is judged as it was when it failed. So it does
/// not pass just because the tolerance is now wider, or because the part that failed is missing.
Exam exam_of(const SavedCase& saved, const AuditOptions& options) {
  Exam exam{printable(saved.files.model.filename().string()), saved.posed,
            options.tolerance.value_or(saved.tolerance.value_or(tolerance_of(options)))};
  if (options.parts != AnswerParts::given) exam.posed.parts = options.parts;
  if (is_looked_for(saved, options)) exam.required = saved.failed_part;
  return exam;
}

/// One run of the engine.
class Auditor {
 public:
  Auditor(Driver& driver, const AuditOptions& options)
      : options_(options), examiner_(driver, options, callers_), report_{.options = options} {
    report_.options.on_progress = nullptr;  // The report may outlive what the callback refers to.
  }

  AuditReport run() && {
    const DefaultFloatEnvironment environment;
    validate(options_);
    read_folders();
    for (const SavedCase& saved : known_) pose_known(saved);
    for (const SavedCase& saved : mended_) pose_mended(saved);
    if (!options_.replay) pose_generated();
    report_findings();
    return std::move(report_);
  }

 private:
  /// The models that showed one fault.
  struct Tally {
    std::string title;
    Sighting example;
    bool known;
    std::string why_new;  // If its title is known, and it is not.
    std::uint32_t models = 1;
    Extent extent;

    /// If there is a reason, a known finding becomes new, with the model that gave the reason.
    void make_new(const std::string& reason, const Sighting& seen) {
      if (!known || reason.empty()) return;
      known = false;
      why_new = reason;
      example = seen;
    }
  };

  void read_folders() {
    if (options_.known) known_ = read_saved_cases(*options_.known);
    if (options_.replay) {
      mended_ = read_saved_cases(*options_.replay);
      if (mended_.empty())
        throw InputError("no model is saved in " + quote(options_.replay->string()));
      if (options_.known && equivalent(*options_.known, *options_.replay)) mended_.clear();
    }
    for (const SavedCase& saved : known_) require_same_question(saved, options_);
    for (const SavedCase& saved : mended_) require_same_question(saved, options_);
  }

  void pose_known(const SavedCase& saved) {
    if (must_stop()) return;
    const ExamResult result = pose_saved(saved, exam_of(saved, options_), why_new_on_known_model);
    // A crash or a timeout may only hide the finding.
    if (saved.title && is_looked_for(saved, options_) && (result.verdict || result.declined))
      perhaps_gone_.push_back({*saved.title, saved.files.model});
  }

  /// A wrong answer is not kept mended by giving none.
  void pose_mended(const SavedCase& saved) {
    if (must_stop()) return;
    Exam exam = exam_of(saved, options_);
    exam.may_decline = exam.required == AnswerParts::given;
    pose_saved(saved, exam, why_new_on_mended_model);
  }

  ExamResult pose_saved(const SavedCase& saved, const Exam& exam,
                        std::string (*why_new)(const SavedCase&, const Fault&)) {
    examiner_.progress() = {.stage = "replaying", .done = report_.models_posed};
    ExamResult result = examiner_.examine(exam, Patience::full);
    count_model(exam, result);
    for (const Fault& fault : result.faults) {
      const Sighting seen{.fault = fault, .exam = exam, .files = saved.files};
      if (Tally* const tally = count_fault(seen)) tally->make_new(why_new(saved, fault), seen);
    }
    return result;
  }

  void pose_generated() {
    const Probe probe = [this](const AuditCase& next) {
      if (must_stop()) return std::vector<double>();
      const Exam exam = exam_of(next, options_);
      // Once a timeout has failed the audit, waiting out further ones would only add to its count.
      // If timeouts are known, haste would hide a slow and wrong answer among them.
      const bool may_hurry = timeouts_ > 0 && !is_known(title_of({.kind = FaultKind::timeout}));
      const ExamResult result =
          examiner_.examine(exam, may_hurry ? Patience::brief : Patience::full);
      count_model(exam, result);
      ++generated_;
      for (const Fault& fault : result.faults) count_generated_fault({fault, exam, next});
      return result.values;
    };
    const CaseSequence cases(options_);
    SteeredSearch search(options_);
    for (std::uint32_t index = 0; index < cases.size() && !must_stop(); ++index) {
      examiner_.progress() = {.stage = "auditing", .done = index, .total = cases.size()};
      const AuditCase next = cases[index];
      search.consider(next, probe(next));
    }
    for (std::uint32_t round = 0; round < search.rounds() && !must_stop(); ++round) {
      examiner_.progress() = {.stage = "searching", .done = round, .total = search.rounds()};
      search.run(round, probe);
    }
  }

  void count_model(const Exam& exam, const ExamResult& result) {
    ++report_.models_posed;
    if (result.declined) {
      const std::string hint = hint_for(exam.posed);
      const bool is_shared = report_.unsupported.empty() || hint == report_.unsupported_hint;
      report_.unsupported_hint = is_shared ? hint : "";
      ++report_.unsupported[*result.declined];
      report_.declined_cases.push_back({exam.name, *result.declined});
    }
    if (const std::optional<Verdict>& verdict = result.verdict) {
      ++report_.models_judged;
      report_.values_judged += verdict->values ? 1 : 0;
      report_.policies_judged += verdict->policy ? 1 : 0;
      report_.q_values_judged += verdict->q_values ? 1 : 0;
      report_.bounds_judged += verdict->bounds ? 1 : 0;
      if (verdict->passed()) report_.passed_cases.push_back(exam.name);
    }
  }

  /// Counts a sighting with those of its title. Gives nothing once `fail_fast` has its finding.
  Tally* count_fault(const Sighting& seen) {
    if (options_.fail_fast && new_findings() > 0) return nullptr;
    const bool is_timeout = seen.fault.kind == FaultKind::timeout;
    timeouts_ += is_timeout ? 1 : 0;
    const std::string title = title_of(seen.fault);
    const auto tally = std::ranges::find(tallies_, title, &Tally::title);
    if (tally == tallies_.end()) return &tallies_.emplace_back(Tally{title, seen, is_known(title)});
    ++tally->models;
    // Only the first timeout surely had the whole time.
    if (!is_timeout && tally->why_new.empty() && is_better_example(seen, tally->example))
      tally->example = seen;
    return &*tally;
  }

  void count_generated_fault(Sighting seen) {
    Tally* const tally = count_fault(seen);
    if (tally == nullptr) return;
    const Extended error = error_of(seen.fault);
    tally->extent = {generated_, tally->extent.models + 1,
                     std::max(tally->extent.largest_error, error)};
    const Extent recorded = recorded_extent(known_, tally->title);
    if (const Extended grown = tenfold(recorded.largest_error); error >= grown)
      seen.least_error = grown;
    tally->make_new(why_new_by_extent(recorded, tally->extent), seen);
  }

  [[nodiscard]] bool is_known(const std::string& title) const {
    return std::ranges::count(known_, title, &SavedCase::title) > 0;
  }

  [[nodiscard]] std::size_t new_findings() const {
    return std::ranges::count(tallies_, false, &Tally::known);
  }

  /// Is asked only when there is more to do, and notes if that is left undone.
  bool must_stop() {
    const std::size_t found = new_findings();
    const bool is_mute =
        !examiner_.has_responded() && report_.models_posed >= most_models_without_response;
    report_.stopped_early = found > 0 && (options_.fail_fast || found >= most_new_findings ||
                                          timeouts_ >= most_timeouts || is_mute);
    return report_.stopped_early;
  }

  void report_findings() {
    std::ranges::stable_sort(tallies_, {}, &Tally::known);
    for (const Tally& tally : tallies_) {
      Counterexample& found =
          report_.findings.emplace_back(investigate(tally.example, examiner_, options_));
      found.models = tally.models;
      found.known = tally.known;
      if (!tally.why_new.empty()) found.hint = tally.why_new;
      const Extent recorded =
          recorded_extent(is_known(tally.title) ? known_ : mended_, tally.title);
      found.extent = options_.replay
                         ? recorded
                         : Extent{generated_, tally.extent.models, tally.extent.largest_error};
      if (tally.known)
        found.unwatched_models = generated_ - std::min(generated_, recorded.models_posed);
    }
    if (!tallies_.empty() && !tallies_.front().known)
      report_.counterexample = report_.findings.front();
    for (const GoneFinding& finding : perhaps_gone_) {
      if (!report_.stopped_early && std::ranges::count(tallies_, finding.title, &Tally::title) == 0)
        report_.gone.push_back(finding);
    }
  }

  const AuditOptions& options_;
  CallersEnvironment callers_;
  Examiner examiner_;
  AuditReport report_;
  std::vector<SavedCase> known_;
  std::vector<SavedCase> mended_;  // Those of the replay, unless its folder is the known one.
  std::vector<GoneFinding> perhaps_gone_;
  std::vector<Tally> tallies_;
  std::uint32_t generated_ = 0;  // How many models were posed that are no saved ones.
  std::uint32_t timeouts_ = 0;
};

class FunctionDriver : public Driver {
 public:
  explicit FunctionDriver(const Solver& solver) : solver_(solver) {}

  Answer ask(const PosedModel& posed, Seconds /*timeout*/,
             const std::function<void()>& /*while_waiting*/) override {
    try {
      return solver_(posed.model);
    } catch (const Unsupported&) {
      throw;
    } catch (const std::exception& error) {
      throw SolverError(FaultKind::crash, fmt::format("the solver threw: {}", error.what()),
                        gist_of(error.what()));
    }
  }

 private:
  const Solver& solver_;
};

}  // namespace

AuditReport run_audit(Driver& driver, const AuditOptions& options) {
  return Auditor(driver, options).run();
}

AuditReport audit(const Solver& solver, const AuditOptions& options) {
  FunctionDriver driver(solver);
  return run_audit(driver, options);
}

}  // namespace exactmdp
