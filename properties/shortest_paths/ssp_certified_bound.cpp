/** \page ssp_certified_bound What a residual proves without a discount

## Statement

Let \f$\gamma = 1\f$. Take any \f$V\f$ and any deterministic policy \f$\pi\f$, with the residuals
\f$D = TV - V\f$ and \f$E = T_\pi V - V\f$. Let \f$\alpha\f$ and \f$\beta\f$ be the least and the
greatest of their entries. On this page the 0 of the terminal states counts in every minimum,
maximum and span, so \f$\alpha \le 0 \le \beta\f$. Define \f$W\f$ in one of two cases:

- **A.** Every policy is proper. Then \f$W\f$ is the longest duration of any policy from any state.
- **B.** Every step costs at least \f$c\f$, that is \f$r \le -c\f$, and
  \f$d = \max(\beta, -\alpha) < c\f$. Then \f$W = \norm{V} / (c - d)\f$.

In either case \f$\pi\f$ is proper, and
\f[ \norm{V - V^*} \le W \norm{D}, \qquad
   \norm{V^* - V^\pi} \le \norm{D - E} + (W - 1)(\beta - \alpha). \f]
If in each state the Q-value \f$Q_V\f$ of \f$\pi\f$'s action exceeds every other by at least
\f$W \spn(D)\f$, actions with the same reward and row aside, then \f$\pi\f$ is optimal. These are the guarantees that the library's algorithms
report at discount 1.

## Proof

Let \f$g\f$ be greedy for \f$V\f$, and let \f$\sigma\f$ be optimal.

**1. The three policies last at most \f$W\f$ steps.** In case A this is the definition, and
\uses{ssp_bellman} applies since no policy is improper. In case B let \f$q\f$ be \f$\pi\f$ or
\f$g\f$. Then \f$V - d \le T_q V \le -c + P_q V\f$, that is \f$(c - d)\,1 \le P_q V - V\f$. Multiply
by \f$P_q^j\f$ and add up:
\f[ (c - d) \sum_{j < k} P_q^j 1 \le P_q^k V - V \le 2\norm{V}. \f]
The sum is the expected number of steps among the first \f$k\f$. It stays bounded, so \f$q\f$ is
proper. Then \f$P_q^k V\f$ tends to 0, which leaves \f$(c - d)\,w_q \le \norm{V}\f$, or
\f$w_q \le W\f$.

So a proper policy exists, and an improper one pays \f$c\f$ for ever: again the theorem applies, and
\f$\sigma\f$ exists. By \uses{ssp_evaluation_bound}, \f$V^g = V + N_g D\f$, and so
\f[ -c\,w_\sigma \ge V^* \ge V^g \ge -\norm{V} - dW = -cW. \f]

**2. The error.** By the same equation, and since \f$T_\sigma V \le TV\f$,
\f[ W \min D \le N_g D = V^g - V \le V^* - V = N_\sigma (T_\sigma V - V)
   \le w_\sigma \max D \le W \max D. \f]

**3. The loss.** One backup takes one step off each duration, as \f$P_q w_q = w_q - 1\f$:
\f{align*}{
V^* - TV &\le V^* - T_\sigma V = P_\sigma (V^* - V) \le \beta \cdot P_\sigma w_\sigma \le (W - 1)\,\beta, \\
V^\pi - T_\pi V &= P_\pi N_\pi E \ge \alpha \cdot P_\pi w_\pi \ge (W - 1)\,\alpha.
\f}
Subtract the second line from the first, and add \f$TV - T_\pi V = D - E\f$.

**4. Optimality.** Each \f$Q^* - Q_V = P\,(V^* - V)\f$ is a mean of entries of \f$V^* - V\f$. By
step 2 it lies between \f$W \min D\f$ and \f$W \max D\f$, so two Q-values move against each other by
at most \f$W \spn(D)\f$. With that lead, \f$\pi\f$ is greedy for \f$V^*\f$, and hence optimal. ∎

## What is checked

Each step, with \f$V\f$ at a random distance from \f$V^*\f$ and with durations found by trying every
policy. Given the durations by \checks{Certifier}, the checker's \checks{proved_bounds} must report exactly these bounds, a loss of 0 exactly at this lead, and
nothing outside the two cases or if \f$V\f$ is not 0 at a terminal state. It must say the same of
the mirrored model that minimises. Examples stand on both sides of the thresholds \f$d < c\f$ and
\f$W \spn(D)\f$.

The error bound is attained in case A by `1>0:2/3 + end:1/3` from 0, and in case B by
`-1>0, -1>0:2/3 + end:1/3` from \f$-3/2\f$. The loss bound is attained from 0 by the second action of
`0>1, -1>2; 1>1:2/3 + end:1/3; -1>2:2/3 + end:1/3`, which loses \f$7 = 1 + 3 \cdot 2\f$. The lead is sufficient, and we do not claim that it is the
least possible.

## Why each hypothesis is needed

Outside the two cases even a residual of 0 proves nothing: in `0>0, 1>end` each \f$V \ge 1\f$ has
it. In case B the residual can hide part of each step's cost, so that \f$V\f$ pays for more steps
than it seems to. The false twin forgets this, and takes \f$W = \norm{V} / c\f$.
*/
#include "exactmdp/dp/certifier.hpp"
#include "exactmdp/graph/termination.hpp"
#include "exactmdp/model/rebuild.hpp"
#include "properties/shortest_paths/episodic.hpp"
#include "tests/support/copies.hpp"
#include "tests/support/enumeration.hpp"

namespace exactmdp::book::ssp_certified_bound {

using Vector = std::vector<Rational>;

/// The variables of the statement.
struct Candidate {
  Vector v;
  Policy policy;
  Vector optimal_change;  // D
  Vector policy_change;   // E

  [[nodiscard]] Rational lowest() const {
    return min(smallest(optimal_change), smallest(policy_change));
  }
  [[nodiscard]] Rational highest() const {
    return max(largest(optimal_change), largest(policy_change));
  }
};

/// W, or nothing outside the two cases.
std::optional<Rational> duration_bound(Proof<Rational>& proof, const Model& model,
                                       const Candidate& candidate) {
  if (!state_with_endless_policy(model)) return largest(test::true_optimum(step_counter(model)));
  Vector costs;
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    if (!model.is_terminal(model.state_of(choice))) costs.push_back(-model.reward(choice));
  }
  const Rational c = smallest(costs);
  const Rational d = max(candidate.highest(), -candidate.lowest());
  if (d >= c) return std::nullopt;
  return sup_norm(candidate.v) / proof.unless_twin(c - d, c);
}

bool has_lead(const Model& model, const Candidate& candidate, const Rational& lead) {
  const Vector q = q_values(model, candidate.v);
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    const Choice taken = candidate.policy[model.state_of(choice)];
    if (!test::are_copies(model, choice, taken) && q[choice] + lead > q[taken]) return false;
  }
  return true;
}

/// Steps 1 to 4. Returns the bounds of the statement.
Guarantee prove_bounds(Given<Rational>& given, Proof<Rational>& proof, const Candidate& candidate,
                       const Rational& steps) {
  const Model& model = given.model();
  const auto& [v, policy, optimal_change, policy_change] = candidate;
  const Vector optimum = given.optimal_values();
  const Vector value = given.value_of(policy);
  const Policy greedy = given.greedy_policy("g", v);
  const Policy optimal = given.greedy_policy("σ", optimum);
  const Model counter = step_counter(model);
  for (const Policy& q : {policy, greedy, optimal}) {
    proof.from(test::true_value(counter, q)).at_most(steps, "step 1: it lasts at most W steps");
  }

  proof.from(steps * smallest(optimal_change))
      .at_most(given.value_of(greedy) - v, "V^g - V = N_g D")
      .at_most(optimum - v, "no policy beats V*")
      .at_most(largest(optimal_change) * test::true_value(counter, optimal), "T_σ V <= TV")
      .at_most(steps * largest(optimal_change), "step 1");
  Guarantee bounds{.error_bound = steps * sup_norm(optimal_change),
                   .policy_loss_bound = sup_distance(optimal_change, policy_change) +
                                        (steps - 1) * (candidate.highest() - candidate.lowest())};
  proof.from(sup_distance(v, optimum))
      .at_most(bounds.error_bound, "step 2")
      .tight(state_with_endless_policy(model) ? "|V - V*| <= W |D| in case B"
                                              : "|V - V*| <= W |D| in case A");

  proof.from(optimum - v - optimal_change)
      .at_most(next_step_mean(model, optimal, optimum - v), "T_σ V <= TV")
      .at_most((steps - 1) * candidate.highest(), "P_σ w_σ = w_σ - 1");
  proof.from(value - v - policy_change)
      .at_least((steps - 1) * candidate.lowest(), "P_π w_π = w_π - 1");
  proof.from(optimum - value)
      .at_most(bounds.policy_loss_bound, "step 3")
      .tight("loss <= |D - E| + (W - 1) (β - α)");

  const Rational lead = steps * span_of(optimal_change);
  proof.from(span_of(q_values(model, optimum) - q_values(model, v))).at_most(lead, "step 4");
  if (proof.suppose(has_lead(model, candidate, lead), "π leads by W sp(D)")) {
    proof.from(value).equals(optimum, "π is greedy for V*").qed("π is optimal");
    bounds.policy_loss_bound = 0;
  }
  return bounds;
}

void prove_reported(Proof<Rational>& proof, const std::optional<Guarantee>& reported,
                    const std::optional<Guarantee>& proved) {
  proof.holds(reported.has_value() == proved.has_value(), "there is a bound in just the two cases");
  if (!reported || !proved) return;
  proof.from(reported->error_bound).equals(proved->error_bound, "the library's error bound");
  proof.from(reported->policy_loss_bound)
      .equals(proved->policy_loss_bound, "the library's loss bound");
}

void prove_for(Given<Rational>& given, Proof<Rational>& proof, const Vector& v,
               const Policy& policy) {
  const Model& model = given.model();
  const Candidate candidate{.v = v,
                            .policy = policy,
                            .optimal_change = optimal_operator(model, v) - v,
                            .policy_change = policy_operator(model, policy, v) - v};
  const std::optional<Rational> steps = duration_bound(proof, model, candidate);
  std::optional<Guarantee> proved;
  if (proof.suppose(steps.has_value(), "case A or case B")) {
    proof.concludes(!trapped_state(model, policy), "π is proper");
    proved = prove_bounds(given, proof, candidate, *steps);
  }

  const Certifier certifier(model);
  prove_reported(proof, certifier.certify(v, policy), proved);
  prove_reported(proof, certifier.certify(v + fraction(1, 1000), policy), std::nullopt);
  const Model mirrored = with_rewards(model, [&](Choice choice) { return -model.reward(choice); });
  prove_reported(proof, Certifier(mirrored.with_objective(Objective::min)).certify(-1 * v, policy),
                 proved);
}

void chain(Given<Rational>& given, Proof<Rational>& proof) {
  const Vector v = given.values("V");
  prove_for(given, proof, v, given.policy("π"));
}

/// Case B and the lead need small residuals, which free draws seldom have.
void near_the_optimum(Given<Rational>& given, Proof<Rational>& proof) {
  const Rational scale = power(10, -static_cast<int>(given.pick(4)));
  const Vector v = given.optimal_values() + scale * given.values("V - V*, before it is scaled");
  const Policy any = given.policy("any π");
  prove_for(given, proof, v, given.pick(3) == 0 ? any : given.greedy_policy("a greedy π", v));
}

Example costly_steps(const Rational& value) {
  return {.model = model_from("-1>0, -1>0:2/3 + end:1/3", 1),
          .values = {{value, 0}},
          .policies = {{1}}};
}

/// W sp(D) = 2, and the first action leads by the given amount.
Example leading_by(const std::string& lead) {
  return {.model = model_from(lead + ">end, 0>end; 1>1:1/2 + end:1/2", 1),
          .values = {numbers_from(lead + " 0 0")}};
}

TEST(ssp_certified_bound, holds_if_every_policy_is_proper) {
  check_on_episodes(near_the_optimum, Episodes::every_policy_ends, Objective::max,
                    test::usual_cases / 2);
}

TEST(ssp_certified_bound, holds_if_every_step_costs) {
  check_on_episodes(near_the_optimum, Episodes::steps_cost);
}

TEST(ssp_certified_bound, holds_at_the_thresholds) {
  check_examples(chain, {leading_by("2"),
                         leading_by("1.999"),
                         costly_steps(0),
                         costly_steps(fraction(-1, 1000)),
                         costly_steps(-6),
                         costly_steps(fraction(-5999, 1000)),
                         {.model = model_from("-1>0, -1>end", 1), .values = {{-1, 0}}},
                         {.model = model_from("0>0, 1>end", 1), .values = {{2, 0}}}});
}

TEST(ssp_certified_bound, is_tight) {
  const Model two_loops = model_from("0>1, -1>2; 1>1:2/3 + end:1/3; -1>2:2/3 + end:1/3", 1);
  check_witness(chain, {{.model = survivor_model()},
                        costly_steps(fraction(-3, 2)),
                        {.model = two_loops, .policies = {{1}}}});
}

TEST(ssp_certified_bound, rejects_its_twin) {
  check_false_twin(chain, "W = |V| / c in case B", costly_steps(fraction(-3, 2)));
}

}  // namespace exactmdp::book::ssp_certified_bound
