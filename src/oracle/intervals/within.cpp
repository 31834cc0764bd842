// From intervals to the values and the bounds that a solution states.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "exactmdp/number/scalar.hpp"
#include "exactmdp/support/detail/slices.hpp"
#include "oracle/digits.hpp"
#include "oracle/intervals/steps.hpp"

namespace exactmdp::oracle {
namespace {

PackedValues values_within(const PackedValues& lower, const PackedValues& upper,
                           const Question& question) {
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
  round_within(values, question);
  return values;
}

}  // namespace

std::optional<Solution> solution_within(Intervals intervals, Policy policy,
                                        const Question& question) {
  const Rational& tolerance = *question.tolerance;
  PackedValues values = values_within(intervals.lower, intervals.upper, question);
  const Extended error = std::max(largest_distance(values, intervals.lower),
                                  largest_distance(values, intervals.upper));
  const Extended width = largest_distance(intervals.lower, intervals.upper);
  if (!error.is_finite() || !width.is_finite()) return std::nullopt;
  return Solution{.values = std::move(values),
                  .policy = std::move(policy),
                  .certificate = std::move(intervals),
                  .criterion = question.criterion,
                  .accuracy = Accuracy::bounded,
                  .error_bound = short_bound(error.finite(), tolerance),
                  .policy_loss_bound = short_bound(width.finite(), tolerance)};
}

bool meets_tolerance(const Solution& solution, const Question& question) {
  if (question.keeps_digits) {
    const Balls balls = enclosures_of(solution);
    if (!KeptDigits(balls, question).are_kept(balls)) return false;
  }
  if (std::max(solution.error_bound, solution.policy_loss_bound) <= *question.tolerance)
    return true;
  if (!question.relative) return false;
  const std::vector<double> lower = solution.proved_by<Intervals>()->lower.nearest_doubles();
  const std::vector<double> upper = solution.proved_by<Intervals>()->upper.nearest_doubles();
  const double share = nearest<double>(*question.tolerance) - 0x1p-50;  // Less their rounding.
  return std::ranges::equal(lower, upper, [&](double low, double high) {
    return share > 0 && (low == high || high - low <= share / 2 * std::max(1.0, std::abs(low)));
  });
}

}  // namespace exactmdp::oracle
