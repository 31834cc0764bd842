/** \page pi_is_newton Policy iteration is Newton's method

Policy iteration often ends after a handful of rounds where value iteration needs thousands of
sweeps. The reason is familiar from calculus. To solve an equation, Newton's method replaces the
function by its tangent and jumps to the zero of that. For Bellman's equation, choosing a greedy
policy is drawing the tangent, and evaluating the policy is the jump.

## Statement

Bellman's equation asks for a zero of the residual \f$B(V) = TV - V\f$. Let \f$\pi\f$ be greedy for
\f$V\f$. Then the matrix \f$\gamma P_\pi - I\f$ is the slope of a tangent to \f$B\f$ at \f$V\f$: for
all \f$U\f$,
\f[ B(U) \ge B(V) + (\gamma P_\pi - I)(U - V), \f]
with equality if \f$\pi\f$ is greedy for \f$U\f$ too. The Newton step to the zero of this tangent
leads to the policy's value:
\f[ V - (\gamma P_\pi - I)^{-1} B(V) = V^\pi. \f]
So a round of policy iteration is one Newton step from the value of the current policy.

Let \f$p\f$ be an optimal policy, and let
\f$\kappa = \max_s \sum_t \lvert P_p(t \mid s) - P_\pi(t \mid s) \rvert\f$ measure how much the
slope changes between \f$V\f$ and \f$V^*\f$. Then
\f[ \norm{V^* - V^\pi} \le \gamma H \kappa\,\norm{V^* - V}. \f]

For a smooth function, the slope changes in proportion to the error, so each Newton step squares the
error. Here \f$B\f$ is made of finitely many flat pieces, one for each policy. Near enough to
\f$V^*\f$ every greedy policy is optimal (\ref policy_identification), and
the next step is exact. Far from it, the factor \f$\gamma H \kappa\f$ may well be above 1.

## Proof

<b>The tangent.</b> The operator \f$T_\pi\f$ is affine, and \f$T_\pi V = TV\f$. So
\f[ B(U) \ge T_\pi U - U = (T_\pi V - V) + (\gamma P_\pi - I)(U - V) = B(V) + (\gamma P_\pi - I)(U - V). \f]
The inequality is an equality if \f$T_\pi U = TU\f$.

<b>The step.</b> The tangent is thus \f$T_\pi U - U\f$. By \uses{banach_fixed_point} it has exactly
one zero, which is \f$V^\pi\f$. So the slope can be inverted, and solving for \f$U\f$ gives the
formula.

<b>The error.</b> Write \f$y = V^* - V\f$. By \uses{optimal_iff_greedy}, \f$V^* = T_p V^*\f$, and
the loss of \f$\pi\f$ is at most \f$H\f$ times its largest gap. Its gaps are
\f{align*}{
V^* - T_\pi V^* &= (T_p V - T_\pi V) + \gamma\,(P_p - P_\pi)\,y && \text{both operators are affine} \\
  &\le \gamma\,(P_p - P_\pi)\,y && \pi \text{ is greedy for } V \\
  &\le \gamma \kappa \norm{y}.
\f}
Multiply by \f$H\f$. ∎

## What is checked

Each step, with \checks{discounted_sum} for the inverse of the slope. That the tangent touches
\f$B\f$ wherever \f$\pi\f$ is greedy is not checked. A second test checks that each vector of a run
of \checks{policy_iteration} is the Newton step from the one before. The witness is
LEAVE\f$(-2\gamma, 0)\f$ with \f$V = (1, -1)\f$. There \f$V^* = 0\f$ and \f$\kappa = 2\f$, the two
actions tie, and staying loses \f$2\gamma H\f$.

## Why each hypothesis is needed

The slope must be that of a greedy policy. The false twin takes that of any policy, as a method
would that keeps an old slope to save work. In LEAVE(1, 0) from 0, the slope of leaving leads to the
value 1, although the greedy policy stays and is worth 2.

## Source

Puterman and Brumelle \cite puterman1979 studied the convergence of policy iteration in this way.
*/
#include "exactmdp/dp/bounds.hpp"
#include "properties/policy_iteration/rounds.hpp"

namespace exactmdp::book::pi_is_newton {

using Vector = std::vector<Rational>;

Vector residual(const Model& model, const Vector& v) {
  return optimal_operator(model, v) - v;
}

/// V - (γ P_π - I)^(-1) B(V).
Vector newton_step(const Model& model, const Policy& slope, const Vector& v) {
  return v + discounted_sum(model, slope, residual(model, v));
}

/// κ, the largest sum of the differences between two policies' rows.
Rational change_of_slope(const Model& model, const Policy& p, const Policy& q) {
  return largest(for_each_state(model, [&](State s) {
    Vector row(model.state_count());
    for (const auto& [next, probability] : model.transitions(p[s])) row[next] += probability;
    for (const auto& [next, probability] : model.transitions(q[s])) row[next] -= probability;
    return sum_of(absolute(row));
  }));
}

void prove_error_bound(Given<Rational>& given, Proof<Rational>& proof, const Policy& policy,
                       const Vector& v) {
  const Model& model = given.model();
  const Rational& discount = model.discount();
  const Vector optimum = given.optimal_values();
  const Policy p = given.greedy_policy("p", optimum);
  const Vector y = optimum - v;
  const Vector bend = discount * (next_step_mean(model, p, y) - next_step_mean(model, policy, y));
  const Vector gaps = optimum - policy_operator(model, policy, optimum);
  const Rational gap_bound = discount * change_of_slope(model, p, policy) * sup_norm(y);
  proof.from(gaps)
      .equals(policy_operator(model, p, v) - policy_operator(model, policy, v) + bend, "affine")
      .at_most(bend, "π is greedy for V")
      .at_most(gap_bound, "the rows differ by at most κ");
  proof.from(sup_distance(optimum, given.value_of(policy)))
      .at_most(horizon(discount) * largest(gaps), "the loss is at most H gaps")
      .at_most(horizon(discount) * gap_bound, "the bound on the gaps")
      .tight("|V* - V^π| <= γ H κ |V* - V|");
}

void chain(Given<Rational>& given, Proof<Rational>& proof) {
  const Model& model = given.model();
  const Vector v = given.values("V");
  const Vector u = given.values("U");
  const Policy policy = given.greedy_policy("π", v);
  const Policy slope = proof.unless_twin(policy, given.policy("the twin's slope"));
  const Vector tangent =
      residual(model, v) + model.discount() * next_step_mean(model, slope, u - v) - (u - v);

  proof.from(residual(model, u))
      .at_least(policy_operator(model, policy, u) - u, "the best action is as good as π's")
      .equals(tangent, "T_π is affine, and π is greedy for V")
      .qed("B lies above its tangent");
  proof.from(newton_step(model, slope, v))
      .equals(given.value_of(policy), "the tangent is T_π U - U")
      .qed("the Newton step leads to V^π");
  prove_error_bound(given, proof, policy, v);
}

void library_run(Given<Rational>& given, Proof<Rational>& proof) {
  const std::vector<Policy> policies = howard_policies(given.model(), given.policy("the first"));
  for (std::size_t k = 1; k < policies.size(); ++k) {
    proof.from(newton_step(given.model(), policies[k], given.value_of(policies[k - 1])))
        .equals(given.value_of(policies[k]), "each policy is greedy for the value before")
        .qed("a round is a Newton step");
  }
}

Example witness(const Rational& discount) {
  return {.model = leave_model(-2 * discount, 0, discount), .values = {{1, -1}}};
}

TEST(pi_is_newton, holds_exactly) {
  check_exactly(chain, maximising_models());
}

TEST(pi_is_newton, holds_on_larger_models) {
  check_on_larger_models(chain, maximising_models());
}

TEST(pi_is_newton, holds_for_the_library) {
  check_exactly(library_run);
}

TEST(pi_is_newton, is_tight) {
  check_witness(chain, {witness});
}

TEST(pi_is_newton, rejects_its_twin) {
  check_false_twin(chain, "the slope of any policy",
                   {.model = leave_model(1, 0), .policies = {{1, 0}}},
                   {.family = maximising_models()});
}

}  // namespace exactmdp::book::pi_is_newton
