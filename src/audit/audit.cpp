#include "exactmdp/audit/audit.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "audit/known.hpp"
#include "audit/merge.hpp"
#include "audit/save.hpp"
#include "audit/search.hpp"
#include "audit/sighting.hpp"
#include "audit/suspects.hpp"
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

/// Fewer answers may fit a mistake by chance.
constexpr std::uint32_t least_models_for_diagnosis = 20;

/// A function does not see the question or the step, so they must be those of its audit. A replay that
/// asks none in particular takes each file's.
void require_same_question(const SavedCase& saved, const AuditOptions& options) {
  const std::optional<Step> step =
      saved.posed.inputs ? std::optional(saved.posed.inputs->step) : std::nullopt;
  if (step != options.step && (options.step || !options.replay)) {
    throw InputError(fmt::format("{} was saved for {}, which this audit is not about",
                                 quote(saved.files.model.string()),
                                 step ? spelt_option("step", name_of(*step)) : "a whole solver"));
  }
  const Question& own = saved.posed.question;
  if (own.criterion == options.criterion && own.horizon == options.horizon &&
      own.temperature == options.temperature)
    return;
  if (options.replay && options.criterion == Criterion::total && !options.horizon &&
      !options.temperature)
    return;
  throw InputError(
      quote(saved.files.model.string()) +
      " was saved for another criterion, horizon or temperature than this audit asks for");
}

/// A finding in a part that is not judged cannot be said to be gone.
bool is_looked_for(const SavedFault& fault, const AuditOptions& options) {
  return options.parts == AnswerParts::given || fault.part == AnswerParts::given ||
         fault.part == options.parts;
}

/// Unless the options say otherwise, a saved model is judged as it was when it failed. So it does
/// not pass just because the tolerance is now wider, or because the part that failed is missing.
Exam exam_of(const SavedCase& saved, const AuditOptions& options) {
  Exam exam{printable(saved.files.model.filename().string()), saved.posed, saved.terms};
  auto& [tolerance, precision, relative, laws] = exam.terms;
  tolerance = options.tolerance.value_or(saved.tolerance.value_or(tolerance_of(options)));
  if (options.precision != Precision::float64) precision = options.precision;
  relative = relative || options.relative;
  if (!options.laws.empty()) laws = options.laws;

  PosedModel& posed = exam.posed;
  if (options.parts != AnswerParts::given && (options.step || !posed.inputs))
    posed.parts = options.parts;
  if (options.states != JudgedStates::all) posed.states = options.states;
  if (posed.states != JudgedStates::all && posed.model.starts().empty())
    posed.model = posed.model.starting_at({0});
  if (posed.inputs) posed.inputs->epsilon = tolerance;
  if (!posed.inputs || posed.inputs->step != Step::backup) laws.clear();
  for (const SavedFault& fault : saved.faults) {
    if (fault.part != AnswerParts::given && is_looked_for(fault, options))
      exam.required.push_back(fault.part);
  }
  return exam;
}

/// One run of the engine.
class Auditor {
 public:
  Auditor(Respondent& solver, const AuditOptions& options)
      : options_(options),
        examiner_(solver, options, callers_),
        report_{.options = options},
        suspects_(suspects_of(options)) {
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
    std::string why_new;             // If its title is known, and it is not.
    std::set<std::uint32_t> models;  // By their numbers in the audit.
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
    const auto is_judged = [&](const SavedFault& fault) { return is_looked_for(fault, options_); };
    if (!saved.faults.empty() && std::ranges::all_of(saved.faults, is_judged) &&
        (result.reply || result.declined))
      perhaps_gone_.push_back(&saved);
  }

  /// A wrong answer is not kept mended by giving none.
  void pose_mended(const SavedCase& saved) {
    if (must_stop()) return;
    Exam exam = exam_of(saved, options_);
    exam.may_decline = exam.required.empty();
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
      if (must_stop()) return ExamResult();
      const Exam exam = exam_of(next, options_);
      // Once a timeout has failed the audit, waiting out further ones would only add to its count.
      // If timeouts are known, haste would hide a slow and wrong answer among them.
      const bool may_hurry = timeouts_ > 0 && !is_known(title_of({.kind = FaultKind::timeout}));
      ExamResult result = examiner_.examine(exam, may_hurry ? Patience::brief : Patience::full);
      count_model(exam, result);
      ++generated_;
      for (const Fault& fault : result.faults) count_generated_fault({fault, exam, next});
      return result;
    };
    const CaseSequence cases(options_);
    AuditSearch search(options_);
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
    if (!result.reply) return;
    const auto judged = [&](AnswerParts part) {
      return std::ranges::count(result.judged_parts, part) > 0 ? 1U : 0U;
    };
    ++report_.models_judged;
    report_.values_judged += judged(AnswerParts::values);
    report_.policies_judged += judged(AnswerParts::policy);
    report_.q_values_judged += judged(AnswerParts::q_values);
    report_.bounds_judged += judged(AnswerParts::bounds);
    if (result.faults.empty()) report_.passed_cases.push_back(exam.name);
    std::erase_if(suspects_, [&](const Suspect& suspect) {
      return !suspect.explains(exam.posed, *result.reply, exam.terms);
    });
  }

  /// Counts a sighting with those of its title. Gives nothing once `fail_fast` has its finding.
  Tally* count_fault(const Sighting& seen) {
    if (options_.fail_fast && new_findings() > 0) return nullptr;
    const bool is_timeout = seen.fault.kind == FaultKind::timeout;
    timeouts_ += is_timeout ? 1 : 0;
    const std::string title = title_of(seen.fault);
    const auto tally = std::ranges::find(tallies_, title, &Tally::title);
    if (tally == tallies_.end())
      return &tallies_.emplace_back(
          Tally{title, seen, is_known(title), "", {report_.models_posed}});
    tally->models.insert(report_.models_posed);
    // Only the first timeout surely had the whole time.
    if (!is_timeout && tally->why_new.empty() && is_better_example(seen, tally->example))
      tally->example = seen;
    return &*tally;
  }

  void count_generated_fault(Sighting seen) {
    Tally* const tally = count_fault(seen);
    if (tally == nullptr) return;
    const Extended error = seen.fault.error;
    tally->extent = {generated_, tally->extent.models + 1,
                     std::max(tally->extent.largest_error, error)};
    const Extent recorded = recorded_extent(known_, tally->title);
    if (const Extended grown = tenfold(recorded.largest_error); error >= grown)
      seen.least_error = grown;
    tally->make_new(why_new_by_extent(recorded, tally->extent), seen);
  }

  [[nodiscard]] bool is_known(const std::string& title) const {
    return std::ranges::any_of(
        known_, [&](const SavedCase& saved) { return recorded_fault(saved, title) != nullptr; });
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

  Symptom symptom_of(const Tally& tally) {
    Symptom symptom{investigate(tally.example, examiner_, options_), tally.models};
    Counterexample& found = symptom.shrunk.found;
    found.models = static_cast<std::uint32_t>(tally.models.size());
    found.known = tally.known;
    if (!tally.why_new.empty()) found.hint = tally.why_new;
    const Extent recorded = recorded_extent(is_known(tally.title) ? known_ : mended_, tally.title);
    found.extent = options_.replay
                       ? recorded
                       : Extent{generated_, tally.extent.models, tally.extent.largest_error};
    if (tally.known)
      found.unwatched_models = generated_ - std::min(generated_, recorded.models_posed);
    return symptom;
  }

  [[nodiscard]] bool has_diagnosis() const {
    return suspects_.size() == 1 && report_.models_judged >= least_models_for_diagnosis;
  }

  void diagnose(Counterexample& found) const {
    if (found.fault.kind != FaultKind::wrong_answer || !has_diagnosis()) return;
    const Suspect& suspect = suspects_.front();
    found.diagnosis = {suspect.name,
                       fmt::format("On all {} models that were judged, the answer is that of {}.",
                                   report_.models_judged, suspect.mistake)};
    if (!suspect.theorem.id.empty()) found.fault.theorem = suspect.theorem;
  }

  void report_findings() {
    std::ranges::stable_sort(tallies_, {}, &Tally::known);
    std::vector<Symptom> symptoms;
    symptoms.reserve(tallies_.size());
    for (const Tally& tally : tallies_) symptoms.push_back(symptom_of(tally));
    report_.findings = merged_findings(std::move(symptoms), has_diagnosis(), examiner_, options_);
    for (Counterexample& found : report_.findings) diagnose(found);
    if (new_findings() > 0) report_.counterexample = report_.findings.front();

    const auto is_seen = [&](const SavedFault& fault) {
      return std::ranges::count(tallies_, fault.title, &Tally::title) > 0;
    };
    for (const SavedCase* saved : perhaps_gone_) {
      if (!report_.stopped_early && std::ranges::none_of(saved->faults, is_seen))
        report_.gone.push_back({saved->faults.front().title, saved->files.model});
    }
  }

  const AuditOptions& options_;
  CallersEnvironment callers_;
  Examiner examiner_;
  AuditReport report_;
  std::vector<Suspect> suspects_;  // Those that explain every answer so far.
  std::vector<SavedCase> known_;
  std::vector<SavedCase> mended_;  // Those of the replay, unless its folder is the known one.
  std::vector<const SavedCase*> perhaps_gone_;
  std::vector<Tally> tallies_;
  std::uint32_t generated_ = 0;  // How many models were posed that are no saved ones.
  std::uint32_t timeouts_ = 0;
};

}  // namespace

AuditReport run_audit(Respondent& solver, const AuditOptions& options) {
  return Auditor(solver, options).run();
}

}  // namespace exactmdp
