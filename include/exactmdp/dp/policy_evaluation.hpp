/// \file
/// The value of a given policy, with a bound.
#pragma once

#include <concepts>

#include "exactmdp/dp/iteration_driver.hpp"
#include "exactmdp/dp/linear_solve.hpp"
#include "exactmdp/graph/termination.hpp"

namespace exactmdp {

/// How evaluate_policy() finds the values.
enum class Evaluation {
  linear_solve,  ///< Solves \f$V = T_\pi V\f$ by elimination.
  two_arrays,    ///< Repeats \f$V \leftarrow T_\pi V\f$.
  in_place,      ///< Repeats \f$V \leftarrow G_\pi V\f$, in the order of the states.
};

/// The values of a Policy or of a StochasticPolicy<Rational>. The guarantee's error bound is on
/// the distance to \f$V^\pi\f$. At discount 1, an improper policy is reported and not evaluated.
template <NumericMdp M, class AnyPolicy>
RunResult<ScalarOf<M>> evaluate_policy(const M& model, const AnyPolicy& exact_policy,
                                       Evaluation method,
                                       const RunOptions<ScalarOf<M>>& options = {}) {
  const Model chain = induced_chain(model.exact(), exact_policy);
  if (chain.discount() == 1) {
    if (const auto trapped = trapped_state(chain, first_choices(chain))) {
      return {.stop = Stop::improper_policy, .trapped = trapped};
    }
  }
  const auto policy = [&] {
    if constexpr (std::same_as<AnyPolicy, Policy>) {
      return exact_policy;
    } else {
      return rounded<ScalarOf<M>>(exact_policy);
    }
  }();

  IterationDriver driver(model, options, chain);
  if (method == Evaluation::linear_solve) {
    const Values<M> v = policy_value(model, policy);
    driver.count(v);
    return driver.finish(v);
  }
  return driver.repeat([&](const Values<M>& v) {
    return method == Evaluation::two_arrays
               ? policy_operator(model, policy, v)
               : policy_sweep_in_place(model, policy, v, model.states());
  });
}

}  // namespace exactmdp
