#include "judge/findings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "judge/causes.hpp"
#include "judge/claims.hpp"
#include "judge/scope.hpp"

namespace exactmdp {
namespace {

/// Compares each part of an answer with one reference. A method returns false where find() gives nothing.
class PartJudge {
 public:
  PartJudge(const Trial& trial, const Question& asked, Findings& found)
      : trial_(trial),
        model_(trial.model),
        asked_(asked),
        found_(found),
        reference_(found.reference) {}

  bool judge_values() {
    for (std::size_t step = 0; step <= trial_.answer.later_values.size(); ++step) {
      const Claims claims = claims_of_values(trial_, reference_, step);
      const Balls of_policy =
          of_failed_policy_ ? of_failed_policy_->before_step(step).balls : Balls();
      if (!keep(AnswerParts::values, compare_numbers(claims, of_policy), step)) return false;
      judge_bound(trial_.answer.error_bound, claims, step);
    }
    return true;
  }

  bool judge_q_values() {
    return keep(AnswerParts::q_values, compare_numbers(claims_of_q_values(trial_, reference_), {}));
  }

  bool judge_policy(const PolicySequence& policies) {
    const std::optional<Losses> losses = Losses::of(trial_, asked_, reference_, policies);
    if (!losses) return false;
    const Claims claims = losses->claims();
    std::optional<Comparison> result = compare_losses(*losses, claims);
    if (result && !result->finding.passed) {
      std::vector<Cause>& causes = result->finding.causes;
      if (auto trap = find_trap(trial_, reference_, policies.front(), *result))
        causes.push_back(*trap);
      if (auto lower = losses->lower_gain(result->finding.worst_state)) causes.push_back(*lower);
    }
    if (!keep(AnswerParts::policy, std::move(result))) return false;
    judge_bound(trial_.answer.policy_loss_bound, claims);
    for (std::size_t step = 1; step <= trial_.answer.later_values.size(); ++step) {
      const Losses later = losses->from_step(step);
      const Claims from_there = later.claims();
      if (!keep(AnswerParts::policy, compare_losses(later, from_there), step)) return false;
      judge_bound(trial_.answer.policy_loss_bound, from_there, step);
    }
    if (!found_.verdict.policy->passed) of_failed_policy_ = losses->attained();
    return true;
  }

  bool fail_undefined_policy(State state) {
    const Cause cause{CauseKind::not_a_number,
                      fmt::format("the policy's probabilities at state {} are NaN or infinite",
                                  quote(model_.state_name(state)))};
    Finding finding{
        .worst_state = state,
        .error = Extended::infinity(),
        .right = reference_.values.at(state).value,
        .causes = {cause},
        .tolerance = ToleranceRule(trial_.options, Losses(trial_, reference_).claims()).value()};
    finding.errors.assign(model_.visible_state_count(), NAN);
    finding.errors[state] = HUGE_VAL;
    return keep(AnswerParts::policy, Comparison{finding, {{state, HUGE_VAL, HUGE_VAL, 0}}});
  }

  /// For Q-values without a policy. A policy that has no value under this reading is passed over.
  bool measure_greedy_policy() {
    const std::optional<PolicySequence> greedy = greedy_policy_of(trial_);
    if (!greedy) return true;
    const std::optional<Losses> losses = Losses::of(trial_, asked_, reference_, *greedy);
    if (!losses) return true;
    const std::optional<Comparison> result = compare_losses(*losses, losses->claims());
    if (result) found_.verdict.greedy_policy = result->finding;
    return result.has_value();
  }

  /// A claimed bound that is left open is worth closer values only if all else passes.
  bool settle_bounds() {
    Verdict& verdict = found_.verdict;
    if (!has_open_bound_) return true;
    if (verdict.passed()) return false;
    if (verdict.bounds && verdict.bounds->passed) verdict.bounds.reset();
    if (!verdict.bounds)
      verdict.notes.emplace_back("The claimed bounds were not judged, as the answer fails anyway");
    return true;
  }

 private:
  bool keep(AnswerParts id, std::optional<Comparison> result, std::size_t step = 0) {
    if (!result) return false;
    const auto part = std::ranges::find(answer_parts(), id, &AnswerPart::id);
    std::optional<Finding>& finding = found_.verdict.*part->finding;
    if (!trial_.answer.later_values.empty()) result->finding.worst_step = step;
    if (finding && step > 0) {
      merge_later_step(*finding, std::move(result->finding));
    } else {
      finding = std::move(result->finding);
    }
    if (id != AnswerParts::bounds) found_.verdict.tolerance = finding->tolerance;
    std::ranges::copy(result->failures, std::back_inserter(found_.failures[id]));
    return true;
  }

  [[nodiscard]] std::optional<Comparison> compare_numbers(const Claims& claims,
                                                          const Balls& of_policy) const {
    const ToleranceRule tolerance(trial_.options, claims);
    std::optional<Comparison> result = compare(model_, claims, tolerance);
    if (result && !result->finding.passed)
      result->finding.causes = causes_of_wrong_values(trial_, claims, of_policy, tolerance);
    return result;
  }

  [[nodiscard]] std::optional<Comparison> compare_losses(const Losses& losses,
                                                         const Claims& claims) const {
    const ToleranceRule tolerance(trial_.options, claims);
    std::optional<Comparison> result = compare(model_, claims, tolerance);
    if (!result) return std::nullopt;
    Finding& finding = result->finding;
    finding.regret = losses.regret(tolerance);
    // A gain that surely falls short makes the loss in the total grow for ever.
    for (Failure& failure : result->failures) {
      double& error = finding.errors[failure.state];
      if (!losses.is_tie(failure.state) || std::isnan(error)) continue;
      if (finding.error.is_finite() && !losses.is_tie(finding.worst_state)) {
        finding.worst_state = failure.state;
        finding.given = finding.right = reference_.values.at(failure.state).value;
      }
      finding.error = Extended::infinity();
      error = failure.excess = HUGE_VAL;
    }
    return result;
  }

  /// A claimed bound is an absolute tolerance of the answer's own choosing. The finding is that on a
  /// false one, if there is one.
  void judge_bound(const std::optional<Extended>& bound, const Claims& claims,
                   std::size_t step = 0) {
    if (!bound || bound == Extended::infinity() ||
        (found_.verdict.bounds && !found_.verdict.bounds->passed))
      return;
    const JudgeOptions claimed{.tolerance = bound->is_finite() ? bound->finite() : -1};
    std::optional<Comparison> result = compare(model_, claims, ToleranceRule(claimed, claims));
    if (result && !result->finding.passed) {
      result->finding.causes.push_back(
          {CauseKind::false_bound,
           fmt::format("the answer's {} is {}, and the true {} is {}",
                       claims.is_loss ? "policy_loss_bound" : "error_bound", brief(bound, 6),
                       claims.is_loss ? "loss" : "error", brief(result->finding.error, 6))});
    }
    if (!keep(AnswerParts::bounds, std::move(result), step)) has_open_bound_ = true;
  }

  const Trial& trial_;
  const Model& model_;
  const Question& asked_;
  Findings& found_;
  const Reference& reference_;
  std::optional<Estimates> of_failed_policy_;
  bool has_open_bound_ = false;
};

/// Whether exact values take no time. Over a horizon, each step may multiply their denominators by
/// the common one of the probabilities, the policy's included.
bool has_short_exact_values(const Trial& trial) {
  constexpr State most_states = 100;
  constexpr std::uint64_t most_bits = 10'000;
  const Model& model = trial.model;
  if (trial.question.temperature) return false;
  if (model.visible_state_count() > most_states || !model.has_few_transitions()) return false;
  if (!trial.question.horizon) return true;
  Integer common = 1;
  const auto stays_short = [&](const Rational& weight) {
    common = lcm(common, denominator(weight));
    return msb(common) < most_bits / *trial.question.horizon;
  };
  const ExactRows& rows = model.exact_rows();
  return std::ranges::all_of(
             rows.entries,
             [&](Entry entry) {
               return stays_short(model.discount() * rows.numbers[entry.probability]);
             }) &&
         std::ranges::all_of(trial.answer.played(), [&](const StepPolicy& policy) {
           return std::holds_alternative<Policy>(policy) ||
                  std::ranges::all_of(as_stochastic_step(model, policy).probability, stays_short);
         });
}

/// The trial's question within a share of its tolerance.
Question within(const Trial& trial, const Rational& share) {
  const JudgeOptions& options = trial.options;
  Question question = trial.question;
  question.tolerance = share * (options.tolerance > 0 ? *options.tolerance : usual_tolerance());
  question.relative = options.relative && !question.horizon;
  question.keeps_digits = !options.tolerance && !options.relative;
  return question;
}

/// The findings with the errors as closely as they come for next to nothing. That changes no verdict.
Findings measured(const Trial& trial, const References& references, Findings decided) {
  constexpr Choice most_choices = 20'000;
  std::optional<Findings> closer;
  const auto is_uncertain = [](const std::optional<Finding>& finding) {
    return finding && finding->uncertainty > 0;
  };
  const Verdict& verdict = decided.verdict;
  if (std::ranges::none_of(std::array{&Verdict::values, &Verdict::policy, &Verdict::q_values,
                                      &Verdict::greedy_policy},
                           [&](auto part) { return is_uncertain(verdict.*part); }))
    return decided;
  if (has_short_exact_values(trial)) {
    closer = find(trial, trial.question, references(trial.question, false));
  } else if (trial.model.choice_count() < most_choices && !trial.question.horizon) {
    const Question closely = within(trial, fraction(1, 100));
    closer = find(trial, closely, references(closely, true));
  }
  if (closer && closer->verdict.passed() != decided.verdict.passed())
    throw std::logic_error("closer values changed a verdict that bounds had decided");
  return closer ? *std::move(closer) : std::move(decided);
}

}  // namespace

std::optional<Findings> find(const Trial& trial, const Question& asked, Reference reference) {
  const Answer& answer = trial.answer;
  const bool of_policy = trial.options.of_policy;
  const PolicySequence policies = of_policy ? PolicySequence() : answer.played();
  if (answer.policy_loss_bound && *answer.policy_loss_bound < reference.policy_loss_bound &&
      reference.proves_policy_optimal && reference.proves_policy_optimal(reference))
    reference.policy_loss_bound = 0;
  Findings found{
      {.relative = trial.options.relative, .notes = answer.notes}, {}, std::move(reference)};
  PartJudge judge(trial, asked, found);
  const bool is_decided =
      (!answer.q_values || judge.judge_q_values()) &&
      (answer.policy_undefined_at ? judge.fail_undefined_policy(*answer.policy_undefined_at)
                                  : policies.empty() || judge.judge_policy(policies)) &&
      (!answer.values || judge.judge_values()) && judge.settle_bounds() &&
      (!answer.q_values || of_policy || !policies.empty() || judge.measure_greedy_policy());
  return is_decided ? std::optional(std::move(found)) : std::nullopt;
}

std::optional<Findings> find_by_bounds(const Trial& trial, const References& references) {
  std::vector shares{fraction(1, 4), power(10, -4), power(10, -20)};
  // A relative tolerance needs the first digits of each probability, however small it is.
  // Soft values have no exact form to turn to.
  if ((trial.options.relative && trial.question.horizon) || trial.question.temperature)
    shares.push_back(power(10, -260));
  // A claimed bound needs its own digits.
  for (const auto& bound : {trial.answer.error_bound, trial.answer.policy_loss_bound}) {
    if (!bound || bound->sign() <= 0 || !bound->is_finite()) continue;
    const Rational share = bound->finite() / *within(trial, power(10, 6)).tolerance;
    if (share < shares.back()) shares.push_back(share);
  }
  for (const Rational& share : shares) {
    const Question asked = within(trial, share);
    if (auto found = find(trial, asked, references(asked, share == shares.front()))) return found;
  }
  return std::nullopt;
}

Findings find_decided(const Trial& trial, const References& references, bool may_prove) {
  std::optional<Findings> found;
  if (may_prove && trial.answer.values) {
    const Question asked = within(trial, 1);
    if (auto own =
            residual_reference(trial.model, asked, *trial.answer.values, trial.answer.played(),
                               trial.options.of_policy, trial.options.oracle))
      found = find(trial, asked, *std::move(own));
    // A failure is reported against the oracle's values.
    if (found && !found->verdict.passed()) found.reset();
  }
  if (!found) found = find_by_bounds(trial, references);
  if (found) return measured(trial, references, *std::move(found));
  if (trial.question.temperature) {
    throw LimitError(
        "an error is too close to the tolerance or to a claimed bound to tell which is larger, and "
        "soft values have no exact form; move that number a little");
  }
  if (!has_short_exact_values(trial))
    note(trial,
         "bounds leave the verdict open, so the model is solved exactly, which may take long");
  return find(trial, trial.question, references(trial.question, false)).value();
}

}  // namespace exactmdp
