/// \file
/// Policies.
#pragma once

#include <variant>
#include <vector>

#include "exactmdp/model/mdp.hpp"
#include "exactmdp/model/model.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp {

/// A deterministic policy: for each state, one of its choices.
using Policy = std::vector<Choice>;

/// A policy that draws its action at random.
template <class Scalar>
struct StochasticPolicy {
  std::vector<Scalar> probability;  ///< By choice. Those of one state sum to 1.

  bool operator==(const StochasticPolicy&) const = default;
};

/// The policy of one step. Doubles mean their shortest decimals, and are repaired as the rows of a
/// model of float32 are.
using StepPolicy = std::variant<Policy, StochasticPolicy<Rational>, StochasticPolicy<double>>;

/// A policy for each step, in the order of play. A single one is played at every step.
using PolicySequence = std::vector<StepPolicy>;

/// The policy that takes each state's first action.
template <Mdp M>
Policy first_choices(const M& model) {
  Policy policy;
  for (const State state : model.states()) policy.push_back(model.choices(state).front());
  return policy;
}

/// A deterministic policy as a stochastic one.
template <Mdp M>
StochasticPolicy<ScalarOf<M>> as_stochastic(const M& model, const Policy& policy) {
  StochasticPolicy<ScalarOf<M>> result{Values<M>(model.choice_count(), ScalarOf<M>(0))};
  for (const Choice choice : policy) result.probability[choice] = ScalarOf<M>(1);
  return result;
}

/// Any kind of policy as an exact stochastic one.
StochasticPolicy<Rational> as_stochastic_step(const Model& model, const StepPolicy& policy);

/// Whether a policy may take a choice of this state.
bool may_take(const StepPolicy& policy, State state, Choice choice);

/// The first choice of each state that a policy may take. The policy must fit the model.
Policy first_taken(const Model& model, const StepPolicy& policy);

/// A policy with each probability rounded once.
template <class Scalar>
StochasticPolicy<Scalar> rounded(const StochasticPolicy<Rational>& policy) {
  StochasticPolicy<Scalar> result;
  for (const Rational& p : policy.probability) result.probability.push_back(nearest<Scalar>(p));
  return result;
}

/// The policy that takes all actions of a state equally often.
StochasticPolicy<Rational> uniform_policy(const Model& model);

/// Throws InputError unless the policy gives each state of the model one of its own choices.
void require_fits(const Model& model, const Policy& policy);

/// Throws InputError unless the policy gives each state a distribution over its choices.
void require_fits(const Model& model, const StochasticPolicy<Rational>& policy);

/// The same for any kind of policy.
void require_fits(const Model& model, const StepPolicy& policy);

/// The Markov chain that a policy makes of a model: the same states, each with one action that has
/// the policy's mean reward and mean row. Its only value is the policy's value.
/// Throws InputError if the policy does not fit.
Model induced_chain(const Model& model, const StepPolicy& policy);

}  // namespace exactmdp
