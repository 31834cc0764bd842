/// \file
/// Answers within a tolerance, for models whose exact values would be too long. See \ref bounds.
#pragma once

#include "exactmdp/oracle/solve.hpp"

namespace exactmdp {

/// The expected total reward in decimals, with bounds within a positive tolerance. The loss bound
/// is 0 where the policy is proved optimal. The result does not depend on the number of threads,
/// which `OMP_NUM_THREADS` sets.
inline Solution solve_bounded(const Model& model, const Rational& tolerance,
                              const OracleOptions& options = {}) {
  return solve(model, Question{.tolerance = tolerance}, options);
}

}  // namespace exactmdp
