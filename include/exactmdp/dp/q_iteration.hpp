/// \file
/// The Bellman operators on tables, which hold one number for each choice, and their iteration.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "exactmdp/dp/iteration_driver.hpp"

namespace exactmdp {

/// \f$\max_a Q(s,a)\f$ in each state, or the minimum if the model minimises.
template <Mdp M>
Values<M> best_of_table(const M& model, const std::vector<ScalarOf<M>>& q) {
  const auto entry = [&](Choice choice) { return q[choice]; };
  return for_each_state(model, [&](State state) { return best_over_choices(model, state, entry); });
}

/// \f$\sum_a \pi(a \mid s)\,Q(s,a)\f$ in each state.
template <Mdp M>
Values<M> mean_of_table(const M& model, const auto& policy, const std::vector<ScalarOf<M>>& q) {
  const auto entry = [&](Choice choice) { return q[choice]; };
  return for_each_state(model,
                        [&](State state) { return mean_over_policy(model, policy, state, entry); });
}

/// \f$FQ = r + \gamma P \max_a Q\f$.
template <Mdp M>
std::vector<ScalarOf<M>> optimal_q_operator(const M& model, const std::vector<ScalarOf<M>>& q) {
  return q_values(model, best_of_table(model, q));
}

/// \f$F_\pi Q = r + \gamma P \sum_a \pi Q\f$.
template <Mdp M>
std::vector<ScalarOf<M>> policy_q_operator(const M& model, const auto& policy,
                                           const std::vector<ScalarOf<M>>& q) {
  return q_values(model, mean_of_table(model, policy, q));
}

/// The outcome of q_iteration().
template <class Scalar>
struct QIterationResult {
  RunResult<Scalar> run;  ///< Its values are the best entries of `q`.
  std::vector<Scalar> q;  ///< The last table, by choice. Empty if no iteration ran.
  /// \f$\|Q - Q^*\|\f$ is at most this, if there is a bound. The tolerance does not apply to it.
  std::optional<Rational> q_error_bound;
};

/// Repeats \f$Q \leftarrow FQ\f$. RunOptions::start and the observer's values are
/// \f$\max_a Q\f$, which is all that \f$F\f$ reads of a table.
template <NumericMdp M>
QIterationResult<ScalarOf<M>> q_iteration(const M& model,
                                          const RunOptions<ScalarOf<M>>& options = {}) {
  std::vector<ScalarOf<M>> q;
  RunResult<ScalarOf<M>> run = IterationDriver(model, options).repeat([&](const Values<M>& best) {
    q = q_values(model, best);
    return best_of_table(model, q);
  });
  std::optional<Rational> bound;
  if (run.guarantee && !q.empty() && std::ranges::all_of(q, is_finite<ScalarOf<M>>)) {
    // |Q - Q*| <= |Q - Q_V| + γ |V - V*|, in exact arithmetic.
    const Model& exact = model.exact();
    bound = sup_distance(exact_values(q), q_values(exact, exact_values(run.values))) +
            exact.discount() * run.guarantee->error_bound;
  }
  return {.run = std::move(run), .q = std::move(q), .q_error_bound = std::move(bound)};
}

}  // namespace exactmdp
