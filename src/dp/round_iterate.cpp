#include "exactmdp/dp/round_iterate.hpp"

#include <algorithm>
#include <cstdint>

namespace exactmdp {
namespace {

bool is_within(const std::optional<Guarantee>& guarantee, const Rational& tolerance) {
  return guarantee && max(guarantee->error_bound, guarantee->policy_loss_bound) <= tolerance;
}

std::vector<Rational> rounded_to(std::vector<Rational> numbers,
                                 const std::optional<Rational>& unit) {
  if (!unit) return numbers;
  for (Rational& number : numbers) number = round_to_unit(number, *unit);
  return numbers;
}

/// The coarsest unit to round to that keeps a proved run within the tolerance, by `certify(unit)`.
/// There is none if the run met the tolerance with nothing to spare.
std::optional<Rational> harmless_unit(const std::optional<Guarantee>& proved,
                                      const Rational& tolerance, const auto& certify) {
  const std::int64_t places = std::max<std::int64_t>(0, places_for(tolerance)) + 3;
  for (const std::int64_t more_places : {0, 3, 6, 12, 24, 48, 96}) {
    Rational unit = power(10, -places - more_places);
    if (!is_within(proved, tolerance) || is_within(certify(unit), tolerance)) return unit;
  }
  return std::nullopt;
}

}  // namespace

Solution round_iterate(const Model& model, const RunResult<Rational>& run,
                       const Rational& tolerance) {
  const Certifier certifier(model);
  const auto certify = [&](const std::optional<Rational>& unit) {
    return certifier.certify(rounded_to(run.values, unit), run.policy);
  };
  const std::optional<Rational> unit = harmless_unit(run.guarantee, tolerance, certify);
  const std::vector<Rational> printed = rounded_to(run.values, unit);
  const std::optional<Guarantee> guarantee = certify(unit);
  if (!guarantee)
    return {.values = packed(printed), .policy = run.policy, .accuracy = Accuracy::unknown};
  const std::optional<PackedValues>& durations = certifier.durations();
  return {.values = packed(printed),
          .policy = run.policy,
          .certificate = durations ? Durations{*durations} : Certificate(),
          .accuracy = Accuracy::bounded,
          .error_bound = short_bound(guarantee->error_bound, tolerance),
          .policy_loss_bound = short_bound(guarantee->policy_loss_bound, tolerance)};
}

Solution round_iterate(const Model& model, const AverageRun<Rational>& result,
                       const Rational& tolerance) {
  if (result.exact) return rounded(*result.exact, tolerance);
  const RunResult<Rational>& run = result.run;
  // A saved solution takes the relative value of the hidden end, which is the last state, as 0.
  std::vector<Rational> h = result.relative_values;
  for (Rational& entry : h) entry -= result.relative_values.back();

  const auto certify = [&](const std::optional<Rational>& unit) {
    return gain_guarantee(model, rounded_to(run.values, unit), rounded_to(h, unit), run.policy);
  };
  const std::optional<Rational> unit = harmless_unit(run.guarantee, tolerance, certify);
  const Guarantee guarantee = certify(unit);
  return {.values = packed(rounded_to(run.values, unit)),
          .policy = run.policy,
          .certificate = RelativeValues{packed(rounded_to(h, unit))},
          .criterion = Criterion::average,
          .accuracy = Accuracy::bounded,
          .error_bound = short_bound(guarantee.error_bound, tolerance),
          .policy_loss_bound = short_bound(guarantee.policy_loss_bound, tolerance)};
}

}  // namespace exactmdp
