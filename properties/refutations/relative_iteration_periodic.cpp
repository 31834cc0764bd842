/** \page relative_iteration_periodic False: relative value iteration always converges

Without a discount, value iteration grows by about the gain in each sweep. Subtracting one state's
entry after each sweep removes the growth, and it seems that what is left must settle. It need not,
if the chain has a rhythm.

## The claim

At \f$\gamma = 1\f$, the iterates \f$V_{k+1} = TV_k - (TV_k)(z)\f$ converge, where \f$z\f$ is the
last state. In particular they never alternate between two different vectors.

## Counterexample

The two states of `4>1; 0>0` take turns, and the gain is 2. From \f$V_0 = (0, 0)\f$ a sweep gives
\f$V_1 = (4, 0)\f$. The next gives \f$(4, 4)\f$, which is \f$(0, 0)\f$ again after the subtraction.
The first state is ahead by 4 after an odd number of steps, and by nothing after an even number.
The bracket of Odoni \cite odoni1969 stays at \f$[0, 4]\f$ for ever.

## The repair

Take half a step, which is the \uses{aperiodicity_transform} of Schweitzer \cite schweitzer1971.
Here that leads to \f$(2, 0)\f$ at once, where \f$TV - V = 2\f$ in both states. Where the rows
overlap, \uses{relative_value_iteration} gives a rate.

No step size helps if the states have different optimal gains. In `1>0; 0>1` the bracket of
\uses{odoni_bounds} must hold both 0 and 1. Policy iteration solves such models.

## What is checked

The counterexample and a random search with \checks{optimal_operator}. The library's
\checks{relative_value_iteration} must solve the cycle in one step, and must report that it did not
converge on the two loops, which \checks{average_policy_iteration} solves.
*/
#include "properties/average/gains.hpp"

namespace exactmdp::book::relative_iteration_periodic {

void claim(Given<Rational>& given, Proof<Rational>& proof) {
  const auto sweep = [&](const auto& v) { return relative_step(given.model(), 1, v); };
  const auto v = iterates(sweep, given.values("V_0"), 4);
  if (!proof.suppose(v[4] == v[2], "the iterates repeat after two sweeps")) return;
  proof.from(v[3]).equals(v[2], "the claim").qed("they do not alternate");
}

Model cycle() {
  return to_model(book_cases::relative_iteration_periodic().draft);
}

TEST(relative_iteration_periodic, has_a_counterexample) {
  check_counterexample(claim, {.model = cycle()});
}

TEST(relative_iteration_periodic, falls_to_random_search) {
  check_search_refutes(claim, 2, {.discounts = {1}, .terminal_states = false});
}

TEST(relative_iteration_periodic, can_be_repaired) {
  const auto [v, result] = watch_relative_run(cycle(), {.tolerance = 0});
  EXPECT_TRUE(result.succeeded());
  EXPECT_EQ(result.iterations, 1);
  EXPECT_EQ(v.back(), numbers_from("2 0"));
  EXPECT_EQ(result.values, numbers_from("2 2"));
}

TEST(relative_iteration_periodic, stays_false_where_the_gains_differ) {
  const Model model = model_from("1>0; 0>1", 1);
  EXPECT_EQ(watch_relative_run(model, {.max_iterations = 100}).result.stop, Stop::iteration_cap);
  EXPECT_EQ(average_policy_iteration(model).run.values, numbers_from("1 0"));
}

}  // namespace exactmdp::book::relative_iteration_periodic
