#include "exactmdp/judge/judge.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/judge/parts.hpp"
#include "judge/findings.hpp"
#include "judge/held_reading.hpp"

namespace exactmdp {
namespace {

void require_judgeable(const Model& model, const Answer& answer, const JudgeOptions& options) {
  if (options.tolerance.value_or(0) < 0) throw InputError("the tolerance must not be negative");
  if (!answer.values && !answer.policy)
    throw InputError("the answer has neither values nor a policy");
  if (answer.values && answer.values->size() != model.visible_state_count()) {
    throw InputError(fmt::format("the answer has {} values, and the model has {} states",
                                 answer.values->size(), model.visible_state_count()));
  }
  if (answer.policy) require_fits(model, *answer.policy);
  if (answer.policy_undefined_at >= model.visible_state_count()) {
    throw InputError("the policy is undefined at a state that the model lacks");
  }
}

/// The findings for a model as it stands: by bounds if they decide, and otherwise exactly.
Findings find_for(const Model& model, const Question& question, const Answer& answer,
                  const JudgeOptions& options) {
  // A small model is solved exactly in no time, and then the errors are exact too.
  constexpr State most_states_judged_exactly = 100;
  if (model.visible_state_count() > most_states_judged_exactly) {
    if (auto found = find_by_bounds(model, question, answer, options)) return *std::move(found);
  }
  return find_within(std::nullopt, model, question, answer, options).value();
}

/// The findings for the model as a solver holds it, where that is well defined.
std::optional<Findings> find_as_held(const Model& model, const Question& question, Answer answer,
                                     const Policy& optimal, const JudgeOptions& options) {
  if (const std::optional<Model> held = as_discounted_model(model, question)) {
    if (answer.policy) answer.policy->probability.resize(held->choice_count(), 1);  // At the end.
    return find_for(*held, question, answer, options);
  }
  std::optional<Reference> reference = held_reference(model, question, optimal, options.oracle);
  if (!reference) return std::nullopt;
  return find(model, question, *std::move(reference), answer, options);
}

/// Names rounding as a cause if no state fails by more than twice its `effect` on the optimum: it
/// may have raised one value, and lowered the other.
void blame_rounding(std::optional<Finding>& finding, const std::vector<Failure>& failures,
                    const std::vector<Extended>& effect) {
  const auto is_explained = [&](const Failure& failure) {
    return effect[failure.state].is_finite() &&
           failure.excess <= 2 * effect[failure.state].finite();
  };
  if (failures.empty() || !std::ranges::all_of(failures, is_explained)) return;
  Cause& cause = finding->causes.emplace_back();
  cause.kind = CauseKind::rounded_rows;
  cause.description =
      "the rounding of the model's probabilities can move values this far, but the answer is "
      "right under neither reading of them; give the solver and the judge rows that sum to 1";
}

}  // namespace

Verdict judge(const Model& model, const Question& question, const Answer& answer,
              JudgeOptions options) {
  require_judgeable(model, answer, options);
  if (question.target && !options.tolerance) options.relative = true;
  Findings first = find_for(model, question, answer, options);
  if (!model.table().written) return first.verdict;
  first.verdict.reading = Reading::repaired;
  if (first.verdict.passed()) return first.verdict;

  auto second = find_as_held(model, question, answer, first.optimum.policy, options);
  if (second && second->verdict.passed()) {
    second->verdict.reading = Reading::as_held;
    return second->verdict;
  }
  std::vector<Extended> effect;
  if (second) {
    for (const State state : model.visible_states()) {
      effect.push_back(magnitude(second->optimum.values[state] - first.optimum.values[state]));
    }
  } else {
    effect = estimated_rounding_effect(model, question, first.optimum, options.oracle);
  }
  for (const AnswerPart& part : answer_parts()) {
    blame_rounding(first.verdict.*part.finding, first.failures[part.id], effect);
  }
  return first.verdict;
}

}  // namespace exactmdp
