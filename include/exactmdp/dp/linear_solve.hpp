/// \file
/// A policy's value as the solution of its linear equations.
#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "exactmdp/dp/bellman.hpp"
#include "exactmdp/model/rounded_model.hpp"

namespace exactmdp {

/// A square matrix as its rows, each a map from column to entry.
template <class Scalar>
using SparseMatrix = std::vector<std::map<State, Scalar>>;

/// The x with \f$x = b + Ax\f$, by Gaussian elimination.
/// \f$A \ge 0\f$ must have \f$A^k \to 0\f$. Then every pivot is positive, so no rows are swapped.
/// `a[i]` gives the columns and entries of a row, as a SparseMatrix does.
template <class Scalar, class Matrix = SparseMatrix<Scalar>>
std::vector<Scalar> solve_fixed_point(const Matrix& a, std::vector<Scalar> b) {
  const auto size = static_cast<State>(b.size());
  // Each equation in turn is rewritten to mention later unknowns only.
  std::vector<std::vector<std::pair<State, Scalar>>> later(size);
  std::vector<Scalar> row(size, Scalar(0));  // The equation at hand, spread out.
  std::set<State> columns;                   // Where it is not 0.
  const auto add = [&](State j, const Scalar& weight) {
    if (row[j] == 0) columns.insert(j);
    row[j] += weight;
  };

  for (State i = 0; i < size; ++i) {
    for (const auto& [j, weight] : a[i]) add(j, weight);
    Scalar pivot(1);
    while (!columns.empty()) {
      const State k = columns.extract(columns.begin()).value();
      const Scalar factor = std::exchange(row[k], Scalar(0));
      if (k < i) {
        b[i] += factor * b[k];
        for (const auto& [j, weight] : later[k]) add(j, factor * weight);
      } else if (k == i) {
        pivot -= factor;
      } else {
        later[i].emplace_back(k, factor / pivot);
      }
    }
    b[i] /= pivot;
  }
  for (State i = size; i-- > 0;) {
    for (const auto& [j, weight] : later[i]) b[i] += weight * b[j];
  }
  return b;
}

/// \f$\gamma P_\pi\f$. At discount 1 the rows of terminal states are left empty.
template <NumericMdp M, class AnyPolicy>
SparseMatrix<ScalarOf<M>> discounted_transitions(const M& model, const AnyPolicy& policy) {
  if constexpr (std::same_as<AnyPolicy, Policy>) {
    return discounted_transitions(model, as_stochastic(model, policy));
  } else {
    SparseMatrix<ScalarOf<M>> matrix(model.state_count());
    for (const State state : model.states()) {
      if (model.discount() == 1 && model.exact().is_terminal(state)) continue;
      for (const Choice choice : model.choices(state)) {
        if (policy.probability[choice] == 0) continue;
        const ScalarOf<M> weight = model.discount() * policy.probability[choice];
        for (const auto& [next, probability] : model.transitions(choice)) {
          matrix[state][next] += weight * probability;
        }
      }
    }
    return matrix;
  }
}

/// \f$(I - \gamma P_\pi)^{-1} x\f$: the expected discounted sum of x along the policy's paths.
/// At discount 1 the policy must be proper.
template <NumericMdp M>
Values<M> discounted_sum(const M& model, const auto& policy, Values<M> x) {
  return solve_fixed_point(discounted_transitions(model, policy), std::move(x));
}

/// \f$V^\pi = (I - \gamma P_\pi)^{-1} r_\pi\f$. At discount 1 the policy must be proper.
template <NumericMdp M>
Values<M> policy_value(const M& model, const auto& policy) {
  const auto reward = [&](Choice choice) { return model.reward(choice); };
  const auto mean_reward = [&](State state) {
    return mean_over_policy(model, policy, state, reward);
  };
  return discounted_sum(model, policy, for_each_state(model, mean_reward));
}

}  // namespace exactmdp
