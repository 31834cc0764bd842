#include "judge/findings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/model/detail/float_rows.hpp"
#include "judge/causes.hpp"
#include "judge/exact_zeros.hpp"
#include "judge/scope.hpp"

namespace exactmdp {
namespace {

/// Compares each part of an answer with one reference. A method gives nothing where find() does.
class Examiner {
 public:
  Examiner(const Trial& trial, const Reference& reference)
      : trial_(trial),
        model_(trial.model),
        reference_(reference),
        optimum_(reference.optimum),
        is_final_(final_states(model_, trial.question)),
        zeros_(exact_zeros(model_, trial.question)) {}

  std::optional<Comparison> values() {
    std::vector<Claim> claims;
    for (const State state : model_.visible_states()) {
      if (!trial_.judged[state]) continue;
      claims.push_back(claim_at(state, (*trial_.answer.values)[state], optimum_.values[state]));
      claims.back().is_exact = zeros_.values[state] && claims.back().right.sign() == 0;
    }
    return compare_numbers(claims, optimum_.error_bound, of_failed_policy_);
  }

  std::optional<Comparison> q_values() {
    std::vector<Claim> claims;
    for (const State state : model_.visible_states()) {
      if (!trial_.judged[state] || is_final_[state]) continue;
      for (const Choice choice : model_.choices(state)) {
        claims.push_back(
            claim_at(state, (*trial_.answer.q_values)[choice], (*optimum_.q_values)[choice]));
        claims.back().action = choice;
        claims.back().is_exact = zeros_.q_values[choice] && claims.back().right.sign() == 0;
      }
    }
    return compare_numbers(claims, optimum_.q_error_bound, {});
  }

  std::optional<Comparison> policy(const PolicySequence& policies) {
    const bool is_the_optimum =
        !trial_.question.horizon && takes_only(policies.front(), optimum_.policy);
    const std::optional<Solution> evaluated =
        is_the_optimum ? std::nullopt : reference_.evaluate(policies);
    if (!is_the_optimum && !evaluated) return std::nullopt;
    const Solution& attained = is_the_optimum ? optimum_ : *evaluated;
    const Rational doubt =
        is_the_optimum ? optimum_.policy_loss_bound : optimum_.error_bound + attained.error_bound;
    const StateSet attains_zero = exact_zeros(model_, trial_.question, policies).values;
    std::vector<Claim> claims;
    for (const State state : model_.visible_states()) {
      if (!trial_.judged[state]) continue;
      Claim claim{state, attained.values[state], optimum_.values[state], loss_at(state, attained)};
      // Any loss fails beside an optimum of 0, so one that is far above the doubt is as good as exact.
      claim.is_exact = zeros_.values[state] && claim.right.sign() == 0 &&
                       (claim.gap.sign() == 0 ? attains_zero[state] : claim.gap > 1000 * doubt);
      claims.push_back(std::move(claim));
    }
    auto result = compare(model_, claims, {trial_.options, claims, optimum_.error_bound}, doubt,
                          /*is_loss=*/true);
    if (!result) return std::nullopt;
    if (is_the_optimum) result->finding.uncertainty += optimum_.error_bound;
    result->finding.regret = regret_of(attained);
    if (!result->finding.passed) explain_loss(policies.front(), attained, *result);
    return result;
  }

  [[nodiscard]] Comparison undefined_policy(State state) const {
    std::vector<Claim> claims;
    for (const State each : model_.visible_states()) {
      if (trial_.judged[each]) claims.push_back({.right = optimum_.values[each]});
    }
    const Cause cause{CauseKind::not_a_number,
                      fmt::format("the policy's probabilities at state {} are NaN or infinite",
                                  quote(model_.state_name(state)))};
    Finding finding{.worst_state = state,
                    .error = Extended::infinity(),
                    .right = optimum_.values[state],
                    .causes = {cause},
                    .tolerance = Closeness(trial_.options, claims, 0).tolerance()};
    finding.errors.assign(model_.visible_state_count(), NAN);
    finding.errors[state] = HUGE_VAL;
    return {finding, {{state, Extended::infinity()}}};
  }

  /// The first best action of each state in the given Q-values, or nothing if that is no policy:
  /// under a horizon, or if a row that it needs is missing or holds NaN.
  [[nodiscard]] std::optional<PolicySequence> greedy_policy() const {
    const std::vector<GivenValue>& q = *trial_.answer.q_values;
    const std::vector<bool>& omitted = trial_.answer.omitted.q_values;
    const bool maximises = model_.objective() == Objective::max;
    Policy policy = first_choices(model_);
    StateSet unknown(model_.state_count());
    for (const State state : model_.states()) {
      for (const Choice choice : model_.choices(state)) {
        if (!q[choice] || (!omitted.empty() && omitted[choice])) unknown[state] = true;
        if (maximises ? q[choice] > q[policy[state]] : q[choice] < q[policy[state]])
          policy[state] = choice;
      }
    }
    PolicySequence policies{policy};
    StateSet from = trial_.judged;
    for (const Successor& start : model_.starts()) from[start.next] = true;
    if (trial_.question.horizon ||
        first_omission(states_played(model_, trial_.question, policies, from), {unknown})) {
      return std::nullopt;
    }
    return policies;
  }

 private:
  [[nodiscard]] std::optional<Comparison> compare_numbers(
      const std::vector<Claim>& claims, const Rational& error,
      std::span<const Extended> of_policy) const {
    const Closeness closeness(trial_.options, claims, error);
    std::optional<Comparison> result = compare(model_, claims, closeness, error, /*is_loss=*/false);
    if (result && !result->finding.passed) {
      result->finding.causes =
          causes_of_wrong_values(model_, trial_.question.criterion, claims, of_policy, closeness);
    }
    return result;
  }

  [[nodiscard]] bool takes_only(const StepPolicy& policy, const Policy& choices) const {
    return std::ranges::all_of(model_.states(), [&](State state) {
      return std::ranges::all_of(model_.choices(state), [&](Choice choice) {
        return is_final_[state] || may_take(policy, state, choice) == (choice == choices[state]);
      });
    });
  }

  [[nodiscard]] bool compares_gains(const Solution& attained) const {
    return trial_.question.criterion == Criterion::total && optimum_.certificate &&
           attained.certificate;
  }

  /// The limit of a policy's discounted loss. At discount 1 two totals may both be infinite, and the
  /// loss is then infinite if the gains differ, and otherwise the difference in bias.
  [[nodiscard]] Extended loss_at(State state, const Solution& attained) const {
    if (!compares_gains(attained))
      return magnitude(attained.values[state] - optimum_.values[state]);
    const LaurentTerms& best = *optimum_.certificate;
    const LaurentTerms& own = *attained.certificate;
    if (own.gain[state] != best.gain[state]) return Extended::infinity();
    return abs(own.bias[state] - best.bias[state]);
  }

  [[nodiscard]] std::optional<Extended> regret_of(const Solution& attained) const {
    if (model_.starts().empty()) return std::nullopt;
    Rational regret;
    for (const auto& [state, probability] : model_.starts()) {
      Extended loss = loss_at(state, attained);
      if (!loss.is_finite()) return loss;
      regret += probability * loss.finite();
    }
    return regret;
  }

  void explain_loss(const StepPolicy& policy, const Solution& attained, Comparison& failed) {
    of_failed_policy_ = attained.values.unpacked();
    std::vector<Cause>& causes = failed.finding.causes;
    // A trap is one that an optimal policy leaves, and the reference's policy may not be optimal.
    // The search needs the exact rows, which take long to make of many floats.
    if (!trial_.question.horizon && optimum_.policy_loss_bound == 0 && !has_many_floats(model_)) {
      if (auto trap = find_trap(model_, is_final_, optimum_.policy, policy, failed))
        causes.push_back(*trap);
    }
    if (!compares_gains(attained)) return;
    if (auto lower = find_lower_gain(model_, failed.finding.worst_state, optimum_, attained))
      causes.push_back(*lower);
  }

  const Trial& trial_;
  const Model& model_;
  const Reference& reference_;
  const Solution& optimum_;
  StateSet is_final_;
  ExactZeros zeros_;
  std::vector<Extended> of_failed_policy_;
};

/// Whether exact values take no time, so that the errors may as well be exact too. Over a horizon,
/// each step may multiply their denominators by the common one of the probabilities.
bool is_small(const Model& model, const Question& question) {
  constexpr State most_states = 100;
  constexpr std::uint64_t most_bits = 10'000;
  if (model.visible_state_count() > most_states || has_many_floats(model)) return false;
  if (!question.horizon) return true;
  const std::uint64_t most_bits_per_step = most_bits / *question.horizon;
  Integer common = 1;
  return std::ranges::all_of(model.table().entries, [&](const Entry& entry) {
    const Rational weight = model.discount() * model.table().numbers[entry.probability];
    common = lcm(common, denominator(weight));
    return msb(common) < most_bits_per_step;
  });
}

}  // namespace

std::optional<Findings> find(const Trial& trial, Reference reference) {
  const Answer& answer = trial.answer;
  Examiner examiner(trial, reference);
  Findings found{{.relative = trial.options.relative, .notes = answer.notes}};
  const auto keep = [&](AnswerParts id, std::optional<Comparison> result) {
    if (!result) return false;
    const auto part = std::ranges::find(answer_parts(), id, &AnswerPart::id);
    found.verdict.tolerance = result->finding.tolerance;
    found.verdict.*part->finding = std::move(result->finding);
    found.failures[id] = std::move(result->failures);
    return true;
  };
  const PolicySequence policies = answer.played();
  if (answer.q_values && !keep(AnswerParts::q_values, examiner.q_values())) return std::nullopt;
  if (answer.policy_undefined_at) {
    keep(AnswerParts::policy, examiner.undefined_policy(*answer.policy_undefined_at));
  } else if (!policies.empty() && !keep(AnswerParts::policy, examiner.policy(policies))) {
    return std::nullopt;
  }
  if (answer.values && !keep(AnswerParts::values, examiner.values())) return std::nullopt;
  if (const auto greedy =
          answer.q_values && policies.empty() ? examiner.greedy_policy() : std::nullopt) {
    const std::optional<Comparison> result = examiner.policy(*greedy);
    if (result) found.verdict.greedy_policy = result->finding;
    if (!result && reference.optimum.accuracy != Accuracy::exact) return std::nullopt;
  }
  found.optimum = std::move(reference.optimum);
  return found;
}

std::optional<Findings> find_by_bounds(const Trial& trial, const References& references) {
  const Rational scale = trial.options.tolerance > 0 ? *trial.options.tolerance : usual_tolerance();
  Question question = trial.question;
  std::vector shares{power(10, -2), power(10, -20)};
  // Long rows of floats may not prove a hundredth of the tolerance without being made exact.
  if (has_many_floats(trial.model)) shares.insert(shares.begin(), fraction(1, 4));
  // A relative tolerance needs the first digits of each probability, however small it is.
  if (trial.options.relative && question.horizon)
    shares.insert(shares.end(), {power(10, -200), power(10, -2000)});
  for (const Rational& share : shares) {
    question.tolerance = scale * share;
    if (auto found = find(trial, references(question))) return found;
  }
  return std::nullopt;
}

Findings find_decided(const Trial& trial, const References& references) {
  // For the other questions, the oracle's decimals would only round its exact values.
  const bool has_bounds = trial.question.is_discounted() || trial.question.horizon;
  if (auto found = has_bounds && !is_small(trial.model, trial.question)
                       ? find_by_bounds(trial, references)
                       : std::nullopt)
    return *std::move(found);
  return find(trial, references(trial.question)).value();
}

}  // namespace exactmdp
