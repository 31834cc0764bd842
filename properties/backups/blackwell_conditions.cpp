/** \page blackwell_conditions Order and discounting make a contraction

To see that a new backup converges, one need not estimate any distance. It is enough to ask two
questions. Does better news about tomorrow never make today look worse? And if tomorrow is better by
a constant, is today better by at most the discounted constant? Any vector lies below another one
plus their distance, so two answers of yes bound the distance after a backup.

## Statement

Let \f$0 \le \gamma < 1\f$, and let an operator \f$F\f$ on vectors meet *Blackwell's conditions*:

- If \f$U \le V\f$, then \f$FU \le FV\f$.
- \f$F(V + c) \le FV + \gamma c\f$ for every number \f$c \ge 0\f$.

Then \f$\norm{FU - FV} \le \gamma \norm{U - V}\f$, and the iterates of \f$F\f$ tend to its only fixed
point \f$V_F\f$. For every \f$V\f$ and \f$c \ge 0\f$,
\f[ FV \le V + c \implies V_F \le V + Hc, \qquad FV \ge V - c \implies V_F \ge V - Hc. \f]
With \f$d = \norm{FV - V}\f$, the errors are therefore
\f[ \norm{V - V_F} \le Hd, \qquad \norm{FV - V_F} \le \gamma H d. \f]
So the usual stopping rule, \f$d < \varepsilon\,(1 - \gamma) / (2\gamma)\f$, leaves \f$FV\f$ within
\f$\varepsilon/2\f$ of \f$V_F\f$.

## Proof

<b>Contraction.</b> Let \f$c = \norm{U - V}\f$, so that \f$U \le V + c\f$. The two conditions give
\f[ FU \le F(V + c) \le FV + \gamma c. \f]
The same holds with \f$U\f$ and \f$V\f$ exchanged. The first four steps of \uses{banach_fixed_point}
need only this, and give the fixed point.

<b>The error bounds.</b> Let \f$FV \le V + c\f$, and let \f$e\f$ be the least number \f$\ge 0\f$ with
\f$V_F \le V + e\f$. Then
\f[ V_F = FV_F \le F(V + e) \le FV + \gamma e \le V + c + \gamma e. \f]
So \f$e \le c + \gamma e\f$, which is \f$e \le Hc\f$. For the other side, let \f$e \ge 0\f$ be least
with \f$V \le V_F + e\f$. Then \f$V \le FV + c \le F(V_F + e) + c \le V_F + \gamma e + c\f$, and again
\f$e \le Hc\f$. Both apply with \f$c = d\f$, and one more contraction gives the bound on \f$FV\f$. ∎

## What is checked

Each step, for four operators: \checks{optimal_operator} and \checks{policy_operator} with the
\ref robust_bellman "robust backup", whose radius 0 gives the usual one;
\checks{optimal_sweep_in_place}, which may pass on less than \f$\gamma c\f$; and
\checks{lambda_operator}. A run of \checks{value_iteration} with the robust backup must stop by the
rule, and keep its promise. LOOP attains the bounds. The soft backup is checked
\ref soft_bellman "on its own page".

## Why each hypothesis is needed

The false twin extrapolates, with \f$F = 2T - T_\pi\f$. That discounts a constant exactly, but does
not keep the order. In `0>0, 0>1; 0>1`, with the second action for \f$\pi\f$, it moves
\f$U = (1, -1)\f$ and \f$V = 0\f$ from the distance 1 to 3/2. Without the second condition,
\f$FV = V + 1\f$ keeps the order and has no fixed point.

## Source

The conditions are due to Blackwell \cite blackwell1965.
*/
#include "exactmdp/dp/value_iteration.hpp"
#include "properties/backups/conditions.hpp"

namespace exactmdp::book::blackwell_conditions {

using Vector = std::vector<Rational>;
using Operator = std::function<Vector(const Vector&)>;

struct Instance {
  Operator f;
  Vector fixed_point;  ///< As the library finds it.
};

Instance any_instance(Given<Rational>& given, const Policy& policy) {
  const Robust robust = any_radius(given);
  const unsigned kind = given.pick(4);
  if (kind == 0) {
    return {[=](const Vector& v) { return policy_operator(robust, policy, v); },
            policy_value(robust, policy)};
  }
  if (kind == 1) {
    const Rational lambda = given.share("λ");
    return {[=](const Vector& v) { return lambda_operator(robust.plain(), policy, v, lambda); },
            given.value_of(policy)};
  }
  return {[=](const Vector& v) {
            return kind == 2 ? optimal_operator(robust, v)
                             : optimal_sweep_in_place(robust, v, robust.states());
          },
          policy_iteration(robust).values};
}

void contraction(Given<Rational>& given, Proof<Rational>& proof) {
  const Model& model = given.model();
  const Policy policy = given.policy("π");
  const Operator extrapolated = [&](const Vector& x) {
    return 2 * optimal_operator(model, x) - policy_operator(model, policy, x);
  };
  const Operator f = proof.unless_twin(any_instance(given, policy).f, extrapolated);
  const Vector u = given.values("U");
  const Vector v = given.values("V");
  const Rational c = sup_distance(u, v);
  for (const auto& [one, other] : {std::pair{u, v}, std::pair{v, u}}) {
    proof.from(f(one) - f(other))
        .at_most(f(other + c) - f(other), "F keeps the order")
        .at_most(model.discount() * c, "F discounts a constant")
        .tight("|FU - FV| <= γ |U - V|");
  }
}

void error_bounds(Given<Rational>& given, Proof<Rational>& proof) {
  const Rational& discount = given.model().discount();
  const auto [f, found] = any_instance(given, given.policy("π"));
  const Vector fixed = fixed_point(proof, f, found);
  const Vector v = given.values("V");
  const auto excess = [](const Vector& x) { return max(largest(x), Rational(0)); };

  const Rational rise = excess(f(v) - v);
  const Rational below = excess(fixed - v);
  proof.from(fixed)
      .at_most(f(v + below), "F keeps the order")
      .at_most(f(v) + discount * below, "F discounts a constant")
      .at_most(v + (rise + discount * below), "FV <= V + c");
  proof.from(below).at_most(horizon(discount) * rise, "solve for e").tight("V_F <= V + H c");
  proof.from(excess(v - fixed))
      .at_most(horizon(discount) * excess(v - f(v)), "the other side")
      .tight("V_F >= V - H c");
  proof.from(sup_distance(f(v), fixed))
      .at_most(discount * sup_distance(v, fixed), "contraction")
      .at_most(error_bound_after_sweep(discount, sup_distance(f(v), v)), "|V - V_F| <= H d")
      .tight("|FV - V_F| <= γ H d");
}

void library_run(Given<Rational>& given, Proof<Rational>& proof) {
  const Robust robust = any_radius(given);
  const Vector fixed = fixed_point(proof, operator_of(robust), policy_iteration(robust).values);
  const Vector start = given.values("V_0");
  // The rule is met within 4 sweeps.
  const Rational first_change = sup_distance(optimal_operator(robust, start), start);
  const Rational epsilon = 3 * a_priori_bound(robust.discount(), 4, first_change) + power(10, -30);
  const auto run =
      value_iteration(robust, {.tolerance = epsilon, .max_iterations = 4, .start = start});
  proof.concludes(run.succeeded(), "the run stops in time");
  proof.from(sup_distance(run.values, fixed))
      .at_most(run.guarantee.value().error_bound, "|V - V_F| <= H d")
      .at_most(epsilon / 2, "the stopping rule")
      .qed("the values are within ε / 2");
  proof.from(sup_distance(policy_value(robust, run.policy), fixed))
      .at_most(run.guarantee.value().policy_loss_bound, "the same bound for F_π")
      .qed("the policy keeps its promise");
}

Example loop_from_above(const Rational& discount) {
  return {.model = loop_model(discount), .values = {{100}}};
}

TEST(blackwell_conditions, contracts_exactly) {
  check_exactly(contraction);
}

TEST(blackwell_conditions, bounds_the_error_exactly) {
  check_exactly(error_bounds);
}

TEST(blackwell_conditions, holds_on_larger_models) {
  check_on_larger_models(error_bounds);
}

TEST(blackwell_conditions, holds_for_the_library) {
  check_exactly(library_run, {}, usual_cases / 2);
}

TEST(blackwell_conditions, has_a_tight_modulus) {
  check_witness(contraction, {loop_from_above});
}

TEST(blackwell_conditions, has_tight_error_bounds) {
  check_witness(error_bounds, {loop_from_0, loop_from_above});
}

TEST(blackwell_conditions, rejects_its_twin) {
  check_false_twin(contraction, "an operator that does not keep the order",
                   {.model = model_from("0>0, 0>1; 0>1", fraction(1, 2)),
                    .values = {{1, -1}},
                    .policies = {{1}}});
}

}  // namespace exactmdp::book::blackwell_conditions
