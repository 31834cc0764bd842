#include "exactmdp/dp/round_iterate.hpp"

#include <algorithm>
#include <cstdint>

namespace exactmdp {
namespace {

bool is_within(const std::optional<Guarantee>& guarantee, const Rational& tolerance) {
  return guarantee && max(guarantee->error_bound, guarantee->policy_loss_bound) <= tolerance;
}

}  // namespace

Solution round_iterate(const Model& model, const RunResult<Rational>& run,
                       const Rational& tolerance) {
  const std::optional<Guarantee>& proved = run.guarantee;
  const Certifier certifier(model);
  const std::int64_t places = std::max<std::int64_t>(0, places_for(tolerance)) + 3;
  std::vector<Rational> printed;
  std::optional<Guarantee> guarantee;
  for (const std::int64_t more_places : {0, 3, 6, 12, 24, 48, 96}) {
    const Rational unit = power(10, -places - more_places);
    printed.clear();
    for (const Rational& value : run.values) printed.push_back(round_to_unit(value, unit));
    guarantee = certifier.certify(printed, run.policy);
    if (is_within(guarantee, tolerance) || !is_within(proved, tolerance)) break;
  }
  if (is_within(proved, tolerance) && !is_within(guarantee, tolerance)) {
    // The run met the tolerance with nothing to spare, so no rounding is harmless.
    printed = run.values;
    guarantee = proved;
  }
  if (!guarantee)
    return {.values = packed(printed), .policy = run.policy, .accuracy = Accuracy::unknown};
  return {.values = packed(printed),
          .policy = run.policy,
          .accuracy = Accuracy::bounded,
          .error_bound = short_bound(guarantee->error_bound, tolerance),
          .policy_loss_bound = short_bound(guarantee->policy_loss_bound, tolerance),
          .durations = certifier.durations()};
}

}  // namespace exactmdp
