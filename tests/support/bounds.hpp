/// \file
/// What a bounded solution claims, held against the enumeration of all policies.
#pragma once

#include <algorithm>
#include <vector>

#include "exactmdp/certificate/verify.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/laurent.hpp"

namespace exactmdp::test {

/// The least bounds that are true.
struct TrueErrors {
  Extended error;
  Extended policy_loss;
};

/// For a small model at any discount.
inline TrueErrors true_errors(const Model& model, const Solution& solution) {
  const auto extended = [](const std::vector<Rational>& x) {
    return std::vector<Extended>(x.begin(), x.end());
  };
  const bool discounted = model.discount() < 1;
  const auto best =
      discounted ? extended(true_optimum(model)) : limit_of(true_optimal_terms(model));
  const auto attained = discounted ? extended(true_value(model, solution.policy))
                                   : limit_of(true_terms(model, solution.policy));
  TrueErrors errors;
  for (const State state : model.states()) {
    errors.error = std::max(errors.error, magnitude(solution.values[state] - best[state]));
    errors.policy_loss = std::max(errors.policy_loss, magnitude(attained[state] - best[state]));
  }
  return errors;
}

}  // namespace exactmdp::test
