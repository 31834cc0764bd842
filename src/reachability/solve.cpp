#include "exactmdp/reachability/solve.hpp"

#include <stdexcept>

#include "exactmdp/oracle/solve.hpp"
#include "exactmdp/reachability/verify.hpp"
#include "reachability/reduction.hpp"

namespace exactmdp {

Solution solve(const Model& model, const Target& target, const OracleOptions& options) {
  const Question question(model, target);
  const Reduction reduction(question);
  Solution solution = reduction.lift(solve(reduction.model(), options));
  if (const auto rejection = verify(model, target, solution).rejection) {
    throw std::logic_error("the checker rejects the answer about the target: " +
                           describe(model, *rejection));
  }
  return solution;
}

std::vector<Extended> evaluate(const Model& model, const Target& target,
                               const StochasticPolicy<Rational>& policy,
                               const OracleOptions& options) {
  // The chain's mean rewards could hide a negative one, so check the model itself.
  const Question checked(model, target);
  return solve(induced_chain(checked.model, policy), target, options).values;
}

}  // namespace exactmdp
