#include "exactmdp/oracle/solve.hpp"

#include <stdexcept>
#include <utility>

#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/errors.hpp"
#include "oracle/bounded/solve.hpp"
#include "oracle/exact_iteration.hpp"
#include "oracle/guess.hpp"
#include "oracle/target_reduction.hpp"

namespace exactmdp {
namespace {

Solution solve_total(const Model& model, oracle::WorkMonitor& monitor) {
  oracle::BlockFinder graph(model);
  const Components components = graph.components();
  Policy guess = oracle::guess_policy(model, graph, components, monitor);
  return oracle::iterate_exactly(model, std::move(guess), graph, components, monitor);
}

Solution solve_target(const Model& model, const Target& target, oracle::WorkMonitor& monitor) {
  const TargetEquations equations(model, target);
  const TargetReduction reduction(equations);
  return reduction.lift(solve_total(reduction.model(), monitor));
}

Solution solve_exactly(const Model& model, const Question& question, oracle::WorkMonitor& monitor) {
  Solution solution = question.target ? solve_target(model, *question.target, monitor)
                                      : solve_total(model, monitor);
  monitor.report("checking the certificate");
  if (const auto rejection = verify(model, question, solution).rejection) {
    throw std::logic_error("the solver's answer failed its check: " + describe(model, *rejection));
  }
  return solution;
}

}  // namespace

Solution solve(const Model& model, const Question& question, const OracleOptions& options) {
  require_fits(model, question);
  oracle::WorkMonitor monitor(options);
  if (!question.tolerance) return solve_exactly(model, question, monitor);
  if (!question.target) {
    auto solution = bounded::solve_in_doubles(model, *question.tolerance, monitor);
    if (solution) return *std::move(solution);
  }
  try {
    return rounded(solve_exactly(model, question, monitor), *question.tolerance);
  } catch (const LimitError&) {
    // The exact path's own message would recommend a tolerance.
    throw LimitError(
        "floating point cannot bound this model's values to the tolerance, and its exact values "
        "are too long for the memory limit; raise the limit");
  }
}

Solution evaluate(const Model& model, const Question& question,
                  const StochasticPolicy<Rational>& policy, const OracleOptions& options) {
  require_fits(model, question);  // The chain's mean rewards could hide a negative one.
  Solution solution = solve(induced_chain(model, policy), question, options);
  solution.policy.clear();
  solution.greedy.clear();
  return solution;
}

std::vector<Extended> evaluate(const Model& model, const Policy& policy,
                               const OracleOptions& options) {
  return solve(induced_chain(model, policy), options).values.unpacked();
}

std::vector<Extended> evaluate(const Model& model, const StochasticPolicy<Rational>& policy,
                               const OracleOptions& options) {
  return evaluate(model, Question{}, policy, options).values.unpacked();
}

}  // namespace exactmdp
