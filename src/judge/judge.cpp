#include "exactmdp/judge/judge.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "judge/causes.hpp"
#include "judge/scope.hpp"
#include "judge/second_reading/second_reading.hpp"

namespace exactmdp {
namespace {

/// The findings for the exact model.
Findings find_exact_reading(const Trial& trial) {
  return find_decided(trial,
                      oracle_references(trial.model, trial.options.oracle, sought_values(trial)),
                      /*may_prove=*/true);
}

void blame_unreachable_states(const Trial& trial, Findings& found) {
  const StateSet reachable = judged_states(trial.model, trial.question, JudgedStates::reachable);
  blame(found, CauseKind::unreachable_state,
        "no episode acts in any of the states that fail; " + spelt_option("states", "reachable") +
            " leaves them out",
        [&](const Failure& failure) { return !reachable[failure.state]; });
}

bool has_failed(const std::optional<Finding>& finding) {
  return finding && !finding->passed;
}

/// Gives the cause to each failed part that passes in another answer, or to another question.
void blame_if_passing(const Trial& trial, Question question, Answer answer, Verdict& verdict,
                      const Cause& cause) {
  answer.error_bound = answer.policy_loss_bound = std::nullopt;
  try {
    answer = fitted({trial.model, question, answer, trial.options, trial.judged});
  } catch (const InputError&) {
    return;  // What does not fit explains nothing.
  }
  question.q_values = answer.q_values.has_value();
  const Verdict other =
      find_exact_reading({trial.model, question, answer, trial.options, trial.judged}).verdict;
  for (const AnswerPart& part : answer_parts()) {
    if (has_failed(verdict.*part.finding) && other.*part.finding && (other.*part.finding)->passed)
      (verdict.*part.finding)->causes.push_back(cause);
  }
}

/// This explains more than any pattern in the numbers, so it takes their place.
void blame_hard_maximum(const Trial& trial, Verdict& verdict) {
  Question hard = trial.question;
  hard.temperature.reset();
  const Cause cause{CauseKind::hard_maximum,
                    trial.options.of_policy
                        ? "this is right for the policy's rewards alone, without its entropy"
                        : "this is right for the hard maximum of the Q-values, which the "
                          "temperature replaces by T log(sum(exp(Q / T)))"};
  blame_if_passing(trial, hard, trial.answer, verdict, cause);
  for (const AnswerPart& part : answer_parts()) {
    std::optional<Finding>& finding = verdict.*part.finding;
    if (finding && !finding->causes.empty() && finding->causes.back().kind == cause.kind)
      finding->causes = {cause};
  }
}

/// Judges the failed parts again, with the slips that are common over a finite horizon undone.
void blame_horizon(const Trial& trial, Verdict& verdict) {
  const Answer& given = trial.answer;
  const auto numbers = [&] {
    Answer answer{.values = given.values, .q_values = given.q_values};
    if (trial.options.of_policy) answer = given;
    answer.later_values = given.later_values;
    return answer;
  };
  const std::uint64_t horizon = *trial.question.horizon;
  for (const std::uint64_t steps : {horizon - 1, horizon + 1}) {
    if (steps == 0 || !(has_failed(verdict.values) || has_failed(verdict.q_values))) continue;
    Question question = trial.question;
    question.horizon = steps;
    blame_if_passing(trial, question, numbers(), verdict,
                     {CauseKind::horizon_off_by_one,
                      fmt::format("these are the right numbers for a horizon of {}, and not of {}",
                                  steps, horizon)});
  }
  const std::string in_reverse =
      " pass in the opposite order, as when they are listed by the steps that remain, and not in "
      "the order of play";
  if (!given.later_values.empty() && has_failed(verdict.values)) {
    Answer reversed = numbers();
    std::vector<GivenValues>& later = reversed.later_values;
    std::swap(*reversed.values, later.back());
    std::reverse(later.begin(), later.end() - 1);
    blame_if_passing(trial, trial.question, std::move(reversed), verdict,
                     {CauseKind::reversed_values, "the values" + in_reverse});
  }
  if (given.policies.size() > 1 && !given.policy_undefined_at) {
    Answer reversed = numbers();  // Later values say from which steps a policy is judged.
    reversed.policies = {given.policies.rbegin(), given.policies.rend()};
    blame_if_passing(trial, trial.question, std::move(reversed), verdict,
                     {CauseKind::reversed_policies, "the policies" + in_reverse});
  }
}

}  // namespace

Verdict judge(const Model& model, Question question, const Answer& answer, JudgeOptions options) {
  const DefaultFloatEnvironment environment;
  if (options.tolerance.value_or(0) < 0) throw InputError("the tolerance must not be negative");
  if (question.target && !options.tolerance) options.relative = true;
  question.tolerance.reset();
  question.occupancy = false;
  question.q_values = answer.q_values.has_value();
  require_fits(model, question);
  // Where no state has a choice, the soft values are the hard ones, which can be exact.
  if (model.choice_count() == model.state_count()) question.temperature.reset();
  const StateSet judged = judged_states(model, question, options.states);
  const Answer fitting = fitted({model, question, answer, options, judged});
  question.q_values = fitting.q_values.has_value();
  const Trial trial{model, question, fitting, options, judged};

  Findings found = find_exact_reading(trial);
  found.verdict.reading = has_noticeable_rounding(model) ? Reading::repaired : Reading::exact;
  if (found.verdict.passed()) return std::move(found.verdict);
  if (std::optional<Verdict> as_held = try_second_reading(trial, found)) {
    as_held->reading = Reading::as_held;
    return *std::move(as_held);
  }
  if (!model.starts().empty()) blame_unreachable_states(trial, found);
  if (question.temperature) blame_hard_maximum(trial, found.verdict);
  if (question.horizon) blame_horizon(trial, found.verdict);
  if (answer.transposed) {
    blame_if_passing(trial, question, *answer.transposed, found.verdict,
                     {CauseKind::transposed_table,
                      "the answer passes with the rows and columns of its square table exchanged"});
  }
  return std::move(found.verdict);
}

}  // namespace exactmdp
