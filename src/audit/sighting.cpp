#include "audit/sighting.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "audit/family.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp {
namespace {

/// An error of so many tolerances is plainly no accident of rounding, and a small change to the
/// solver does not hide it.
constexpr double clear_margin = 10;

/// The error as a multiple of the tolerance or of the claimed bound, up to clear_margin.
double margin_of(const Sighting& seen) {
  if (!seen.fault.verdict) return clear_margin;
  const Finding& finding = finding_of(seen.fault);
  if (finding.tolerance <= 0 || !finding.error.is_finite()) return clear_margin;
  return std::min(clear_margin, nearest<double>(finding.error.finite() / finding.tolerance));
}

Counterexample counterexample_of(const Sighting& seen, const Sighting& first, bool fully_shrunk,
                                 bool repeats) {
  const PosedModel& posed = seen.exam.posed;
  Question question = posed.question;
  question.q_values = seen.fault.part == AnswerParts::q_values;
  return {.case_name = first.exam.name,
          .original_states = first.exam.posed.model.visible_state_count(),
          .posed = posed,
          .solution = solve(posed.model, question),
          .fault = seen.fault,
          .fully_shrunk = fully_shrunk,
          .repeats = repeats,
          .tolerance = seen.exam.tolerance,
          .hint = hint_for(posed),
          .files = seen.files};
}

/// The sighting with the fault that its exam gives now, if that has the same title.
std::optional<Sighting> seen_again(Sighting seen, Examiner& examiner, Patience patience) {
  for (Fault& fault : examiner.examine(seen.exam, patience).faults) {
    if (title_of(fault) != title_of(seen.fault)) continue;
    seen.fault = std::move(fault);
    return seen;
  }
  return std::nullopt;
}

ShrunkCase shrink_sighting(const Sighting& first, Examiner& examiner, const AuditOptions& options) {
  const bool has_hint = !hint_for(first.exam.posed).empty();
  double best_margin = margin_of(first);
  return shrink_case(*first.origin, options, [&](const AuditCase& candidate) {
    ++examiner.progress().done;
    const Exam exam = exam_of(candidate, options);
    if (!has_hint && !hint_for(exam.posed).empty()) return false;
    // Waiting out the whole timeout at each step would leave time for few of them. A step taken in
    // haste does no harm, since the result must fail again with the whole timeout.
    const std::optional<Sighting> seen = seen_again({first.fault, exam}, examiner, Patience::brief);
    if (!seen || error_of(seen->fault) < first.least_error) return false;
    // A clear margin stays clear. A narrower one may lose half, or hardly any step would be taken.
    const double margin = margin_of(*seen);
    if (margin < (best_margin < clear_margin ? (1 + best_margin) / 2 : clear_margin)) return false;
    best_margin = std::max(best_margin, margin);
    return true;
  });
}

}  // namespace

std::string hint_for(const PosedModel& posed) {
  // Only a saved model can be larger, and the test for one class takes cubic time.
  if (posed.model.state_count() > 100) return "";
  if (posed.question.criterion == Criterion::average && !has_common_recurrent_state(posed.model)) {
    return "If the solver assumes one recurrent class, " + spelt_flag("unichain") +
           " leaves out the models that may have more.";
  }
  if (posed.model.discount() == 0) {
    return "If the solver rejects discount 0 on purpose, " + spelt_option("min-discount", "0.1") +
           " leaves it out.";
  }
  return "";
}

bool is_better_example(const Sighting& a, const Sighting& b) {
  const auto merit = [](const Sighting& seen) {
    const PosedModel& posed = seen.exam.posed;
    return std::tuple(seen.files.has_value(), hint_for(posed).empty(), margin_of(seen),
                      -std::ssize(posed.outcomes));
  };
  return merit(a) > merit(b);
}

Counterexample investigate(const Sighting& first, Examiner& examiner, const AuditOptions& options) {
  // The first trap is as small as a model gets, and a solver that never answers teaches nothing.
  if (!examiner.has_responded() && first.fault.kind == FaultKind::timeout) {
    return counterexample_of(first, first, true, true);
  }
  const auto afresh = [&](const Sighting& seen) {
    examiner.progress() = {.stage = "confirming"};
    examiner.start_afresh();
    return seen_again(seen, examiner, Patience::full);
  };
  bool is_smallest = true;
  if (first.origin) {
    examiner.progress() = {.stage = "shrinking"};
    const ShrunkCase shrunk = shrink_sighting(first, examiner, options);
    if (shrunk.steps > 0) {
      const auto seen = afresh({first.fault, exam_of(shrunk.smallest, options)});
      if (seen) return counterexample_of(*seen, first, shrunk.finished, true);
    }
    is_smallest = shrunk.steps == 0 && shrunk.finished;
  }
  const std::optional<Sighting> seen = afresh(first);
  return counterexample_of(seen.value_or(first), first, seen && is_smallest, seen.has_value());
}

}  // namespace exactmdp
