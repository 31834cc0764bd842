/** \page greedy_loss_value Nearly right values give a nearly optimal policy

Suppose that every value is right to within \f$e\f$. A Q-value reads the values one step later, so
it is right to within \f$\gamma e\f$. A bad action may be overrated by that much while the best one
is underrated by as much, and so the greedy choice can be \f$2\gamma e\f$ worse than the best. The
policy may make such a mistake at every step, which multiplies it by \f$H\f$. So good values do give
a good policy, but the longer the horizon, the better they must be.

## Statement

If \f$\pi\f$ is greedy for \f$V\f$, under any tie-break, then
\f[ \norm{V^* - V^\pi} \le 2\gamma H \norm{V - V^*}. \f]

## Proof

Let \f$e = \norm{V - V^*}\f$ be the error of the values, and \f$\ell = \norm{V^* - V^\pi}\f$ the loss
of the policy. We know one thing about \f$\pi\f$: it is greedy, so \f$T_\pi V = TV\f$. That speaks of
\f$V\f$ alone. So the plan is to go from \f$V^*\f$ to \f$V\f$, exchange \f$T\f$ for \f$T_\pi\f$ there,
and go on to \f$V^\pi\f$.

Two facts let us move. By \uses{banach_fixed_point}, \f$V^* = TV^*\f$ and \f$V^\pi = T_\pi V^\pi\f$.
By \uses{contraction_optimal} and \uses{contraction_policy}, exchanging the vector under \f$T\f$ or
\f$T_\pi\f$ changes each entry by at most \f$\gamma\f$ times the distance between the two vectors.
Each line below makes one exchange, and holds in every state:
\f{align*}{
V^* &= TV^* && \text{a fixed point} \\
  &\le TV + \gamma e && V \text{ for } V^* \\
  &= T_\pi V + \gamma e && \pi \text{ is greedy} \\
  &\le T_\pi V^* + 2\gamma e && V^* \text{ for } V \\
  &\le T_\pi V^\pi + 2\gamma e + \gamma \ell && V^\pi \text{ for } V^* \\
  &= V^\pi + 2\gamma e + \gamma \ell && \text{a fixed point.}
\f}
The first \f$\gamma e\f$ is how much \f$V\f$ may underrate the best action, and the second is how much
it may overrate the chosen one. The term \f$\gamma \ell\f$ is the loss from the next step on.

No policy is better than optimal, so \f$\ell\f$ is the largest entry of \f$V^* - V^\pi\f$. In the
state that has this entry, the chain says that
\f[ \ell \le 2\gamma e + \gamma \ell. \f]
Move \f$\gamma \ell\f$ to the left and divide by \f$1 - \gamma\f$, to get
\f$\ell \le 2\gamma e/(1 - \gamma) = 2\gamma H e\f$. ∎

## What is checked

Each line is checked for a random tie-break among \checks{greedy_choices}, and so is its mirror image,
which a model that minimises needs. The conclusion is checked against \checks{greedy_loss_bound}.

The witness is LEAVE\f$(-2\gamma, 0)\f$, where leaving is optimal and \f$V^* = 0\f$. The estimate
\f$V = (1, -1)\f$ has \f$e = 1\f$, and gives both actions the Q-value \f$-\gamma\f$. So staying is
greedy, and it pays \f$-2\gamma\f$ for ever, which is a loss of \f$2\gamma H\f$.

## Why each hypothesis is needed

A policy that is not greedy can lose any amount, even at \f$V = V^*\f$. The factor 2 is there because
one action can be overrated while another is underrated. The false twin drops it.

## On your own code

`exactmdp audit --step greedy` checks the hypothesis: your choice for a vector \f$V\f$ must be
greedy. A gap of \f$\eta\f$ to the best Q-value adds at most \f$H\eta\f$ to the bound. So at the
tolerance \f$\varepsilon\f$, the audit allows \f$\eta \le \varepsilon/H\f$. The page
\ref five_theorems "on your own value iteration" has the code, in Python and C++.

## Source

The bound is due to Singh and Yee \cite singh1994. See also \cite bertsekas1996.

## Notes on the tests

In high precision the policy is greedy for Q-values that err by \f$\delta\f$. So \f$TV\f$ and
\f$T_\pi V\f$ may differ by \f$2\delta\f$, which adds \f$2H\delta\f$ to the loss. A line of the
chain errs by at most \f$8\delta\f$, and the bound by \f$4H^2\delta\f$. The \ref rounding "slack" is
\f$16H^2\delta\f$.
*/
#include "exactmdp/book/book.hpp"
#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/symbolic/checks.hpp"

namespace exactmdp::book::greedy_loss_value {

constexpr auto chain = []<class S>(Given<S>& given, Proof<S>& proof) {
  const auto& model = given.model();
  const S discount = model.discount();
  const auto v = given.values("V");
  const Policy policy = given.greedy_policy("π", v);
  const auto t = operator_of(model);
  const auto t_pi = operator_of(model, policy);
  const auto optimum = given.optimal_values();
  const auto value = given.value_of(policy);
  const S error = sup_distance(v, optimum);
  const S loss = sup_distance(optimum, value);
  const S misjudged = discount * error;
  const S total = S(2) * misjudged + discount * loss;

  for (const S& sign : {S(1), S(-1)}) {
    proof.from(sign * optimum)
        .equals(sign * t(optimum), "V* is a fixed point")
        .at_most(sign * t(v) + misjudged, "V for V*")
        .equals(sign * t_pi(v) + misjudged, "π is greedy for V")
        .at_most(sign * t_pi(optimum) + S(2) * misjudged, "V* for V")
        .at_most(sign * t_pi(value) + total, "V^π for V*")
        .equals(sign * value + total, "V^π is a fixed point");
  }
  proof.from(loss).at_most(total, "in the state of the largest loss");
  const S bound = greedy_loss_bound(discount, error);
  proof.from(loss)
      .at_most(proof.unless_twin(bound, bound / S(2)), "rearrange")
      .tight("loss <= 2 γ H |V - V*|");
};

Example witness(const Rational& discount) {
  return example_of(book_cases::greedy_loss_value(discount));
}

TEST(greedy_loss_value, holds_exactly) {
  check_exactly(chain);
}

TEST(greedy_loss_value, holds_on_larger_models) {
  check_on_larger_models(chain);
}

TEST(greedy_loss_value, holds_in_high_precision) {
  check_with_rounding(chain, {.factor = 16, .horizon_power = 2});
}

TEST(greedy_loss_value, is_tight) {
  check_witness(chain, {witness});
}

TEST(greedy_loss_value, rejects_its_twin) {
  check_false_twin(chain, "the bound without its factor 2", witness(fraction(1, 2)), {});
}

TEST(greedy_loss_value, is_proved_by_z3) {
  check_z3_proves(chain);
}

}  // namespace exactmdp::book::greedy_loss_value
