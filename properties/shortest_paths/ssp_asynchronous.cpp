/** \page ssp_asynchronous Without a discount too, states may be updated in any order

In the \ref gridworld "gridworld" a policy can walk into a wall for ever, so we have no contraction
to lean on. Order takes its place. Trap the values between a vector that sweeps can only raise and
one that they can only lower. Updates of single states cannot escape from the trap, and each time
that every state has had its turn, both walls move in by one sweep.

## Statement

Let \f$\gamma = 1\f$, under the two hypotheses of \ref ssp_bellman. From any
\f$V_0\f$, update one state at a time by \f$V(s) \leftarrow (TV)(s)\f$. An *epoch* is a stretch of
updates that includes every state. There are vectors \f$L \le V_0 \le U\f$ such that, at any time
after \f$j\f$ disjoint epochs,
\f[ T^j L \le V \le T^j U. \f]
Both sides tend to \f$V^*\f$. So the values converge to \f$V^*\f$ if no state is left out for good.
In-place sweeps are a special case, in which each sweep is an epoch.

## Proof

<b>The walls.</b> By \uses{ssp_bellman}, some proper policy \f$p\f$ has \f$T_p V^* = TV^* = V^*\f$.
Its durations are at least 1, so there are numbers \f$b_1, b_2 \ge 0\f$ with
\f[ L = V^* - b_1\,w_p \le V_0 \le V^* + b_2 = U. \f]
By \uses{ssp_evaluation_bound}, \f$P_p w_p = w_p - 1\f$. Hence
\f$TL \ge T_p L = V^* - b_1\,(w_p - 1) \ge L\f$. No row sums to more than 1, so
\f$TU \le TV^* + b_2 = U\f$. By \uses{monotonicity}, the vectors \f$L_j = T^j L\f$ therefore rise,
and the vectors \f$U_j = T^j U\f$ fall.

<b>One update.</b> Suppose that \f$L_j \le V \le U_j\f$, as is true at first with \f$j = 0\f$. By
monotonicity, an update of \f$s\f$ writes a number with
\f[ L_j(s) \le L_{j+1}(s) \le (TV)(s) \le U_{j+1}(s) \le U_j(s). \f]
The outer inequalities say that the supposition still holds. The inner ones say that each entry that
is written from now on lies between the next two walls.

<b>One epoch.</b> After an epoch every entry has been written, so \f$L_{j+1} \le V \le U_{j+1}\f$.
By induction this holds for all \f$j\f$. The walls are iterates of value iteration, which tend to
\f$V^*\f$ from any start by \ref ssp_bellman. ∎

## What is checked

The walls, and each update of a run of \checks{asynchronous_value_iteration} on a random schedule.
The run may stop before the schedule ends only at \f$V^*\f$. A test cannot take the limit. With one
state each update is an epoch, and the values then stay on the lower wall if they start below
\f$V^*\f$, and on the upper wall if they start above it.

## Why each hypothesis is needed

What counts is that each state has had its turn, and not how much work was done. The false twin
takes any \f$n\f$ updates for an epoch. In `-1>end; -1>end` from 0, updating the first state again
and again leaves the second at 0, and above \f$TU = -1\f$.

If a loop is free, the walls need not meet, since \f$T\f$ may have many fixed points.

## Source

The argument by nested sets is due to Bertsekas \cite bertsekas1982. The book of Bertsekas and
Tsitsiklis \cite bertsekas1989 develops it.
*/
#include "exactmdp/book/enumeration.hpp"
#include "exactmdp/dp/asynchronous.hpp"
#include "properties/shortest_paths/episodic.hpp"

namespace exactmdp::book::ssp_asynchronous {

using Vector = std::vector<Rational>;

struct Walls {
  Vector lower;
  Vector upper;
};

/// L and U, with the least b_1 and b_2 that enclose the start.
Walls first_walls(Given<Rational>& given, Proof<Rational>& proof, const Vector& start) {
  const Model& model = given.model();
  const Vector optimum = given.optimal_values();
  const Policy p = given.greedy_policy("p", optimum);
  const Vector w = true_value(step_counter(model), p);
  const Vector ones = ones_before_the_end(model);
  const Rational b_1 = weighted_norm(
      for_each_state(model, [&](State s) { return max(optimum[s] - start[s], Rational(0)); }), w);
  const Rational b_2 = max(largest(start - optimum), Rational(0));
  Walls walls{.lower = optimum - b_1 * w, .upper = optimum + b_2 * ones};

  proof.from(walls.lower)
      .at_most(start, "b_1 is large enough")
      .at_most(walls.upper, "and so is b_2");
  proof.from(optimal_operator(model, walls.lower))
      .at_least(policy_operator(model, p, walls.lower), "the best action is as good as p's")
      .equals(optimum - b_1 * (w - ones), "P_p w_p = w_p - 1")
      .at_least(walls.lower, "b_1 >= 0");
  proof.from(optimal_operator(model, walls.upper)).at_most(walls.upper, "rows sum to at most 1");
  return walls;
}

/// The start, and the values after each update that the library makes.
std::vector<Vector> library_run(const Model& model, const std::vector<State>& schedule,
                                const Vector& start) {
  std::vector<Vector> seen;
  const auto watch = [&](const Iterate<Rational>& update) { seen.push_back(update.values); };
  asynchronous_value_iteration(
      model, [&](std::uint64_t step) { return schedule.at(step); },
      {.tolerance = 0, .max_iterations = schedule.size(), .start = start, .observer = watch});
  return seen;
}

void chain(Given<Rational>& given, Proof<Rational>& proof) {
  const Model& model = given.model();
  const Vector start = given.values("V_0");
  Walls walls = first_walls(given, proof, start);
  std::vector<State> schedule(std::size_t{5} * model.visible_state_count());
  for (State& s : schedule) s = given.pick(model.visible_state_count());
  const std::vector<Vector> v = library_run(model, schedule, start);
  proof.holds(v.size() > schedule.size() || v.back() == given.optimal_values(),
              "the run stops early only at V*");

  Vector waiting = ones_before_the_end(model);  // 1 in each state that the epoch still lacks.
  for (std::size_t k = 1; k < v.size(); ++k) {
    const State s = schedule[k - 1];
    const Walls next{optimal_operator(model, walls.lower), optimal_operator(model, walls.upper)};
    proof.from(v[k][s]).equals(optimal_backup(model, s, v[k - 1]), "the library's update");
    proof.from(walls.lower[s])
        .at_most(next.lower[s], "the lower wall rises")
        .at_most(v[k][s], "monotonicity")
        .at_most(next.upper[s], "monotonicity")
        .at_most(walls.upper[s], "the upper wall falls");
    waiting[s] = 0;
    if (proof.unless_twin(largest(waiting) == 0, k % model.visible_state_count() == 0)) {
      walls = next;
      waiting = ones_before_the_end(model);
    }
    proof.from(walls.lower).at_most(v[k], "an epoch writes every entry").tight("T^j L <= V");
    proof.from(v[k]).at_most(walls.upper, "an epoch writes every entry").tight("V <= T^j U");
  }
}

Example from_above(const Rational& going_on) {
  return {.model = survivor(going_on).model, .values = {{20, 0}}};
}

TEST(ssp_asynchronous, holds_exactly) {
  check_on_episodes(chain, Episodes::loops_lose);
}

TEST(ssp_asynchronous, holds_on_larger_models) {
  check_on_larger_episodes(chain, Episodes::loops_lose);
}

TEST(ssp_asynchronous, is_tight) {
  check_witness(chain, {survivor, from_above}, {.every_time = true});
}

TEST(ssp_asynchronous, rejects_its_twin) {
  check_twin_on_episodes(chain, Episodes::loops_lose, "any n updates make an epoch",
                         {.model = model_from("-1>end; -1>end", 1)});
}

}  // namespace exactmdp::book::ssp_asynchronous
