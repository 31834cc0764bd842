#include "oracle/bounded/within.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "exactmdp/number/scalar.hpp"
#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp::bounded {
namespace {

/// A double between two others that has few digits, so that none of them is noise.
double short_between(double low, double high) {
  if (low == high) return low;
  if (low <= 0 && high >= 0) return 0;
  const double middle = low / 2 + high / 2;
  const double places = std::ceil(-std::log10(high - low));
  for (const double tried : {places - 1, places}) {
    const double scale = std::pow(10, std::abs(tried));
    const double rounded =
        tried >= 0 ? std::round(middle * scale) / scale : std::round(middle / scale) * scale;
    if (low <= rounded && rounded <= high) return rounded;
  }
  return std::clamp(middle, low, high);
}

PackedValues values_within(const PackedValues& lower, const PackedValues& upper,
                           const Rational& tolerance) {
  constexpr std::size_t work_per_number = 32;
  const Slices slices(lower.size(), work_per_number * lower.size());
  if (lower.doubles() != nullptr && upper.doubles() != nullptr) {
    std::vector<double> values(lower.size());
    slices.for_each([&](Slice slice) {
      for (const State s : slice.each())
        values[s] = short_between((*lower.doubles())[s], (*upper.doubles())[s]);
    });
    return PackedValues::of_doubles(std::move(values));
  }
  std::vector<Extended> values = lower.unpacked();
  const std::vector<Extended>& high = upper.unpacked();
  slices.for_each([&](Slice slice) {
    for (const State s : slice.each()) {
      if (values[s].is_finite()) values[s] = (values[s].finite() + high[s].finite()) / 2;
    }
  });
  round_within(values, tolerance);
  return values;
}

}  // namespace

Solution solution_within(Intervals intervals, Policy policy, const Question& question) {
  const Rational& tolerance = *question.tolerance;
  PackedValues values = values_within(intervals.lower, intervals.upper, tolerance);
  const Extended error = std::max(largest_distance(values, intervals.lower),
                                  largest_distance(values, intervals.upper));
  const Extended width = largest_distance(intervals.lower, intervals.upper);
  return {.values = std::move(values),
          .policy = std::move(policy),
          .criterion = question.criterion,
          .accuracy = Accuracy::bounded,
          .error_bound = short_bound(error.finite(), tolerance),
          .policy_loss_bound = short_bound(width.finite(), tolerance),
          .intervals = std::move(intervals)};
}

bool meets_tolerance(const Solution& solution, const Question& question) {
  if (std::max(solution.error_bound, solution.policy_loss_bound) <= *question.tolerance)
    return true;
  if (!question.relative) return false;
  const std::vector<double> lower = solution.intervals->lower.nearest_doubles();
  const std::vector<double> upper = solution.intervals->upper.nearest_doubles();
  const double share = nearest<double>(*question.tolerance) - 0x1p-50;  // Less their rounding.
  return std::ranges::equal(lower, upper, [&](double low, double high) {
    return share > 0 && (low == high || high - low <= share / 2 * std::max(1.0, std::abs(low)));
  });
}

}  // namespace exactmdp::bounded
