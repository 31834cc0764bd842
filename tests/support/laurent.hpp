/// \file
/// The truth at discount 1 on small models, from each policy's value as a rational function of the
/// discount. It knows nothing of recurrent classes or evaluation equations, and uses no solver.
#pragma once

#include <vector>

#include "exactmdp/model/model.hpp"
#include "exactmdp/model/policy.hpp"
#include "exactmdp/question/solution.hpp"

namespace exactmdp::test {

/// The first coefficients of \f$V^\pi_\gamma / (1+\rho) = g/\rho + h + \rho w + \dots\f$, where
/// \f$\gamma = 1/(1+\rho)\f$. The model's own discount is ignored.
LaurentTerms true_terms(const Model& model, const StochasticPolicy<Rational>& policy);
LaurentTerms true_terms(const Model& model, const Policy& policy);  ///< The same.

/// In each state, the terms of the deterministic policy that is best there for small \f$\rho\f$.
LaurentTerms true_optimal_terms(const Model& model);

/// The limit of the value as the discount rises to 1.
std::vector<Extended> limit_of(const LaurentTerms& terms);

}  // namespace exactmdp::test
