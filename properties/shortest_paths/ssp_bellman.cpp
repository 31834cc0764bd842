/** \page ssp_bellman Bellman's equation when never ending is infinitely bad

## Statement

Let \f$\gamma = 1\f$, and consider deterministic policies. Assume that

1. some policy is proper, and
2. each improper policy \f$\pi\f$ is worth \f$-\infty\f$ somewhere: in some state the expected
   reward \f$T_\pi^k 0\f$ of its first \f$k\f$ steps has no lower bound.

Let \f$V^*\f$ be, in each state, the best value of a proper policy. Then \f$V^*\f$ is the only fixed
point of \f$T\f$, and \f$T^k V \to V^*\f$ from every \f$V\f$. Each policy that is greedy for
\f$V^*\f$ is proper and has the value \f$V^*\f$.

From \f$V = 0\f$ the iterates bound what any way of choosing earns in \f$k\f$ steps
(\ref finite_horizon "finite-horizon"). So in the limit nothing beats \f$V^*\f$, proper or not.

## Proof

There may be no norm in which \f$T\f$ contracts. The proof rests on \uses{monotonicity}, whose proof
needs no discount.

**Lemma 1: for a proper \f$\pi\f$, \f$V \le T_\pi V\f$ implies \f$T_\pi V \le V^\pi\f$, and
\f$V \ge T_\pi V\f$ implies \f$T_\pi V \ge V^\pi\f$.** By monotonicity the iterates \f$T_\pi^k V\f$
rise in the first case and fall in the second. By \uses{ssp_evaluation_bound} they tend to
\f$V^\pi\f$.

**Lemma 2: if \f$V \le T_\pi V\f$ for some \f$V\f$, then \f$\pi\f$ is proper.** For every \f$k\f$,
\f[ V \le T_\pi^k V = T_\pi^k 0 + P_\pi^k V \le T_\pi^k 0 + \norm{V}. \f]
So \f$T_\pi^k 0\f$ has a lower bound in every state, which hypothesis 2 denies to an improper
policy.

**Lemma 3: \f$V^*\f$ is a fixed point.** Among the proper policies, which exist by hypothesis 1, let
\f$p\f$ have the largest sum of values. Let \f$q\f$ be greedy for \f$V^p\f$. Then
\f$V^p = T_p V^p \le TV^p = T_q V^p\f$. By lemma 2, \f$q\f$ is proper, and by lemma 1,
\f$V^p \le TV^p \le V^q\f$. The sum of \f$V^q\f$ is no larger, so all three are equal. Now every
proper \f$\pi\f$ has \f$T_\pi V^p \le TV^p = V^p\f$, and \f$V^\pi \le V^p\f$ by lemma 1. So
\f$V^p = V^*\f$.

**Lemma 4: there is no other, and its greedy policies are optimal.** Let \f$L = TL\f$, and let
\f$q\f$ be greedy for \f$L\f$. Then \f$L = T_q L\f$. By lemma 2, \f$q\f$ is proper, and by lemma 1,
\f$L = V^q \le V^*\f$. Also \f$L \ge T_p L\f$, so \f$L \ge V^p = V^*\f$.

**Lemma 5: value iteration converges.** Choose \f$c \ge 0\f$ with \f$V \le U = V^* + c\f$. By
monotonicity,
\f[ T_p^k V \le T^k V \le T^k U. \f]
The left side tends to \f$V^p = V^*\f$. No row sums to more than 1, so
\f$V^* = TV^* \le TU \le V^* + c = U\f$. Hence the \f$T^k U\f$ fall and stay above \f$V^*\f$. They
have a limit, which is a fixed point because \f$T\f$ is continuous. By lemma 4 it is \f$V^*\f$. ∎

## What is checked

Each lemma, on \checks{optimal_operator}, \checks{policy_operator}, \checks{greedy_choices} and
\checks{trapped_state}. In the models, each action that cannot end the episode costs, and then a
random potential gives the rewards both signs. Lemmas 1 and 2 are tried with every policy, on a
random vector and on a policy's value.

A test cannot take a limit or try every \f$L\f$. For lemma 4 it checks that the other vectors are
not fixed. For lemma 5 it follows the two sides for \f$n\f$ sweeps, by which time the upper one must
be below \f$V^* + c\f$ in every state. (Otherwise a greedy policy for \f$V^*\f$ could survive
\f$n\f$ steps for sure, and be improper.) The statement has no constant, so it needs no witness.

## Why each hypothesis is needed

The false twin makes losses free. Then `-1>0, 1>end` becomes `0>0, 1>end`, where each \f$V \ge 1\f$
is a fixed point, and looping for ever is greedy for \f$V^* = 1\f$. Without a proper policy, `-1>0`
has no fixed point at all.

## Source

The theorem is usually credited to Bertsekas and Tsitsiklis (1991).
*/
#include "exactmdp/graph/termination.hpp"
#include "properties/shortest_paths/episodic.hpp"
#include "tests/support/enumeration.hpp"

namespace exactmdp::book::ssp_bellman {

using Vector = std::vector<Rational>;

/// Lemmas 1 and 2, for one vector and every policy.
void prove_comparisons(Proof<Rational>& proof, const Model& model, const Vector& v) {
  for (const Policy& policy : test::all_policies(model)) {
    const Vector swept = policy_operator(model, policy, v);
    const bool proper = !trapped_state(model, policy);
    if (proof.suppose(smallest(swept - v) >= 0, "V <= T_π V")) {
      proof.holds(proper, "lemma 2");
      if (proper) proof.from(swept).at_most(test::true_value(model, policy), "lemma 1, rising");
    }
    if (proof.suppose(proper && largest(swept - v) <= 0, "π is proper and V >= T_π V")) {
      proof.from(swept).at_least(test::true_value(model, policy), "lemma 1, falling");
    }
    proof.suppose(!proper, "a policy is improper");
  }
}

void comparisons(Given<Rational>& given, Proof<Rational>& proof) {
  const Model& model = given.model();
  const Vector value = given.value_of(given.policy("a proper policy"));
  const Vector optimum = given.optimal_values();
  for (const Vector& v : {value, given.values("V")}) {
    prove_comparisons(proof, model, v);
    proof.concludes((optimal_operator(model, v) == v) == (v == optimum), "only V* is fixed");
  }
}

void prove_convergence(Proof<Rational>& proof, const Model& model, const Policy& optimal,
                       const Vector& optimum, const Vector& v) {
  const unsigned sweeps = model.state_count();
  const Rational c = max(Rational(1), largest(v - optimum));
  const auto below = iterates(operator_of(model, optimal), v, sweeps);
  const auto middle = iterates(operator_of(model), v, sweeps);
  const auto above = iterates(operator_of(model), optimum + c * ones_before_the_end(model), sweeps);
  for (unsigned k = 1; k <= sweeps; ++k) {
    proof.from(below[k])
        .at_most(middle[k], "T_p <= T, and monotonicity")
        .at_most(above[k], "V <= U, and monotonicity")
        .at_most(above[k - 1], "the upper side falls");
    proof.from(above[k]).at_least(optimum, "it stays above V*");
  }
  proof.from(above.back()).less_than(optimum + c, "no greedy policy survives n steps for sure");
}

void chain(Given<Rational>& given, Proof<Rational>& proof) {
  const Model model = proof.unless_twin(given.model(), with_free_losses(given.model()));
  const Vector optimum = test::true_optimum(model);
  proof.from(optimal_operator(model, optimum)).equals(optimum, "lemma 3").qed("T V* = V*");

  const Policy greedy = any_greedy_policy(given, model, optimum);
  const bool proper = !trapped_state(model, greedy);
  proof.concludes(proper, "a greedy policy for V* is proper");
  if (!proper) return;
  proof.from(test::true_value(model, greedy)).equals(optimum, "lemma 4").qed("and it is optimal");
  prove_convergence(proof, model, greedy, optimum, given.values("V"));
}

TEST(ssp_bellman, holds_exactly) {
  check_on_episodes(chain, Episodes::loops_lose);
}

TEST(ssp_bellman, holds_for_every_policy) {
  check_on_episodes(comparisons, Episodes::loops_lose);
}

TEST(ssp_bellman, rejects_its_twin) {
  check_false_twin(chain, "loops may be free", {.model = model_from("-1>0, 1>end", 1)});
}

}  // namespace exactmdp::book::ssp_bellman
