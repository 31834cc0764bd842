/// \file
/// Answers for every finite model, at every discount from 0 to 1.
///
/// Each function throws InputError if the question or the policy does not fit the model, and
/// LimitError past OracleOptions::memory_limit.
#pragma once

#include <vector>

#include "exactmdp/oracle/options.hpp"
#include "exactmdp/question/question.hpp"
#include "exactmdp/question/solution.hpp"

namespace exactmdp {

/// The optimal values and a policy that attains them, accepted by verify().
/// At discount 1 a value is the limit of the discounted value as the discount rises to 1.
Solution solve(const Model& model, const Question& question, const OracleOptions& options = {});

/// The exact solution for the expected total reward.
inline Solution solve(const Model& model, const OracleOptions& options = {}) {
  return solve(model, Question{}, options);
}

/// The values of a policy for each step of the horizon, or of one policy for all steps.
/// The solution has no policy, and its bounds are on the distance to these values.
Solution evaluate(const Model& model, const Question& question, const PolicySequence& policies,
                  const OracleOptions& options = {});

/// The same for one policy.
inline Solution evaluate(const Model& model, const Question& question, const StepPolicy& policy,
                         const OracleOptions& options = {}) {
  return evaluate(model, question, PolicySequence{policy}, options);
}

/// A policy's exact expected total reward in each state, the hidden end included.
std::vector<Extended> evaluate(const Model& model, const Policy& policy,
                               const OracleOptions& options = {});
/// The same for a policy that draws its actions at random.
std::vector<Extended> evaluate(const Model& model, const StochasticPolicy<Rational>& policy,
                               const OracleOptions& options = {});

}  // namespace exactmdp
