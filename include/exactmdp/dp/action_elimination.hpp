/// \file
/// Value iteration that drops the actions which cannot be optimal.
#pragma once

#include <utility>
#include <vector>

#include "exactmdp/dp/iteration_driver.hpp"

namespace exactmdp {

/// For each state, some of its choices in the model's order, and at least one.
using ChoiceSets = std::vector<std::vector<Choice>>;

/// Every choice of every state.
template <Mdp M>
ChoiceSets full_choice_sets(const M& model) {
  ChoiceSets sets;
  for (const State state : model.states()) {
    const auto choices = model.choices(state);
    sets.emplace_back(choices.begin(), choices.end());
  }
  return sets;
}

/// \f$\gamma H\,\mathrm{sp}(TV - V)\f$. An action that trails the best by more is not optimal.
template <class Scalar>
Scalar elimination_margin(const Scalar& discount, const std::vector<Scalar>& change) {
  return discount * horizon(discount) * span_of(change);
}

/// \f$TV\f$ over the remaining choices. Drops those that trail by more than elimination_margin(),
/// except at discount 1, where there is no margin.
template <Mdp M>
Values<M> eliminating_sweep(const M& model, ChoiceSets& remaining, const Values<M>& v) {
  std::vector<ScalarOf<M>> q(model.choice_count());
  Values<M> swept = for_each_state(model, [&](State state) {
    for (const Choice choice : remaining[state]) q[choice] = q_value(model, choice, v);
    ScalarOf<M> best = q[remaining[state].front()];
    for (const Choice choice : remaining[state]) best = best_of(model.objective(), best, q[choice]);
    return best;
  });
  if (model.discount() == 1) return swept;
  const ScalarOf<M> margin = elimination_margin(model.discount(), difference(swept, v));
  for (const State state : model.states()) {
    std::erase_if(remaining[state],
                  [&](Choice choice) { return abs(swept[state] - q[choice]) > margin; });
  }
  return swept;
}

/// The outcome of value_iteration_with_elimination().
template <class Scalar>
struct EliminationResult {
  RunResult<Scalar> run;  ///< Its guarantee is taken on the whole model.
  /// In exact arithmetic these include every optimal choice. On floats that is only a guess.
  ChoiceSets remaining;
};

/// Repeats eliminating_sweep(), starting with every choice.
template <NumericMdp M>
EliminationResult<ScalarOf<M>> value_iteration_with_elimination(
    const M& model, const RunOptions<ScalarOf<M>>& options = {}) {
  ChoiceSets remaining = full_choice_sets(model);
  RunResult<ScalarOf<M>> run = IterationDriver(model, options).repeat([&](const Values<M>& v) {
    return eliminating_sweep(model, remaining, v);
  });
  return {.run = std::move(run), .remaining = std::move(remaining)};
}

}  // namespace exactmdp
