/// \file
/// Questions about a target, reduced to the oracle's.
///
/// Each function throws InputError if the target does not fit the model, or if the question is
/// about a reward that is negative somewhere outside the target.
#pragma once

#include <vector>

#include "exactmdp/certificate/solution.hpp"
#include "exactmdp/oracle/options.hpp"
#include "exactmdp/reachability/target.hpp"

namespace exactmdp {

/// The optimal values and a policy that attains them, the infinite ones too, accepted by verify().
/// In the target every action is greedy.
Solution solve(const Model& model, const Target& target, const OracleOptions& options = {});

/// A policy's probability of reaching the target, or its expected reward until then.
std::vector<Extended> evaluate(const Model& model, const Target& target,
                               const StochasticPolicy<Rational>& policy,
                               const OracleOptions& options = {});

}  // namespace exactmdp
