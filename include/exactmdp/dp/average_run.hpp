/// \file
/// What the algorithms for the average reward return, and how it is proved. See \ref average_reward.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "exactmdp/dp/run.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/question/solution.hpp"

namespace exactmdp {

/// The outcome of a run for the average reward.
template <class Scalar>
struct AverageRun {
  RunResult<Scalar> run;                ///< Its values are gains, and its guarantee is about gains.
  std::vector<Scalar> relative_values;  ///< The vector h from which the guarantee follows.
  std::optional<Solution> exact;        ///< Set if verify() accepted the result as exact.
};

/// What Odoni's bounds from the relative values prove of these gains and this policy.
Guarantee gain_guarantee(const Model& model, const std::vector<Rational>& gains,
                         const std::vector<Rational>& relative_values, const Policy& policy);

/// The exact solution with this policy and these terms, if verify() accepts it.
std::optional<Solution> exact_average_solution(const Model& model, const Policy& policy,
                                               const LaurentTerms& terms);

/// A run with its guarantee. It has converged if that is within the tolerance, unless it stopped at
/// the cap. Otherwise it keeps its reason to stop. Numbers that overflowed have no guarantee.
template <class Scalar>
AverageRun<Scalar> with_gain_guarantee(const Model& model, RunResult<Scalar> run,
                                       std::vector<Scalar> h, const Rational& tolerance) {
  if (!std::ranges::all_of(run.values, is_finite<Scalar>) ||
      !std::ranges::all_of(h, is_finite<Scalar>)) {
    run.stop = Stop::precision_exhausted;
    return {.run = std::move(run), .relative_values = std::move(h)};
  }
  const Guarantee proved =
      gain_guarantee(model, exact_values(run.values), exact_values(h), run.policy);
  run.guarantee = proved;
  if (run.stop != Stop::iteration_cap &&
      max(proved.error_bound, proved.policy_loss_bound) <= tolerance) {
    run.stop = Stop::converged;
  }
  return {.run = std::move(run), .relative_values = std::move(h)};
}

}  // namespace exactmdp
