/// \file
/// Howard's policy iteration for the average reward, on any model. See \ref average_reward.
#pragma once

#include <concepts>
#include <set>
#include <utility>

#include "exactmdp/dp/average_run.hpp"
#include "exactmdp/dp/gain_evaluation.hpp"
#include "exactmdp/dp/greedy.hpp"

namespace exactmdp {

/// The relative difference that counts as a tie: 0 in rationals, and about 1000 roundings in floats.
/// Without it, rounding in the test on the gain would hide the test on the bias.
template <class Scalar>
Scalar tie_width() {
  if constexpr (std::same_as<Scalar, Rational>) {
    return Scalar(0);
  } else {
    Scalar unit(1);
    while (Scalar(1) + unit > Scalar(1)) unit /= Scalar(2);
    return unit * Scalar(1024);
  }
}

/// Switches to an action that is better in \f$Pg\f$ or, at a tie, in \f$r + Ph\f$ or, at a tie in
/// both, in \f$Pw\f$. The first two tests are Howard's, and the third makes the bias optimal too.
template <Mdp M>
Policy improve_average_policy(const M& model, Policy policy, const GainTerms<ScalarOf<M>>& terms) {
  using Scalar = ScalarOf<M>;
  const Scalar width = tie_width<Scalar>();
  const Scalar tie = width * (sup_norm(terms.gain) + sup_norm(terms.bias));
  const Scalar last_tie = tie + width * sup_norm(terms.next_term);
  const auto beats = [&](Choice a, Choice b) {
    const auto lead_in = [&](const Values<M>& x) -> Scalar {
      return expected_value(model, a, x) - expected_value(model, b, x);
    };
    Scalar lead = lead_in(terms.gain);
    if (abs(lead) <= tie) lead = model.reward(a) - model.reward(b) + lead_in(terms.bias);
    if (abs(lead) <= tie) {
      lead = lead_in(terms.next_term);
      if (abs(lead) <= last_tie) return false;
    }
    return is_better(model.objective(), lead, Scalar(0));
  };
  for (const State state : model.states()) {
    for (const Choice choice : model.choices(state)) {
      if (beats(choice, policy[state])) policy[state] = choice;
    }
  }
  return policy;
}

/// Evaluates and improves until a policy comes again. An iteration is one evaluation, and the
/// observer sees its gains. The model's discount and RunOptions::start are not used. Without a
/// first `policy` it takes the first actions.
///
/// In rationals the exact checker proves the result. Floats have only Odoni's bounds, so they end
/// with Stop::gain_not_bounded where the states' gains differ.
template <NumericMdp M>
AverageRun<ScalarOf<M>> average_policy_iteration(const M& model,
                                                 const RunOptions<ScalarOf<M>>& options = {},
                                                 Policy policy = {}) {
  using Scalar = ScalarOf<M>;
  if (policy.empty()) policy = first_choices(model);
  require_fits(model.exact(), policy);

  const Values<M> zeros(model.state_count(), Scalar(0));
  GainTerms<Scalar> terms{.gain = zeros, .bias = zeros, .next_term = zeros};
  RunResult<Scalar> run{.stop = Stop::iteration_cap};
  for (std::set<Policy> seen; run.iterations < options.max_iterations;) {
    terms = gain_terms(model, policy);
    ++run.iterations;
    if (options.observer) {
      options.observer({.index = run.iterations, .values = terms.gain, .policy = &policy});
    }
    seen.insert(policy);
    Policy improved = improve_average_policy(model, policy, terms);
    if (seen.contains(improved)) {
      run.stop = Stop::gain_not_bounded;  // Unless a checker says otherwise, below.
      break;
    }
    policy = std::move(improved);
  }
  run.values = terms.gain;
  run.policy = policy;

  if constexpr (std::same_as<Scalar, Rational>) {
    if (run.stop != Stop::iteration_cap) {
      if (auto exact = exact_average_solution(model.exact(), policy,
                                              {terms.gain, terms.bias, terms.next_term})) {
        run.guarantee = Guarantee{.error_bound = 0, .policy_loss_bound = 0};
        run.stop = Stop::converged;
        return {.run = std::move(run), .relative_values = terms.bias, .exact = std::move(exact)};
      }
    }
  }
  return with_gain_guarantee(model.exact(), std::move(run), terms.bias, options.tolerance);
}

}  // namespace exactmdp
