/** \page monotonicity The operators keep vectors in order

If you think more highly of every state that you might reach, you cannot think less of the state
that you are in. So a sweep keeps an optimistic guess above a pessimistic one. Contraction says how
far apart two vectors are, and this property, called *monotonicity*, says which is the higher. We
need it whenever we claim that one policy is better than another, or that an iteration approaches
its limit from one side.

## Statement

If \f$U \le V\f$ in every state, then

- \f$TU \le TV\f$,
- \f$T_\pi U \le T_\pi V\f$ for every stationary policy \f$\pi\f$, and
- \f$GU \le GV\f$, where \f$G\f$ is an *in-place sweep*: it backs up the states one at a time in
  some fixed order, and each backup reads the newest values.

## Proof

<b>Step 1. No Q-value falls.</b> For every state \f$s\f$ and action \f$a\f$,
\f{align*}{
Q_V(s,a) - Q_U(s,a) &= \gamma \sum_t P(t \mid s,a)\,(V(t) - U(t)) && \text{the rewards cancel} \\
  &\ge 0 && \text{no factor is negative.}
\f}

<b>Step 2. So no backup falls.</b> A backup is the largest Q-value of a state, or their mean under
\f$\pi\f$. Raising some numbers lowers neither their maximum nor their mean:
\f{align*}{
(TU)(s) &= \max_a Q_U(s,a) \le \max_a Q_V(s,a) = (TV)(s), \\
(T_\pi U)(s) &= \sum_a \pi(a \mid s)\,Q_U(s,a) \le \sum_a \pi(a \mid s)\,Q_V(s,a) = (T_\pi V)(s).
\f}
These are the first two claims. The minimum does not fall either, so a model that minimises is covered
too.

<b>Step 3. A sweep in place.</b> Sweep both vectors side by side. The backup of \f$s\f$ replaces
\f$U(s)\f$ by \f$(TU)(s)\f$ and \f$V(s)\f$ by \f$(TV)(s)\f$, and changes nothing else. If the
vectors were in order before it, then by step 2 they are in order after it. So they are still in order
when the sweep ends. ∎

## What is checked

Each step is checked for \checks{q_values}, \checks{optimal_operator}, \checks{policy_operator} and
\checks{optimal_sweep_in_place}. The test draws any \f$U\f$ and \f$W\f$, and takes
\f$V = \max(U, W)\f$ in each state. The statement has no constant, so it needs no witness.

## Why each hypothesis is needed

The order must hold in every state, since a backup may read any of them. The false twin asks for it
in every state but the last, where it takes \f$V = W\f$. In `0>1; 0>1` with \f$U = (0, 1)\f$ and
\f$V = (0, 0)\f$, the order holds in state 0 before a sweep. It fails there afterwards, since
\f$(TU)(0) = \gamma\f$ and \f$(TV)(0) = 0\f$.

## On your own code

`exactmdp audit --step backup --laws-only` raises some entries of a vector, and checks that no entry
of your backup falls. It checks the \ref contraction_optimal "contraction" too. The page
\ref five_theorems "on your own value iteration" has the code, in Python and C++.

## Source

Denardo \cite denardo1967 shows how much of the theory follows from monotonicity and contraction
alone.

## Notes on the tests

In high precision, rounding keeps \f$U \le V\f$. A term errs by at most \f$3\delta\f$, or by
\f$H\delta\f$ within a sweep, so the \ref rounding "slack" is \f$6H\delta\f$.
*/
#include "exactmdp/book/book.hpp"
#include "exactmdp/symbolic/checks.hpp"

namespace exactmdp::book::monotonicity {

constexpr auto chain = []<class S>(Given<S>& given, Proof<S>& proof) {
  const auto& model = given.model();
  const auto u = given.values("U");
  auto v = given.values("W");
  for (const State s : model.states()) {
    const bool last_of_several = s > 0 && s + 1 == model.state_count();
    if (proof.unless_twin(true, !last_of_several)) v[s] = max(u[s], v[s]);
  }

  const auto q_gain = q_values(model, v) - q_values(model, u);
  for (Choice a = 0; a < model.choice_count(); ++a) {
    proof.from(q_gain[a])
        .equals(model.discount() * expected_value(model, a, v - u), "the rewards cancel")
        .at_least(0, "γ, P and V - U are not negative");
  }
  proof.from(optimal_operator(model, u))
      .at_most(optimal_operator(model, v), "the best of larger numbers is larger")
      .qed("TU <= TV");

  const auto policy = given.stochastic_policy("π");
  proof.from(policy_operator(model, policy, u))
      .at_most(policy_operator(model, policy, v), "the mean of larger numbers is larger")
      .qed("T_π U <= T_π V");

  const std::vector<State> order = given.order();
  auto swept_u = u;
  auto swept_v = v;
  for (const State s : order) {
    swept_u[s] = optimal_backup(model, s, swept_u);
    swept_v[s] = optimal_backup(model, s, swept_v);
    proof.from(swept_u).at_most(swept_v, "one backup keeps the order");
  }
  proof.from(optimal_sweep_in_place(model, u, order))
      .equals(swept_u, "G backs up one state at a time")
      .at_most(swept_v, "induction over the sweep")
      .equals(optimal_sweep_in_place(model, v, order), "G backs up one state at a time")
      .qed("GU <= GV");
};

TEST(monotonicity, holds_exactly) {
  check_exactly(chain);
}

TEST(monotonicity, holds_on_larger_models) {
  check_on_larger_models(chain);
}

TEST(monotonicity, holds_in_high_precision) {
  check_with_rounding(chain, {.factor = 6, .horizon_power = 1});
}

TEST(monotonicity, rejects_its_twin) {
  check_false_twin(chain, "U <= V in every state but the last",
                   example_of(book_cases::monotonicity()), {});
}

TEST(monotonicity, is_proved_by_z3) {
  check_z3_proves(chain);
}

}  // namespace exactmdp::book::monotonicity
