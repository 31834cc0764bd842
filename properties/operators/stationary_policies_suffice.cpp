/** \page stationary_policies_suffice No policy of any kind beats the best stationary one

We defined \f$V^*\f$ as the best value of a stationary policy. This page shows that nothing was lost
by that. Neither a memory, nor a clock, nor a coin can earn more, because each step that is not
greedy for \f$V^*\f$ gives something away, and no step wins anything back. So the search for the
best behaviour is a search among finitely many tables, each with one action for each state.

## Statement

Let \f$\sigma\f$ be any policy, which may draw its actions at random and in the light of the whole
history. Its expected discounted total reward \f$V^\sigma\f$ is at most \f$V^*\f$ in every state.
One deterministic stationary policy attains \f$V^*\f$ in all states at once.

## Proof

Fix a first state \f$s\f$. By \uses{markov_policies_suffice} we may take \f$\sigma\f$ to be a
sequence \f$\pi_0, \pi_1, \dots\f$ of stationary policies, one for each step.

Play \f$k\f$ steps, and then receive a last payment \f$W(s_k)\f$ for the state that they reach,
where \f$W\f$ is any vector. Write \f$J_k[W]\f$ for the expected discounted total, with one entry
for each first state. Splitting off the first step \f$k\f$ times, as in \uses{bellman_equation},
shows that
\f[ J_k[W] = T_{\pi_0} T_{\pi_1} \cdots T_{\pi_{k-1}} W. \f]
Take \f$W = V^*\f$. No mean of Q-values exceeds the largest, so every \f$\pi\f$ has
\f$T_\pi V^* \le TV^*\f$, and that is \f$V^*\f$ by \uses{banach_fixed_point}. In particular
\f$T_{\pi_{k-1}} V^* \le V^*\f$. Apply the other \f$k - 1\f$ operators to both sides, which keeps
the order by \uses{monotonicity}. That gives \f$J_k[V^*] \le J_{k-1}[V^*]\f$, and in the same way
\f[ J_k[V^*] \le J_{k-1}[V^*] \le \dots \le J_0[V^*] = V^*. \f]
The last payment is discounted by \f$\gamma^k\f$, so leaving it out changes the total by at most
\f$\gamma^k \norm{V^*}\f$. Hence the reward of the first \f$k\f$ steps alone is
\f[ J_k[0] \le J_k[V^*] + \gamma^k \norm{V^*} \le V^* + \gamma^k \norm{V^*}. \f]
As \f$k\f$ grows, the entry of the left side at \f$s\f$ tends to \f$V^\sigma(s)\f$, and the last
term tends to 0. So \f$V^\sigma(s) \le V^*(s)\f$.

A policy that is greedy for \f$V^*\f$ attains it, by \uses{optimal_iff_greedy}. ∎

## What is checked

The formula for \f$J_k\f$ and each inequality are checked on \checks{policy_operator}, for a sampled
policy that looks at the whole history for 3 steps. Its totals come from listing the histories. A
test cannot take the limit, so the policy goes on with a stationary one, which makes its value
known. LOOP attains the bound on the value. The bound on \f$J_k[0]\f$ is attained by `-1>0`, where
stopping early saves a cost.

## Why each hypothesis is needed

The stationary policy must be able to see the state. The false twin replaces \f$V^*\f$ by the best
value of a deterministic stationary policy that is blind: it always takes the first action, or
always the second, and so on. In `1>1, 0>0; 0>1, 1>0` such a policy earns a total of at most 1. A
policy that is just as blind, but has a clock, can take the two actions in turn. From state 0 it
earns 1 at every step.

With a last step, too, the clock matters: see \ref finite_horizon.

## Source

Blackwell \cite blackwell1965 proves this for far more general models. See also \cite puterman1994,
chapter 6.
*/
#include "properties/operators/histories.hpp"

namespace exactmdp::book::stationary_policies_suffice {

using Vector = std::vector<Rational>;

/// The best value from a state among the policies that take the i-th action, or else the last one,
/// in all states.
Rational best_blind_value(Given<Rational>& given, State first) {
  const Model& model = given.model();
  Vector values;
  for (Policy blind = first_choices(model), before; blind != before;) {
    values.push_back(given.value_of(blind)[first]);
    before = blind;
    for (const State s : model.states()) blind[s] = min(blind[s] + 1, model.choices(s).back());
  }
  return largest(values);
}

void chain(Given<Rational>& given, Proof<Rational>& proof) {
  constexpr unsigned steps = 3;
  const Model& model = given.model();
  const Vector optimum = given.optimal_values();
  const State first = given.pick(model.visible_state_count());
  Histories histories{{.state = first}};
  std::vector<StochasticPolicy<Rational>> markov;

  for (unsigned k = 1; k <= steps; ++k) {
    const Rational one_step_less = expected_total(histories, optimum);
    histories = one_step_anyhow(given, model, histories);
    markov.push_back(in_proportion_to(model, last_choice_chances(model, histories)));
    Vector composed = optimum;
    for (unsigned i = k; i-- > 0;) composed = policy_operator(model, markov[i], composed);
    proof.from(expected_total(histories, optimum))
        .equals(composed[first], "a Markov policy earns the same")
        .at_most(one_step_less, "T_π V* <= V*, and monotonicity");

    const Rational last_payment = power(model.discount(), k) * sup_norm(optimum);
    proof.from(expected_total(histories, 0 * optimum))
        .at_most(composed[first] + last_payment, "the last payment is discounted")
        .at_most(optimum[first] + last_payment, "remove the operators")
        .tight("J_k[0] <= V* + γ^k |V*|", {last_payment});
  }
  const Vector rest = given.value_of(given.stochastic_policy("the policy of the later steps"));
  proof.from(expected_total(histories, rest))
      .at_most(expected_total(histories, optimum), "the later steps earn at most V*")
      .at_most(proof.unless_twin(optimum[first], best_blind_value(given, first)), "J_k[V*] <= V*")
      .tight("V^σ <= V*");
}

Example costly_loop(const Rational& discount) {
  return {.model = model_from("-1>0", discount)};
}

TEST(stationary_policies_suffice, holds_exactly) {
  check_exactly(chain, maximising_models());
}

TEST(stationary_policies_suffice, is_tight) {
  check_witness(chain, {loop_from_0, costly_loop}, {.every_time = true});
}

TEST(stationary_policies_suffice, rejects_its_twin) {
  check_false_twin(
      chain, "stationary policies that cannot see the state",
      {.model = model_from("1>1, 0>0; 0>1, 1>0", fraction(1, 2)), .picks = {0, 0, 0, 1, 1, 0, 0}},
      {.family = maximising_models()});
}

}  // namespace exactmdp::book::stationary_policies_suffice
