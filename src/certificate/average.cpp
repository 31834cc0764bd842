// The checker of bounds on the gain. For any vector h, every state's optimal gain lies between the
// least and the largest entry of T h - h, and a policy's gain is at least the least of T_π h - h.
#include <algorithm>

#include "certificate/checkers.hpp"
#include "exactmdp/certificate/detail/residuals.hpp"

namespace exactmdp {

GainBounds proved_gain_bounds(const Model& model, const PackedValues& relative_values,
                              const Policy& policy) {
  const Residuals residuals = exact_residuals(model.with_discount(1), relative_values, policy);
  const bool maximises = model.objective() == Objective::max;
  return {.lower = maximises ? residuals.lowest : -residuals.highest,
          .upper = maximises ? residuals.highest : -residuals.lowest,
          .policy_loss_bound = residuals.highest - residuals.lowest_taken};
}

Objection check_bounded_average(const Model& model, const Solution& solution) {
  const auto* relative = solution.proved_by<RelativeValues>();
  if (relative == nullptr || !relative->values.largest_magnitude().is_finite()) {
    return Rejection{.cause = "bounds on the gain need finite relative values, or the exact gains"};
  }
  const GainBounds proved = proved_gain_bounds(model, relative->values, solution.policy);
  for (const State state : model.visible_states()) {
    const Extended& gain = solution.values[state];
    if (std::max(gain - proved.lower, proved.upper - gain) > solution.error_bound) {
      return Rejection{state, "the relative values leave room for a gain beyond the error bound"};
    }
  }
  if (proved.policy_loss_bound <= solution.policy_loss_bound) return std::nullopt;
  return Rejection{.cause = "the relative values leave room for a larger loss than is stated"};
}

}  // namespace exactmdp
