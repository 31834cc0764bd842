/** \page vanishing_discount A discount near 1 asks for the gain

A discounted value adds up about \f$H = 1/(1-\gamma)\f$ steps. So it should be about \f$H\f$ times
the reward per step, and dividing by \f$H\f$ should give the gain. This page says how good that
estimate is. It tells how near to 1 a discount must be if a discounted solver is to answer a
question about the average.

## Statement

Let \f$g\f$ and \f$h\f$ solve the \ref average_optimality_equations "optimality equations", so that
\f$g = g^*\f$, and let \f$u = h + Mg\f$ be as on that page. At every discount \f$\gamma < 1\f$, the
optimal discounted value \f$V^*_\gamma\f$ has
\f[ Hg + h - \max h \le V^*_\gamma \le Hg + u - \min u. \f]
Neither \f$h\f$ nor \f$u\f$ depends on the discount. So \f$(1 - \gamma)\,V^*_\gamma\f$ tends to
\f$g^*\f$ as \f$\gamma\f$ rises to 1, and
\f[ \norm{(1 - \gamma)\,V^*_\gamma - g^*} \le (1 - \gamma) \max\big(\spn(h), \spn(u)\big). \f]
If all states have the same optimal gain, we can take \f$u = h\f$.

## Proof

Write \f$T_\gamma\f$ for the discounted operator, and recall that \f$\gamma H + 1 = H\f$.

<b>From above.</b> Put \f$x = u - \min u \ge 0\f$ and \f$U = Hg + x\f$. By
\uses{average_optimality_equations}, every action has \f$Pg \le g\f$ and \f$r + Px \le g + x\f$. So
\f{align*}{
r + \gamma PU &= \gamma H\,Pg + r + \gamma Px \\
  &\le \gamma H g + r + Px && Pg \le g \text{ and } Px \ge 0 \\
  &\le \gamma H g + g + x = U.
\f}
Hence \f$T_\gamma U \le U\f$, and by \uses{vi_monotone} such a vector lies above \f$V^*_\gamma\f$.

<b>From below.</b> Put \f$y = h - \max h \le 0\f$ and \f$L = Hg + y\f$. In each state some action
attains both optimality equations, and so has \f$Pg = g\f$ and \f$r + Py = g + y\f$. For this
action,
\f[ r + \gamma PL = \gamma H g + r + \gamma Py \ge \gamma H g + r + Py = L. \f]
Hence \f$T_\gamma L \ge L\f$, and such a vector lies below \f$V^*_\gamma\f$.

Subtract \f$Hg\f$ from both bounds, and multiply by \f$1 - \gamma\f$. ∎

## What is checked

Each step on \checks{optimal_operator}, at discounts from 0 to 999/1000, with the solution that
\checks{average_policy_iteration} finds. In `2>1; 1>1` a single bonus comes before a gain of 1,
which attains the upper bound. In `0>1; 1>1` a single step is lost before a gain of 1, which attains
the lower one. Both attain the bound on the error, so its order cannot be improved.

## Why each hypothesis is needed

The false twin takes \f$u = h\f$ in every model. In `0>1, 5>2; 1>1; 0>2` the optimal bias is
\f$(-1, 0, 0)\f$, which knows nothing of the reward of 5, since taking that forfeits the gain. But
at \f$\gamma = 1/2\f$ it is worth taking, and \f$V^*_\gamma(0) = 5\f$ is above the twin's bound of
2.

## Source

Blackwell \cite blackwell1962 studied the average reward through discounts near 1.
*/
#include "exactmdp/dp/bounds.hpp"
#include "properties/average/gains.hpp"

namespace exactmdp::book::vanishing_discount {

using Vector = std::vector<Rational>;

void chain(Given<Rational>& given, Proof<Rational>& proof) {
  const Model& discounted = given.model();
  const Model model = discounted.with_discount(1);
  const Rational& discount = discounted.discount();
  const Rational steps = horizon(discount);
  const Solution found = average_policy_iteration(model).exact.value();
  const LaurentTerms& terms = std::get<LaurentTerms>(found.certificate);
  proof.holds(solves_optimality_equations(model, found.policy, terms),
              "g and h solve the equations");
  const Vector& g = terms.gain;
  const Vector& h = terms.bias;
  const Vector u = proof.unless_twin(h + least_multiplier(model, terms) * g, h);
  const Vector optimum = given.optimal_values();

  const Vector x = u - smallest(u);
  proof.from(optimal_operator(discounted, steps * g + x))
      .at_most(discount * steps * g + optimal_operator(model, x), "Pg <= g and Px >= 0")
      .at_most(steps * g + x, "r + Px <= g + x");
  proof.from(optimum)
      .at_most(steps * g + x, "a vector that sweeps lower lies above V*")
      .tight("V* <= H g + u - min u", {steps * g, x});

  const Vector y = h - largest(h);
  proof.from(optimal_operator(discounted, steps * g + y))
      .at_least(discount * steps * g + policy_operator(model, found.policy, y),
                "Pg = g and Py <= 0")
      .equals(steps * g + y, "r + Py = g + y");
  proof.from(steps * g + y)
      .at_most(optimum, "a vector that sweeps raise lies below V*")
      .tight("H g + h - max h <= V*", {steps * g, y});

  proof.from(sup_distance((1 - discount) * optimum, g))
      .at_most((1 - discount) * max(span_of(h), span_of(u)), "multiply by 1 - γ")
      .tight("|(1 - γ) V* - g*| <= (1 - γ) max(sp h, sp u)");
}

Example head_start(const Rational& discount) {
  return {.model = model_from("2>1; 1>1", discount)};
}

Example late_start(const Rational& discount) {
  return {.model = model_from("0>1; 1>1", discount)};
}

TEST(vanishing_discount, holds_exactly) {
  check_exactly(chain, maximising_models());
}

TEST(vanishing_discount, holds_on_larger_models) {
  check_on_larger_models(chain, maximising_models());
}

TEST(vanishing_discount, is_tight) {
  check_witness(chain, {head_start, late_start});
}

TEST(vanishing_discount, rejects_its_twin) {
  check_false_twin(chain, "the bias in place of u",
                   {.model = model_from("0>1, 5>2; 1>1; 0>2", fraction(1, 2))},
                   {.family = maximising_models()});
}

}  // namespace exactmdp::book::vanishing_discount
