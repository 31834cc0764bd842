#include "judge/findings.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "judge/causes.hpp"

namespace exactmdp {
namespace {

/// The limit of a policy's discounted loss. At discount 1 two totals may both be infinite, and the
/// loss is then infinite if the gains differ, and otherwise the difference in bias.
Extended loss_at(State state, const Solution& optimum, const Solution& attained) {
  if (!optimum.certificate || !attained.certificate) {
    return magnitude(attained.values[state] - optimum.values[state]);
  }
  const LaurentTerms& best = *optimum.certificate;
  const LaurentTerms& own = *attained.certificate;
  if (own.gain[state] != best.gain[state]) return Extended::infinity();
  return abs(own.bias[state] - best.bias[state]);
}

Comparison undefined_policy(const Model& model, const Solution& optimum, State state) {
  const Cause cause{CauseKind::not_a_number,
                    fmt::format("the policy's probabilities at state {} are NaN or infinite",
                                quote(model.state_name(state)))};
  return {{.worst_state = state,
           .error = Extended::infinity(),
           .right = optimum.values[state],
           .causes = {cause}},
          {{state, Extended::infinity()}}};
}

/// Sets `of_policy` to the policy's values.
std::optional<Comparison> compare_policy(const Model& model, const Question& question,
                                         const Reference& reference,
                                         const StochasticPolicy<Rational>& policy,
                                         const Closeness& closeness,
                                         std::vector<Extended>& of_policy) {
  const Solution& optimum = reference.optimum;
  const bool is_the_optimum = policy == as_stochastic(model, optimum.policy);
  const std::optional<Solution> evaluated =
      is_the_optimum ? std::nullopt : reference.evaluate(policy);
  if (!is_the_optimum && !evaluated) return std::nullopt;
  const Solution& attained = is_the_optimum ? optimum : *evaluated;
  Claims claims{.doubt = is_the_optimum ? optimum.policy_loss_bound
                                        : optimum.error_bound + evaluated->error_bound,
                .is_loss = true};
  for (const State state : model.visible_states()) {
    claims.given.emplace_back(attained.values[state]);
    claims.gaps.push_back(loss_at(state, optimum, attained));
  }
  std::optional<Comparison> result = compare(model, claims, optimum.values.unpacked(), closeness);
  if (!result) return std::nullopt;
  Finding& finding = result->finding;
  if (is_the_optimum) finding.uncertainty += optimum.error_bound;
  if (finding.passed) return result;

  of_policy = attained.values.unpacked();
  // A trap is one that an optimal policy leaves, and the reference's policy may not be optimal.
  if (optimum.policy_loss_bound == 0) {
    if (auto trap =
            find_trap(model, final_states(model, question), optimum.policy, policy, *result)) {
      finding.causes.push_back(*trap);
    }
  }
  if (auto lower = find_lower_gain(model, finding.worst_state, optimum, attained)) {
    finding.causes.push_back(*lower);
  }
  return result;
}

}  // namespace

std::optional<Findings> find(const Model& model, const Question& question, Reference reference,
                             const Answer& answer, const JudgeOptions& options) {
  const Solution& optimum = reference.optimum;
  const std::vector<Extended>& right = optimum.values.unpacked();
  const Closeness closeness(options, right, optimum.error_bound);
  Findings found{{.tolerance = closeness.tolerance(),
                  .relative = closeness.is_relative(),
                  .notes = answer.notes}};
  std::vector<Extended> of_failed_policy;
  if (answer.policy) {
    const std::optional<Comparison> result =
        answer.policy_undefined_at ? undefined_policy(model, optimum, *answer.policy_undefined_at)
                                   : compare_policy(model, question, reference, *answer.policy,
                                                    closeness, of_failed_policy);
    if (!result) return std::nullopt;
    found.verdict.policy = result->finding;
    found.failures[AnswerParts::policy] = result->failures;
  }
  if (answer.values) {
    Claims claims{.given = *answer.values, .doubt = optimum.error_bound};
    for (const State state : model.visible_states()) {
      claims.gaps.push_back(gap_between(claims.given[state], right[state]));
    }
    std::optional<Comparison> result = compare(model, claims, right, closeness);
    if (!result) return std::nullopt;
    if (!result->finding.passed) {
      result->finding.causes =
          causes_of_wrong_values(model, claims.given, right, of_failed_policy, closeness);
    }
    found.verdict.values = result->finding;
    found.failures[AnswerParts::values] = result->failures;
  }
  found.optimum = std::move(reference.optimum);
  return found;
}

std::optional<Findings> find_within(const std::optional<Rational>& accuracy, const Model& model,
                                    Question question, const Answer& answer,
                                    const JudgeOptions& options) {
  question.tolerance = accuracy;
  Solution optimum = unrounded(solve(model, question, options.oracle));
  if (optimum.accuracy == Accuracy::exact) question.tolerance.reset();
  const auto evaluate_given = [&](const StochasticPolicy<Rational>& policy) {
    return unrounded(evaluate(model, question, policy, options.oracle));
  };
  return find(model, question, {std::move(optimum), evaluate_given}, answer, options);
}

std::optional<Findings> find_by_bounds(const Model& model, const Question& question,
                                       const Answer& answer, const JudgeOptions& options) {
  const Rational scale = options.tolerance > 0 ? *options.tolerance : usual_tolerance();
  auto found = find_within(scale * power(10, -2), model, question, answer, options);
  return found ? found : find_within(scale * power(10, -20), model, question, answer, options);
}

}  // namespace exactmdp
