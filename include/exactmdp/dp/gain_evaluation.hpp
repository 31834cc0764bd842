/// \file
/// A policy's gain and bias, whatever its recurrent classes and their periods.
#pragma once

#include <utility>
#include <vector>

#include "exactmdp/dp/linear_solve.hpp"
#include "exactmdp/dp/vectors.hpp"

namespace exactmdp {

/// For each state, whether it is the one that stands for a recurrent class of the policy's chain.
std::vector<bool> reference_states(const Model& model, const Policy& policy);

/// Long-run means along a policy's chain, from its cycles through the reference states.
template <NumericMdp M>
class LongRun {
 public:
  /// The model and the policy must outlive this object. The model's discount is ignored.
  LongRun(const M& model, const Policy& policy)
      : model_(model),
        policy_(policy),
        is_reference_(reference_states(model.exact(), policy)),
        stopped_chain_(model.state_count()) {
    for (const State state : model.states()) {
      if (is_reference_[state]) continue;
      for (const auto& [next, probability] : model.transitions(policy[state])) {
        stopped_chain_[state][next] += probability;
      }
    }
    steps_ = sum_to_reference(Values<M>(model.state_count(), ScalarOf<M>(1)));
  }

  /// \f$P^* x\f$, the long-run mean of x from each state. In a recurrent class it is the expected
  /// sum over a cycle, divided by the cycle's expected length.
  [[nodiscard]] Values<M> mean(const Values<M>& x) const {
    const Values<M> sums = sum_to_reference(x);
    return sum_to_reference(for_each_state(model_, [&](State state) -> ScalarOf<M> {
      if (!is_reference_[state]) return ScalarOf<M>(0);
      return expected_value(model_, policy_[state], sums) /
             expected_value(model_, policy_[state], steps_);
    }));
  }

  /// The u with \f$u = x + Pu\f$ and \f$P^* u = 0\f$. The long-run mean of x must be 0.
  [[nodiscard]] Values<M> total(const Values<M>& x) const {
    const Values<M> u = sum_to_reference(x);
    return difference(u, mean(u));
  }

 private:
  /// The expected sum of x up to and including the first reference state.
  [[nodiscard]] Values<M> sum_to_reference(Values<M> x) const {
    return solve_fixed_point(stopped_chain_, std::move(x));
  }

  const M& model_;
  const Policy& policy_;
  std::vector<bool> is_reference_;
  SparseMatrix<ScalarOf<M>> stopped_chain_;
  Values<M> steps_;
};

/// LaurentTerms in any arithmetic.
template <class Scalar>
struct GainTerms {
  std::vector<Scalar> gain;       ///< g, the long-run mean of the reward.
  std::vector<Scalar> bias;       ///< h, with \f$g + h = r + Ph\f$ and long-run mean 0.
  std::vector<Scalar> next_term;  ///< w, with \f$h + w = Pw\f$ and long-run mean 0.
};

/// The terms of a policy, which must fit the model.
template <NumericMdp M>
GainTerms<ScalarOf<M>> gain_terms(const M& model, const Policy& policy) {
  const LongRun<M> long_run(model, policy);
  const Values<M> r = for_each_state(model, [&](State s) { return model.reward(policy[s]); });
  const Values<M> g = long_run.mean(r);
  const Values<M> h = long_run.total(difference(r, g));
  const Values<M> zeros(model.state_count(), ScalarOf<M>(0));
  return {.gain = g, .bias = h, .next_term = long_run.total(difference(zeros, h))};
}

}  // namespace exactmdp
