/** \page ssp_modified_policy_iteration Without a discount, a few sweeps of evaluation are still enough

Modified policy iteration follows a greedy policy for a few sweeps before it looks for a better one.
Without a discount there is a new danger: the greedy policy may never end, and sweeps under it then
drag the values down. A start that no backup can lower removes the danger. From there every greedy
policy is proper, and the values climb at least as fast as those of value iteration.

## Statement

Let \f$\gamma = 1\f$, under the two hypotheses of \ref ssp_bellman. Let \f$\pi_k\f$ be
greedy for \f$U_k\f$, and \f$U_{k+1} = T_{\pi_k}^{\,j} U_k\f$, where the number of sweeps
\f$j \ge 1\f$ may change from round to round. If \f$U_0 \le TU_0\f$, then every \f$\pi_k\f$ is
proper, the \f$U_k\f$ rise, and
\f[ T^k U_0 \le U_k \le V^*. \f]
So they converge to \f$V^*\f$. The value of any proper policy is such a start.

## Proof

We show by induction that \f$U_k \le TU_k\f$ and \f$T^k U_0 \le U_k\f$. Both hold for \f$k = 0\f$.
Assume them for \f$k\f$, and write \f$\pi = \pi_k\f$. It is greedy, so
\f$U_k \le TU_k = T_\pi U_k\f$, and by lemma 2 of \uses{ssp_bellman} it is proper. By
\uses{monotonicity}, applying \f$T_\pi\f$ again and again keeps the order:
\f[ U_k \le T_\pi U_k \le \dots \le T_\pi^{\,j} U_k = U_{k+1} \le T_\pi U_{k+1} \le TU_{k+1}. \f]
So the iterates rise, and \f$U_{k+1} \le TU_{k+1}\f$. Since \f$j \ge 1\f$, also
\f$U_{k+1} \ge TU_k \ge T^{k+1} U_0\f$, which ends the induction.

Further sweeps under \f$\pi\f$ would go on rising, and by \uses{ssp_evaluation_bound} they tend to
\f$V^\pi\f$. Hence \f$U_k \le U_{k+1} \le V^\pi \le V^*\f$. The lower bound \f$T^k U_0\f$ tends to
\f$V^*\f$ by \ref ssp_bellman, so \f$U_k\f$ is squeezed to the same limit.

Last, a proper policy \f$p\f$ has \f$V^p = T_p V^p \le TV^p\f$. ∎

## What is checked

Each step of two rounds, with any tie-break and from 1 to 3 sweeps. The start is a random vector,
lowered by a multiple of a proper policy's durations until it meets the hypothesis. A second test
checks that each iterate of \checks{modified_policy_iteration} is such a round. The limit is not
checked. With \f$j = 1\f$ the lower bound is attained in every round, and from \f$U_0 = V^*\f$ the
upper one.

## Why each hypothesis is needed

The false twin starts anywhere. In `-1>0, -2>end` from 0, looping looks cheaper than leaving. Three
sweeps under that improper policy lead to -3, which is below both \f$TU_0 = -1\f$ and
\f$V^* = -2\f$. So where every step costs, 0 is not a start that this theorem covers.

## Source

The method is due to Puterman and Shin \cite puterman1978, who gave it with a discount.
*/
#include "exactmdp/book/enumeration.hpp"
#include "exactmdp/dp/policy_iteration.hpp"
#include "properties/shortest_paths/episodic.hpp"

namespace exactmdp::book::ssp_modified_policy_iteration {

using Vector = std::vector<Rational>;

/// Taking c w_p from V adds c to T_p V - V.
Vector lowered_until_rising(Given<Rational>& given, Proof<Rational>& proof, const Vector& v) {
  const Model& model = given.model();
  const Policy p = given.policy("a proper policy");
  const Vector value = given.value_of(p);
  proof.from(value).at_most(optimal_operator(model, value), "V^p would do as a start");
  const Rational c = max(largest(v - policy_operator(model, p, v)), Rational(0));
  return v - c * true_value(step_counter(model), p);
}

/// One step of the induction, from U_k and T^k U_0. Returns U_(k+1).
Vector prove_round(Given<Rational>& given, Proof<Rational>& proof, const Policy& policy,
                   unsigned sweeps, const Vector& u, const Vector& swept) {
  const auto t = operator_of(given.model());
  const auto evaluation = iterates(operator_of(given.model(), policy), u, sweeps + 1);
  const Vector& next = evaluation[sweeps];
  const bool proper = always_ends(given.model(), policy);
  proof.concludes(proper, "the greedy policy is proper");
  proof.from(u)
      .at_most(t(u), "induction")
      .equals(evaluation[1], "π is greedy")
      .at_most(next, "monotonicity")
      .qed("the iterates rise");
  proof.from(next)
      .at_most(evaluation[sweeps + 1], "monotonicity")
      .at_most(t(next), "the best action is as good as π's");
  proof.from(t(swept))
      .at_most(t(u), "induction, and monotonicity")
      .at_most(next, "j >= 1")
      .tight("T^k U_0 <= U_k");
  if (proper) {
    proof.from(next)
        .at_most(given.value_of(policy), "the sweeps rise to V^π")
        .at_most(given.optimal_values(), "V* is the best value")
        .tight("U_k <= V*");
  }
  return next;
}

void chain(Given<Rational>& given, Proof<Rational>& proof) {
  const Vector any = given.values("V");
  Vector u = proof.unless_twin(lowered_until_rising(given, proof, any), any);
  for (const Vector& swept : iterates(operator_of(given.model()), u, 1)) {
    const Policy policy = given.greedy_policy("π", u);
    u = prove_round(given, proof, policy, 1 + given.pick(3), u, swept);
  }
}

void library_run(Given<Rational>& given, Proof<Rational>& proof) {
  const Model& model = given.model();
  const unsigned sweeps = 1 + given.pick(3);
  Vector swept = lowered_until_rising(given, proof, given.values("V"));
  std::vector<Vector> u;
  const auto watch = [&](const Iterate<Rational>& round) { u.push_back(round.values); };
  const auto run = modified_policy_iteration(
      model, sweeps, {.tolerance = 0, .max_iterations = 2, .start = swept, .observer = watch});
  proof.holds(u.front() == swept && u.back() == run.values, "the run goes from U_0 to its result");
  for (std::size_t k = 0; k + 1 < u.size(); ++k) {
    proof.from(prove_round(given, proof, greedy_policy(model, u[k]), sweeps, u[k], swept))
        .equals(u[k + 1], "the library's round");
    swept = optimal_operator(model, swept);
  }
}

Example from_the_optimum(const Rational& going_on) {
  return {.model = survivor(going_on).model, .values = {{1 / (1 - going_on), 0}}};
}

TEST(ssp_modified_policy_iteration, holds_exactly) {
  check_on_episodes(chain, Episodes::loops_lose);
}

TEST(ssp_modified_policy_iteration, holds_for_the_library) {
  check_on_episodes(library_run, Episodes::loops_lose);
}

TEST(ssp_modified_policy_iteration, holds_on_larger_models) {
  check_on_larger_episodes(chain, Episodes::loops_lose);
}

TEST(ssp_modified_policy_iteration, is_tight) {
  check_witness(chain, {survivor, from_the_optimum}, {.every_time = true});
}

TEST(ssp_modified_policy_iteration, rejects_its_twin) {
  check_twin_on_episodes(chain, Episodes::loops_lose, "any start",
                         {.model = model_from("-1>0, -2>end", 1), .policies = {{1}}, .picks = {2}});
}

}  // namespace exactmdp::book::ssp_modified_policy_iteration
