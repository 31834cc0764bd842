/// \file
/// Howard's policy iteration, and its modified form with a few sweeps for each evaluation.
#pragma once

#include <set>
#include <utility>

#include "exactmdp/dp/iteration_driver.hpp"
#include "exactmdp/dp/linear_solve.hpp"
#include "exactmdp/graph/termination.hpp"

namespace exactmdp {

/// Evaluates by a linear solve and improves by Howard's rule, until a policy comes again.
/// In exact arithmetic only an optimal one does, even under ties; on floats this also ends a cycle
/// that rounding causes. An iteration is one evaluation, and RunOptions::start is not used.
///
/// Without a first `policy` it takes the first actions or, at discount 1, a proper policy.
template <NumericMdp M>
RunResult<ScalarOf<M>> policy_iteration(const M& model, const RunOptions<ScalarOf<M>>& options = {},
                                        Policy policy = {}) {
  const bool undiscounted = model.exact().discount() == 1;
  if (policy.empty() && undiscounted) policy = proper_policy(model.exact()).value_or(Policy{});
  if (policy.empty()) policy = first_choices(model);
  require_fits(model.exact(), policy);

  IterationDriver driver(model, options);
  Values<M> v(model.state_count(), ScalarOf<M>(0));
  for (std::set<Policy> seen; driver.may_continue();) {
    if (const auto trapped = undiscounted ? trapped_state(model.exact(), policy) : std::nullopt) {
      return {.policy = policy,
              .stop = Stop::improper_policy,
              .iterations = driver.iterations(),
              .trapped = trapped};
    }
    v = policy_value(model, policy);
    driver.count(v, &policy);
    seen.insert(policy);
    Policy improved = improve_policy(model, policy, v);
    if (seen.contains(improved)) return driver.finish(v, std::move(policy));
    policy = std::move(improved);
  }
  return driver.give_up(v, std::move(policy));
}

/// \f$T_\pi^m V\f$ with \f$\pi\f$ greedy for V.
template <Mdp M>
Values<M> modified_policy_step(const M& model, Values<M> v, unsigned sweeps) {
  const Policy policy = greedy_policy(model, v);
  for (unsigned sweep = 0; sweep < sweeps; ++sweep) v = policy_operator(model, policy, v);
  return v;
}

/// Repeats modified_policy_step(). With one sweep it is value iteration.
template <NumericMdp M>
RunResult<ScalarOf<M>> modified_policy_iteration(const M& model, unsigned sweeps,
                                                 const RunOptions<ScalarOf<M>>& options = {}) {
  if (sweeps == 0) throw InputError("modified policy iteration needs at least one sweep");
  return IterationDriver(model, options).repeat([&](const Values<M>& v) {
    return modified_policy_step(model, v, sweeps);
  });
}

}  // namespace exactmdp
