#include "exactmdp/oracle/solve.hpp"

#include <stdexcept>
#include <utility>

#include "exactmdp/certificate/detail/action_values.hpp"
#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/errors.hpp"
#include "oracle/bounded/solve.hpp"
#include "oracle/exact_iteration.hpp"
#include "oracle/guess.hpp"
#include "oracle/horizon.hpp"
#include "oracle/target_reduction.hpp"

namespace exactmdp {
namespace {

Solution iterate(const Model& model, Criterion criterion, oracle::WorkMonitor& monitor) {
  oracle::BlockFinder graph(model);
  const Components components = graph.components();
  Policy guess = oracle::guess_policy(model, graph, components, monitor);
  return oracle::iterate_exactly(model, std::move(guess), graph, components, monitor, criterion);
}

Solution solve_target(const Model& model, const Target& target, oracle::WorkMonitor& monitor) {
  const TargetEquations equations(model, target);
  const TargetReduction reduction(equations);
  return reduction.lift(iterate(reduction.model(), Criterion::total, monitor));
}

Solution solve_exactly(const Model& model, const Question& question, oracle::WorkMonitor& monitor) {
  Solution solution = question.target ? solve_target(model, *question.target, monitor)
                                      : iterate(model, question.criterion, monitor);
  monitor.report("checking the certificate");
  if (const auto rejection = verify(model, question, solution).rejection) {
    throw std::logic_error("the solver's answer failed its check: " + describe(model, *rejection));
  }
  return solution;
}

/// The solution to a question without a horizon, but for its Q-values. The model is as_asked().
Solution solve_endless(const Model& model, Question question, oracle::WorkMonitor& monitor) {
  // The Q-values share the values' error, and need room for their own rounding.
  if (std::exchange(question.q_values, false) && question.tolerance) *question.tolerance /= 2;
  if (!question.tolerance) return solve_exactly(model, question, monitor);
  if (question.is_discounted()) {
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

Solution with_q_values(const Model& model, const Question& question, Solution solution) {
  if (!question.q_values) return solution;
  const auto& exact = solution.exact_values;
  const std::vector<Extended>& values = exact ? *exact : solution.values.unpacked();
  oracle::set_q_values(solution, action_values(model, question, values, solution.certificate),
                       exact ? 0 : solution.error_bound, question);
  return solution;
}

}  // namespace

Solution solve(const Model& model, const Question& question, const OracleOptions& options) {
  require_fits(model, question);
  const Model asked = as_asked(model, question);
  oracle::WorkMonitor monitor(options);
  if (!question.horizon)
    return with_q_values(asked, question, solve_endless(asked, question, monitor));
  // Its steps are the checker's own, so a second pass would only repeat them.
  return oracle::solve_horizon(asked, question, nullptr, monitor);
}

Solution evaluate(const Model& model, const Question& question, const PolicySequence& policies,
                  const OracleOptions& options) {
  require_fits(model, question);
  require_fits(model, question, policies);
  const Model asked = as_asked(model, question);
  oracle::WorkMonitor monitor(options);
  if (question.horizon) return oracle::solve_horizon(asked, question, &policies, monitor);
  const Model chain = std::visit([&](const auto& policy) { return induced_chain(asked, policy); },
                                 policies.front());
  Solution solution = with_q_values(asked, question, solve_endless(chain, question, monitor));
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
