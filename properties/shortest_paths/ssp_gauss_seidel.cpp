/** \page ssp_gauss_seidel If every policy ends, an in-place sweep contracts

An in-place sweep writes each new value at once, so that later backups of the same sweep read it.
With a discount that is safe because no backup widens the distance between two vectors, and each one
shrinks it at its own state. The same argument works without a discount, once distance is measured
in units of the time that is left. It is why the random walk of the \ref gridworld "gridworld" can
be evaluated in one array.

## Statement

Let \f$\gamma = 1\f$ and let every deterministic policy be proper. As in
\ref ssp_weighted_contraction, let \f$w\f$ hold the longest durations,
\f$W = \max w\f$ and \f$\norm{x}_w = \max_s \lvert x(s) \rvert / w(s)\f$. A sweep \f$G\f$ that backs
up every state once, in any order and in place, has
\f[ \norm{GU - GV}_w \le \Big(1 - \frac{1}{W}\Big) \norm{U - V}_w \quad\text{and}\quad GV^* = V^*. \f]
So repeated sweeps converge to \f$V^*\f$ from any start.

The same holds for the sweep \f$G_\pi\f$ and the value \f$V^\pi\f$ of one proper policy, with its
own durations as the weights. The other policies need not be proper then.

## Proof

Put \f$\beta = 1 - 1/W\f$ and \f$e = \norm{U - V}_w\f$, and sweep both vectors side by side. Suppose
that they differ by at most \f$e\,w\f$ before the backup of \f$s\f$, as they do at first. By
\uses{ssp_weighted_contraction}, their new entries at \f$s\f$ differ by at most \f$\beta e\,w(s)\f$.
That is at most \f$e\,w(s)\f$, so the supposition holds for the next backup too. At the end each
entry has been replaced, so the vectors differ by at most \f$\beta e\,w\f$.

By \uses{ssp_bellman}, \f$V^* = TV^*\f$. So no backup changes an entry of \f$V^*\f$, and neither
does a sweep. With \f$U = V^*\f$, each sweep thus multiplies the error by at most \f$\beta < 1\f$.

For one policy, replace the actions of each state by a single one, with the reward \f$r_\pi\f$ and
the row \f$P_\pi\f$. The only policy of that model is proper, and its \f$G\f$ is \f$G_\pi\f$. ∎

## What is checked

The induction, backup by backup in a random order, for \checks{optimal_sweep_in_place}. The chain
runs again for \checks{policy_sweep_in_place} under a stochastic policy. In all these models every
policy is proper. The witness is one state that pays 1 and then goes on with some fixed probability.
That probability is \f$\beta\f$, and each sweep multiplies the distance by it.

## Why each hypothesis is needed

The weights must be the durations of the slowest policy, since a backup may choose any action. The
false twin takes those of the quickest. In `0>end, 0>0:1/2 + end:1/2` it finds \f$W = 1\f$, as if
one sweep were exact. But from 1 a sweep gives 1/2, and \f$V^* = 0\f$.
*/
#include "exactmdp/book/enumeration.hpp"
#include "exactmdp/dp/certifier.hpp"
#include "properties/shortest_paths/episodic.hpp"

namespace exactmdp::book::ssp_gauss_seidel {

using Vector = std::vector<Rational>;

/// The theorem for a `sweep` that should back up the states of `model` in this order.
void prove_for(Proof<Rational>& proof, const Model& model, const std::vector<State>& order,
               const auto& sweep, const Vector& u, const Vector& v) {
  const Model quickest = step_counter(model).with_objective(Objective::min);
  const Vector w = proof.unless_twin(longest_durations(model), true_optimum(quickest));
  const Rational beta = 1 - 1 / max(largest(w), Rational(1));
  const Rational e = weighted_norm(u - v, w);

  Vector swept_u = u;
  Vector swept_v = v;
  for (const State s : order) {
    const Rational before = weighted_norm(swept_u - swept_v, w);
    swept_u[s] = optimal_backup(model, s, swept_u);
    swept_v[s] = optimal_backup(model, s, swept_v);
    proof.from(abs(swept_u[s] - swept_v[s]))
        .at_most(beta * before * w[s], "a backup contracts")
        .at_most(beta * e * w[s], "no earlier backup widened the distance");
  }
  proof.from(weighted_norm(sweep(u) - sweep(v), w))
      .equals(weighted_norm(swept_u - swept_v, w), "a sweep backs up one state at a time")
      .at_most(beta * e, "each entry was replaced")
      .tight("G contracts by 1 - 1/W");
  const Vector value = true_optimum(model);
  proof.from(sweep(value)).equals(value, "no backup changes it").qed("G fixes the value");
}

void chain(Given<Rational>& given, Proof<Rational>& proof) {
  const Model& model = given.model();
  const auto u = given.values("U");
  const auto v = given.values("V");
  const auto order = given.order();
  const auto sweep = [&](const Vector& x) { return optimal_sweep_in_place(model, x, order); };
  prove_for(proof, model, order, sweep, u, v);

  const auto policy = given.stochastic_policy("π");
  const auto policy_sweep = [&](const Vector& x) {
    return policy_sweep_in_place(model, policy, x, order);
  };
  prove_for(proof, induced_chain(model, policy), order, policy_sweep, u, v);
}

Example witness(const Rational& going_on) {
  return {.model = survivor(going_on).model, .values = {{1, 0}}};
}

TEST(ssp_gauss_seidel, holds_exactly) {
  check_on_episodes(chain, Episodes::every_policy_ends, std::nullopt);
}

TEST(ssp_gauss_seidel, holds_on_larger_models) {
  check_on_larger_episodes(chain, Episodes::every_policy_ends);
}

TEST(ssp_gauss_seidel, is_tight) {
  check_witness(chain, {witness}, {.every_time = true});
}

TEST(ssp_gauss_seidel, rejects_its_twin) {
  check_twin_on_episodes(chain, Episodes::every_policy_ends, "the shortest durations as weights",
                         {.model = model_from("0>end, 0>0:1/2 + end:1/2", 1), .values = {{1, 0}}});
}

}  // namespace exactmdp::book::ssp_gauss_seidel
