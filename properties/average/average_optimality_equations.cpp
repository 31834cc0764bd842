/** \page average_optimality_equations Two equations certify the optimal gain

Suppose that the best total over \f$k\f$ steps is about \f$kg + h\f$ for large \f$k\f$. One more
backup gives \f$\max_a\,(k\,Pg + r + Ph)\f$, which should be \f$(k+1)\,g + h\f$. The term with
\f$k\f$ outweighs the rest. So an action must first lead to the best gain, and only among those that
do does the reward count. That gives two equations in place of Bellman's one, and solving them is
enough.

## Statement

The *optimality equations* for two vectors \f$g\f$ and \f$h\f$ ask, in each state, that
\f[ g = \max_a P_a g, \qquad g + h = \max_{a:\ P_a g = g} (r_a + P_a h). \f]
They have a solution. In every solution \f$g\f$ is the optimal gain, and a policy \f$\pi\f$ that
attains both maxima has this gain.

More exactly, for a large enough number \f$M\f$ the vector \f$u = h + Mg\f$ has
\f$r_a + P_a u \le g + u\f$ for all actions. Over \f$k\f$ steps, \f$\pi\f$ earns \f$T_\pi^k 0\f$, no
policy of any kind earns more than \f$T^k 0\f$, and
\f[ kg + h - \max h \le T_\pi^k 0 \le T^k 0 \le kg + u - \min u. \f]
If \f$g\f$ is constant, every action attains the first maximum. Then \f$M = 0\f$ will do, and one
equation is left: \f$g + h = Th\f$.

## Proof

Write \f$\Delta_1 = P_a g - g\f$ and \f$\Delta_2 = r_a + P_a h - g - h\f$ for an action's excesses.
The equations say that each action has \f$\Delta_1 < 0\f$, or else \f$\Delta_1 = 0\f$ and
\f$\Delta_2 \le 0\f$, and that in each state some action has both equal to 0. The gain and the bias
at which \uses{laurent_policy_iteration} ends have these properties, so there is a solution.

<b>The vector u.</b> There are finitely many actions with \f$\Delta_1 < 0\f$. So some \f$M \ge 0\f$
makes \f$\Delta_2 + M\Delta_1 \le 0\f$ for all actions. Written out, that is
\f$r_a + P_a u \le g + u\f$.

<b>No policy earns more.</b> Add \f$k\f$ times \f$P_a g \le g\f$ to this, and take the best action:
\f$T(kg + u) \le (k+1)\,g + u\f$. A constant passes through \f$T\f$ unchanged, by
\uses{constant_shift}. So starting from \f$0 \le u - \min u\f$, \uses{monotonicity} and induction
give \f$T^k 0 \le kg + u - \min u\f$. By \uses{finite_horizon}, \f$T^k 0\f$ is the most that any
policy earns in \f$k\f$ steps.

<b>The policy earns as much.</b> The actions of \f$\pi\f$ have \f$\Delta_1 = \Delta_2 = 0\f$, so
\f$T_\pi(kg + h) = (k+1)\,g + h\f$. Starting from \f$0 \ge h - \max h\f$, the same induction gives
\f$T_\pi^k 0 \ge kg + h - \max h\f$.

Divide by \f$k\f$ and let it grow. Both ends of the chain of inequalities tend to \f$g\f$. ∎

The equations do not determine \f$h\f$: any constant can be added to it, and sometimes more. It
takes a \ref laurent_certificate "third equation" to single out the optimal bias.

## What is checked

Each step for up to 6 sweeps of \checks{optimal_operator} and \checks{policy_operator}. The solution
is the one that \checks{average_policy_iteration} ends with, or the gain and the bias of a random
policy if they solve the equations. The gain is compared with the best of all deterministic
policies. In `4>1; 0>0` both bounds are attained. In `0>1, 5>2; 1>1; 0>2` the upper one is attained
with \f$M = 5\f$.

## Why each hypothesis is needed

The false twin asks only for \f$g + h = Th\f$, although the gain need not be constant. In
`0>1, 5>2; 1>1; 0>2`, the policy that grabs the 5 has \f$g = (0, 1, 0)\f$ and \f$h = (5, 0, 0)\f$,
which pass that test. But the other action leads to a gain of 1.

## On your own code

`exactmdp audit --criterion average` checks your solver's gains and its policy. Add `--unichain` if
it assumes one recurrent class. See \ref auditing "the audit".

## Source

The equations go back to Howard \cite howard1960. See \cite puterman1994, section 9.1.
*/
#include "properties/average/gains.hpp"

namespace exactmdp::book::average_optimality_equations {

using Vector = std::vector<Rational>;

void prove_for(Given<Rational>& given, Proof<Rational>& proof, const Policy& policy,
               const LaurentTerms& terms) {
  const Model& model = given.model();
  const auto t = operator_of(model);
  const auto t_policy = operator_of(model, policy);
  const Vector& g = terms.gain;
  const Vector& h = terms.bias;
  const Rational multiplier = least_multiplier(model, terms);
  const Vector u = h + multiplier * g;
  proof.from(t(u)).at_most(g + u, "M is large enough");

  const auto upper = [&](unsigned k) { return Rational(k) * g + u - smallest(u); };
  const auto lower = [&](unsigned k) { return Rational(k) * g + h - largest(h); };
  const unsigned sweeps = min(given.sweeps(), 6U);
  const auto best = iterates(t, 0 * g, sweeps);
  const auto earned = iterates(t_policy, 0 * g, sweeps);
  for (unsigned k = 1; k <= sweeps; ++k) {
    proof.from(best[k])
        .at_most(t(upper(k - 1)), "induction, and monotonicity")
        .at_most(upper(k), "Pg <= g and r + Pu <= g + u")
        .tight("T^k 0 <= k g + u - min u", {g, u - smallest(u), multiplier});
    proof.from(lower(k))
        .equals(t_policy(lower(k - 1)), "π attains both maxima")
        .at_most(earned[k], "induction, and monotonicity")
        .tight("k g + h - max h <= T_π^k 0", {g, h - largest(h)});
  }
  proof.from(test::true_terms(model, policy).gain).equals(g, "divide by k").qed("π has the gain g");
  proof.from(test::true_optimal_terms(model).gain).equals(g, "divide by k").qed("g is optimal");
}

void chain(Given<Rational>& given, Proof<Rational>& proof) {
  const Model& model = given.model();
  const Policy policy = given.policy("π");
  const LaurentTerms terms = test::true_terms(model, policy);
  const bool solves =
      proof.unless_twin(solves_optimality_equations(model, policy, terms),
                        optimal_operator(model, terms.bias) == terms.gain + terms.bias);
  if (solves) {
    prove_for(given, proof, policy, terms);
    return;
  }
  const Solution found = average_policy_iteration(model, {}, policy).exact.value();
  proof.concludes(
      solves_optimality_equations(model, found.policy, std::get<LaurentTerms>(found.certificate)),
      "the equations have a solution");
  prove_for(given, proof, found.policy, std::get<LaurentTerms>(found.certificate));
}

Model tempting_model() {
  return model_from("0>1, 5>2; 1>1; 0>2", 1);
}

TEST(average_optimality_equations, holds_exactly) {
  check_exactly(chain, models_at_discount_one());
}

TEST(average_optimality_equations, is_tight) {
  check_witness(chain, {{.model = model_from("4>1; 0>0", 1)}, {.model = tempting_model()}});
}

TEST(average_optimality_equations, rejects_its_twin) {
  check_false_twin(chain, "the single equation g + h = Th",
                   {.model = tempting_model(), .policies = {{1, 0, 0}}},
                   {.family = models_at_discount_one()});
}

}  // namespace exactmdp::book::average_optimality_equations
