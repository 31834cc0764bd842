/** \page bellman_equation A policy's value satisfies Bellman's equation

A value is defined by a sum over all the paths that the future can take, and there are infinitely
many. But every path is a first step followed by another path. Sorting the paths by their first step
turns the sum into \f$n\f$ linear equations, one for each state. Everything else in this book is a
way to solve such equations.

## Statement

Let \f$\pi\f$ be a stationary policy, and let \f$\norm{r}\f$ be the largest size of a reward. Let
\f$s_i\f$ and \f$a_i\f$ be the random state and action at step \f$i\f$ under \f$\pi\f$. Write
\f$J_k(s)\f$ for the expected discounted reward of the first \f$k\f$ steps from \f$s\f$:
\f[ J_k(s) = \mathbb E \sum_{i<k} \gamma^i r(s_i, a_i), \qquad s_0 = s. \f]
Then \f$J_k = T_\pi^k 0\f$, the result of \f$k\f$ sweeps from the zero vector. These vectors have a
limit, which is the value \f$V^\pi\f$, and
\f[ \norm{V^\pi - J_k} \le \gamma^k H \norm{r}, \qquad V^\pi = T_\pi V^\pi = r_\pi + \gamma P_\pi V^\pi. \f]

## Proof

<b>Split off the first step.</b> A path \f$s_0, a_0, s_1, a_1, \dots\f$ has as its probability the
product of the factors \f$\pi(a_i \mid s_i)\,P(s_{i+1} \mid s_i, a_i)\f$, one for each step. The
expectation \f$J_{k+1}(s)\f$ is the sum, over all paths of \f$k + 1\f$ steps from \f$s\f$, of this
probability times the path's discounted reward.

Group the paths by their first action \f$a\f$ and their second state \f$t\f$. Within a group, what
remains of a path is any path of \f$k\f$ steps from \f$t\f$. It has the same factors as if it had
started there, since neither \f$\pi\f$ nor \f$P\f$ depends on the time or the past. Its rewards come
one step later, and so have one more factor \f$\gamma\f$. The probabilities of these remainders add
up to 1, so
\f[ J_{k+1}(s) = \sum_a \pi(a \mid s) \sum_t P(t \mid s,a)\,\big(r(s,a) + \gamma J_k(t)\big)
   = (T_\pi J_k)(s). \f]
As \f$J_0 = 0\f$, it follows that \f$J_k = T_\pi^k 0\f$.

<b>Bound the rest.</b> Step \f$i\f$ adds at most \f$\gamma^i \norm{r}\f$ in size to any path, and so
\f$\norm{J_{i+1} - J_i} \le \gamma^i \norm{r}\f$. These numbers have a finite sum, so the \f$J_k\f$
converge. All the steps from \f$k\f$ on add at most
\f$(\gamma^k + \gamma^{k+1} + \dots)\norm{r} = \gamma^k H \norm{r}\f$ in size to any path. So the
expectation of the whole sum, which is \f$V^\pi\f$, is within that distance of \f$J_k\f$, and it is
their limit.

<b>Take the limit.</b> Each entry of \f$T_\pi J_k\f$ is a constant plus a finite linear combination
of entries of \f$J_k\f$. So as \f$k\f$ grows, \f$J_{k+1} = T_\pi J_k\f$ becomes
\f$V^\pi = T_\pi V^\pi\f$. ∎

## What is checked

The test lists every path of up to 3 steps under a stochastic policy, and compares the sums with
\checks{policy_operator}. It cannot take the limit. It takes for \f$V^\pi\f$ the solution of the
equations by \checks{policy_value}, and checks that the sums are as near to it as
\checks{truncation_bound} says. LOOP attains that bound for every \f$k\f$.

## Why each hypothesis is needed

A policy that changes with time does not face the same future after one step, so it has no such
equation. At \f$\gamma = 1\f$ the sum need not converge, as LOOP shows.

The false twin bounds the rest by its first term, \f$\gamma^k \norm{r}\f$. In LOOP all the later
terms count too.

## On your own code

`exactmdp audit --step evaluation` checks that your evaluation of a policy gives the solution of
this equation. `--step backup` checks one backup with the best action. See
\ref audit_steps "the audit of a step".

## Source

The equation is named after Bellman \cite bellman1957.
*/
#include "exactmdp/dp/finite_horizon.hpp"
#include "exactmdp/dp/linear_solve.hpp"
#include "properties/operators/histories.hpp"

namespace exactmdp::book::bellman_equation {

void chain(Given<Rational>& given, Proof<Rational>& proof) {
  const Model& model = given.model();
  const auto policy = given.stochastic_policy("π");
  const std::vector<Rational> zeros(model.state_count());
  const Rational largest_reward = sup_norm(q_values(model, zeros));
  const auto value = policy_value(model, policy);
  proof.from(policy_operator(model, policy, value))
      .equals(value, "the library solves the equations")
      .qed("V^π = T_π V^π");

  std::vector<Histories> paths;  // By first state.
  for (const State s : model.states()) paths.push_back({{.state = s}});
  std::vector<Rational> sums = zeros;
  const unsigned steps = model.choice_count() <= 6 ? 3 : 2;  // The paths multiply quickly.
  for (unsigned k = 1; k <= steps; ++k) {
    for (Histories& from_one : paths) from_one = one_step_under(model, from_one, policy);
    const auto shorter = std::exchange(
        sums, for_each_state(model, [&](State s) { return expected_total(paths[s], zeros); }));
    proof.from(sums)
        .equals(policy_operator(model, policy, shorter), "split off the first step")
        .qed("J_k = T_π^k 0");
    proof.from(sup_distance(sums, shorter))
        .at_most(power(model.discount(), k - 1) * largest_reward, "one step adds little");
    const Rational next_term = power(model.discount(), k) * largest_reward;
    proof.from(sup_distance(value, sums))
        .at_most(proof.unless_twin(truncation_bound(model, k), next_term), "a geometric series")
        .tight("|V^π - J_k| <= γ^k H |r|");
  }
}

TEST(bellman_equation, holds_exactly) {
  check_exactly(chain);
}

TEST(bellman_equation, is_tight) {
  check_witness(chain, {loop_from_0}, {.every_time = true});
}

TEST(bellman_equation, rejects_its_twin) {
  check_false_twin(chain, "the rest is at most its first term", {.model = loop_model()}, {});
}

}  // namespace exactmdp::book::bellman_equation
