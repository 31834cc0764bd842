/** \page contraction_optimal The optimality operator is a contraction

The operator \f$T\f$ takes the best action, and the best action for one guess \f$U\f$ need not be
the best for another guess \f$V\f$. One might fear that two close guesses could therefore be driven
apart. They cannot: every single action gets nearly the same Q-value from both, and so the best
Q-values are close too. This is the central fact of discounted dynamic programming. The existence of
an optimal value, the convergence of value iteration and its error bounds all follow from it.

## Statement

For all vectors \f$U\f$ and \f$V\f$,
\f[ \norm{TU - TV} \le \gamma \norm{U - V}. \f]

## Proof

Recall that \f$(TV)(s) = \max_a Q_V(s,a)\f$, where the Q-value
\f[ Q_V(s,a) = r(s,a) + \gamma \sum_t P(t \mid s,a)\,V(t) \f]
is the action's reward, plus the discounted mean of \f$V\f$ over the next state.

Fix a state \f$s\f$. The only difficulty is that \f$(TU)(s)\f$ and \f$(TV)(s)\f$ may take their maxima
at different actions. \uses{max_difference} removes it: two maxima differ by no more than the Q-values
of some single action do. That is the first line, and from then on both terms use the same action:
\f{align*}{
|(TU)(s) - (TV)(s)| &\le \max_a |Q_U(s,a) - Q_V(s,a)| \\
  &= \gamma \max_a \Bigl|\sum_t P(t \mid s,a)\,(U(t) - V(t))\Bigr| && \text{the rewards cancel} \\
  &\le \gamma \max_a \sum_t P(t \mid s,a)\,|U(t) - V(t)| && \text{the triangle inequality} \\
  &\le \gamma \norm{U - V} && \text{rows sum to 1.}
\f}
In the last line, each \f$|U(t) - V(t)|\f$ is at most \f$\norm{U - V}\f$, and so is any weighted mean
of them. The result holds for every \f$s\f$, and so for the state in which the left side is largest.
There the left side is \f$\norm{TU - TV}\f$. ∎

## What is checked

Each line is checked in each state, for \checks{optimal_operator}, \checks{optimal_backup},
\checks{q_value} and \checks{expected_value}, both when the model maximises and when it minimises.
The witness is LOOP with \f$U = 1\f$ and \f$V = 0\f$.

## Why each hypothesis is needed

Rows must not sum to more than 1, and \f$\gamma < 1\f$ is what makes the inequality a contraction.
The false twin claims the smaller modulus \f$\gamma^2\f$, which the witness refutes.

## On your own code

`exactmdp audit --step backup --laws-only` gives your backup pairs of vectors, and checks this
inequality and \ref monotonicity "monotonicity" on its answers. It needs no right answer, so it
suits a sweep in place too. Without `--laws-only`, the backup must also be \f$T\f$. The page
\ref five_theorems "on your own value iteration" has the code, in Python and C++.

## Source

The argument goes back to Shapley \cite shapley1953, who gave it for games. Blackwell
\cite blackwell1965 and Denardo \cite denardo1967 made it the basis of the discounted theory.

## Notes on the tests

In high precision a term is two backups, or one backup of a vector of size \f$2M\f$, and at most
four more operations. It errs by at most \f$3\delta\f$, so the \ref rounding "slack" is \f$6\delta\f$.
*/
#include "exactmdp/book/book.hpp"
#include "exactmdp/symbolic/checks.hpp"

namespace exactmdp::book::contraction_optimal {

constexpr auto chain = []<class S>(Given<S>& given, Proof<S>& proof) {
  const auto& model = given.model();
  const S discount = model.discount();
  const S modulus = proof.unless_twin(discount, discount * discount);
  const auto u = given.values("U");
  const auto v = given.values("V");
  const auto tu = optimal_operator(model, u);
  const auto tv = optimal_operator(model, v);

  const auto q_gap = [&](Choice a) { return abs(q_value(model, a, u) - q_value(model, a, v)); };
  const auto gap_of_means = [&](Choice a) { return abs(expected_value(model, a, u - v)); };
  const auto mean_gap = [&](Choice a) { return expected_value(model, a, absolute(u - v)); };

  for (const State s : model.states()) {
    proof.from(abs(tu[s] - tv[s]))
        .at_most(largest_over_choices(model, s, q_gap), "max-difference")
        .equals(discount * largest_over_choices(model, s, gap_of_means), "the rewards cancel")
        .at_most(discount * largest_over_choices(model, s, mean_gap), "triangle inequality")
        .at_most(modulus * sup_distance(u, v), "a discounted mean is at most modulus × |U - V|")
        .tight("|TU - TV| <= γ |U - V|");
  }
};

Example witness(const Rational& discount) {
  return example_of(book_cases::contraction_optimal(discount));
}

TEST(contraction_optimal, holds_exactly) {
  check_exactly(chain);
}

TEST(contraction_optimal, holds_on_larger_models) {
  check_on_larger_models(chain);
}

TEST(contraction_optimal, holds_in_high_precision) {
  check_with_rounding(chain, {.factor = 6});
}

TEST(contraction_optimal, is_tight) {
  check_witness(chain, {witness}, {.every_time = true});
}

TEST(contraction_optimal, rejects_its_twin) {
  check_false_twin(chain, "γ² in place of γ", witness(fraction(1, 2)), {});
}

TEST(contraction_optimal, is_proved_by_z3) {
  check_z3_proves(chain, {.shapes = {{3, 2}, {4, 3}}});
}

}  // namespace exactmdp::book::contraction_optimal
