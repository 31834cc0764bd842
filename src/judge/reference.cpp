#include "judge/reference.hpp"

#include "exactmdp/oracle/bounded.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "exactmdp/reachability/solve.hpp"

namespace exactmdp {
namespace {

Truth truth_of(const BoundedSolution& bounded) {
  return {.solution = {.values = bounded.values.unpacked(), .policy = bounded.policy},
          .error_bound = bounded.error_bound,
          .policy_loss_bound = bounded.policy_loss_bound};
}

}  // namespace

Reference exact_reference(const Model& model, const Target* target, const OracleOptions& options) {
  const auto solve_exactly = [target, &options](const Model& asked) {
    return Truth{target != nullptr ? solve(asked, *target, options) : solve(asked, options)};
  };
  return {solve_exactly(model), [&model, solve_exactly](const StochasticPolicy<Rational>& policy) {
            return solve_exactly(induced_chain(model, policy));
          }};
}

std::optional<Reference> bounded_reference(const Model& model, const Rational& accuracy,
                                           const OracleOptions& options) {
  const std::optional<BoundedSolution> optimum = try_solve_bounded(model, accuracy, options);
  if (!optimum) return std::nullopt;
  return Reference{
      truth_of(*optimum), [&model, accuracy, &options](const StochasticPolicy<Rational>& policy) {
        return truth_of(solve_bounded(induced_chain(model, policy), accuracy, options));
      }};
}

std::vector<bool> ends_of(const Model& model, const Target* target) {
  std::vector<bool> ends = model.table().terminal;
  for (const State state : model.states()) {
    if (target != nullptr && target->states[state]) ends[state] = true;
  }
  return ends;
}

}  // namespace exactmdp
