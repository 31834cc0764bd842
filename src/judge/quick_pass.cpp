#include "judge/quick_pass.hpp"

#include <algorithm>
#include <cmath>

#include "exactmdp/certificate/detail/residuals.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "judge/comparison.hpp"

namespace exactmdp {
namespace {

/// A smaller model is solved in no time, and then the verdict has each state's true error.
constexpr Choice fewest_choices = 20'000;

bool is_plain(const Model& model, const Question& question, const Answer& answer,
              const JudgeOptions& options) {
  const auto& values = answer.float_values;
  const bool has_policy =
      answer.policies.size() == 1 && std::holds_alternative<Policy>(answer.policies[0]);
  return model.choice_count() >= fewest_choices && model.discount() < 1 &&
         question.is_discounted() && !question.horizon && !options.relative &&
         options.states == JudgedStates::all && options.tolerance != 0 && !answer.values &&
         !answer.policy && !answer.q_values && !answer.policy_undefined_at &&
         answer.omitted.values.empty() && answer.omitted.actions.empty() &&
         (has_policy || (values && answer.policies.empty())) &&
         (!values || (values->size() == model.visible_state_count() &&
                      std::ranges::all_of(*values, [](double x) { return std::abs(x) < 1e50; })));
}

double largest_size(const std::vector<double>& numbers) {
  double largest = 0;
  for (const double x : numbers) largest = std::max(largest, std::abs(x));
  return largest;
}

/// Decimals of 16 digits near the given values. Any will do, since their residual is measured.
PackedValues decimals_near(const Model& model, const std::vector<double>& values) {
  Decimals decimals{std::vector<std::int64_t>(model.state_count()),
                    places_for(exact_value(std::max(largest_size(values), 1e-50))) + 15};
  const double scale = nearest<double>(power(10, decimals.places));
  std::ranges::transform(values, decimals.counts.begin(),
                         [&](double x) { return std::llround(x * scale); });
  return PackedValues(std::move(decimals));
}

/// The verdict that follows from the residual of any vector near the optimal values, if it passes.
std::optional<Verdict> pass_by(const PackedValues& near, const Model& model, const Answer& answer,
                               const JudgeOptions& options) {
  const Policy* policy = answer.policies.empty() ? nullptr : &std::get<Policy>(answer.policies[0]);
  const auto residuals =
      bounded::quick_residuals(model, near, policy != nullptr ? *policy : first_choices(model));
  if (!residuals) return std::nullopt;
  const Guarantee proved =
      bounded::bounds_from(*residuals, model.discount(), 1 / (1 - model.discount()));
  const Claim largest{.right = near.largest_magnitude()};
  const Closeness closeness(options, {&largest, 1}, proved.error_bound);
  // Beside a right value of 0 the tolerance is least, so what passes there passes anywhere.
  const auto passes = [&](const Rational& most) {
    return closeness.decide(most, 0, Extended(), false) == true;
  };

  const Finding finding{
      .passed = true, .given = near.at(0), .right = near.at(0), .tolerance = closeness.tolerance()};
  Verdict verdict{.tolerance = closeness.tolerance(), .notes = answer.notes};
  if (policy != nullptr) {
    if (!passes(proved.policy_loss_bound)) return std::nullopt;
    verdict.policy = finding;
    verdict.policy->uncertainty = proved.error_bound + proved.policy_loss_bound;
    verdict.policy->errors.resize(model.visible_state_count());
    if (!model.starts().empty()) verdict.policy->regret = Extended();
  }
  if (!answer.float_values) return verdict;
  const std::vector<double>& given = *answer.float_values;
  std::vector<double> gaps = near.nearest_doubles();
  gaps.resize(given.size());
  for (std::size_t state = 0; state < gaps.size(); ++state)
    gaps[state] = std::abs(gaps[state] - given[state]);
  const auto worst = static_cast<State>(std::ranges::max_element(gaps) - gaps.begin());
  // Each double is within 2^-53 of its decimal, and their difference is rounded once more.
  const Rational rounding =
      power(2, -52) * (exact_value(largest_size(given)) + largest.right.finite()) + power(2, -1000);
  const Claim claim = claim_at(worst, given_value(given[worst]), near.at(worst));
  const Rational uncertainty = proved.error_bound + 2 * rounding;
  if (!passes(claim.gap.finite() + uncertainty)) return std::nullopt;
  verdict.values = {.passed = true,
                    .worst_state = worst,
                    .error = claim.gap,
                    .given = claim.given,
                    .right = claim.right,
                    .uncertainty = uncertainty,
                    .tolerance = closeness.tolerance(),
                    .errors = std::move(gaps)};
  return verdict;
}

}  // namespace

std::optional<Verdict> quick_pass(const Model& model, const Question& question,
                                  const Answer& answer, const JudgeOptions& options) {
  if (!is_plain(model, question, answer, options)) return std::nullopt;
  if (!answer.policies.empty()) require_fits(model, question, answer.policies);
  // One residual of the answer's own values often decides. Otherwise the oracle's values may.
  if (answer.float_values) {
    if (auto verdict = pass_by(decimals_near(model, *answer.float_values), model, answer, options))
      return verdict;
  }
  const Question closely{.tolerance = options.tolerance.value_or(usual_tolerance()) / 4};
  return pass_by(solve(model, closely, options.oracle).values, model, answer, options);
}

}  // namespace exactmdp
