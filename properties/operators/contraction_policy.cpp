/** \page contraction_policy A policy's operator is a contraction

Take two guesses \f$U\f$ and \f$V\f$ at the value of a policy, and improve each by looking one step
ahead. Both then count the same reward for that step. They disagree only about what comes after it,
and that part is averaged over the next state and discounted. Averaging cannot enlarge a
disagreement, and discounting shrinks it. So a sweep forgets a fixed share of whatever was wrong
with the guess, which is why repeated sweeps can evaluate a policy from any start.

## Statement

For every stationary policy \f$\pi\f$, deterministic or not, and all vectors \f$U\f$ and \f$V\f$,
\f[ \norm{T_\pi U - T_\pi V} \le \gamma \norm{U - V}. \f]
An operator that obeys such an inequality with \f$\gamma < 1\f$ is called a *contraction*, and
\f$\gamma\f$ is its *modulus*.

## Proof

Let \f$r_\pi(s)\f$ be the expected reward of one step from \f$s\f$ under \f$\pi\f$, and let
\f$P_\pi(t \mid s)\f$ be the probability that this step leads to \f$t\f$. The policy backup is
\f[ (T_\pi V)(s) = r_\pi(s) + \gamma \sum_t P_\pi(t \mid s)\,V(t), \f]
or \f$T_\pi V = r_\pi + \gamma P_\pi V\f$ for short. Each row of the matrix \f$P_\pi\f$ is a
probability distribution, and so sums to 1. Fix a state \f$s\f$. Then
\f{align*}{
|(T_\pi U)(s) - (T_\pi V)(s)|
  &= \gamma\,\Bigl|\sum_t P_\pi(t \mid s)\,(U(t) - V(t))\Bigr| && \text{the rewards cancel} \\
  &\le \gamma \sum_t P_\pi(t \mid s)\,|U(t) - V(t)| && \text{the triangle inequality} \\
  &\le \gamma \norm{U - V} && \text{rows sum to 1.}
\f}
The second line uses that no probability is negative. In the third, each \f$|U(t) - V(t)|\f$ is at
most \f$\norm{U - V}\f$, and so is their weighted mean. The result holds for every \f$s\f$, and so
for the state in which the left side is largest. ∎

## What is checked

Each line is checked in each state, for \checks{policy_operator} and so \checks{policy_backup},
under a deterministic and a stochastic policy. The witness is LOOP with \f$U = 1\f$ and \f$V = 0\f$,
where \f$T_\pi U = 1 + \gamma\f$ and \f$T_\pi V = 1\f$.

## Why each hypothesis is needed

The inequality holds at any discount, and is a contraction only for \f$\gamma < 1\f$. It speaks of
the largest difference, and the difference in one state can grow. The false twin claims the factor
\f$\gamma\f$ for each state on its own. In `0>1; 0>1` the vectors \f$U = (0, 1)\f$ and
\f$V = (0, 0)\f$ agree in state 0, but after a sweep they differ there by \f$\gamma\f$. Nor will
every norm do: \ref closer_everywhere "the Euclidean distance can grow".

## Source

See \cite puterman1994, section 6.2.

## Notes on the tests

In high precision a term is two backups, or one backup of a vector of size \f$2M\f$, and at most
four more operations. It errs by at most \f$3\delta\f$, so the \ref rounding "slack" is \f$6\delta\f$.
*/
#include "exactmdp/book/book.hpp"
#include "exactmdp/symbolic/checks.hpp"

namespace exactmdp::book::contraction_policy {

constexpr auto chain = []<class S>(Given<S>& given, Proof<S>& proof) {
  const auto& model = given.model();
  const S discount = model.discount();
  const auto u = given.values("U");
  const auto v = given.values("V");
  const auto bound = proof.unless_twin(Term<S>(discount * sup_distance(u, v)),
                                       Term<S>(discount * absolute(u - v)));

  const auto prove_for = [&](const auto& policy) {
    proof.from(absolute(policy_operator(model, policy, u) - policy_operator(model, policy, v)))
        .equals(discount * absolute(next_step_mean(model, policy, u - v)), "the rewards cancel")
        .at_most(discount * next_step_mean(model, policy, absolute(u - v)), "triangle inequality")
        .at_most(bound, "the discounted mean is within the bound")
        .tight("|T_π U - T_π V| <= γ |U - V|");
  };
  prove_for(given.policy("deterministic π"));
  prove_for(given.stochastic_policy("stochastic π"));
};

Example witness(const Rational& discount) {
  return {.model = loop_model(discount), .values = {{1}, {0}}};
}

TEST(contraction_policy, holds_exactly) {
  check_exactly(chain);
}

TEST(contraction_policy, holds_on_larger_models) {
  check_on_larger_models(chain);
}

TEST(contraction_policy, holds_in_high_precision) {
  check_with_rounding(chain, {.factor = 6});
}

TEST(contraction_policy, is_tight) {
  check_witness(chain, {witness}, {.every_time = true});
}

TEST(contraction_policy, rejects_its_twin) {
  check_false_twin(chain, "each state's own difference in place of the largest",
                   {.model = model_from("0>1; 0>1", fraction(1, 2)), .values = {{0, 1}, {0, 0}}},
                   {});
}

TEST(contraction_policy, is_proved_by_z3) {
  check_z3_proves(chain, {.shapes = {{3, 2}, {4, 3}}});
}

}  // namespace exactmdp::book::contraction_policy
