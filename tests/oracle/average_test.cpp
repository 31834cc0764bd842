// The average reward and the Q-values of endless questions, against every stationary policy.
#include <sstream>

#include <gmock/gmock.h>

#include "exactmdp/exactmdp.hpp"
#include "exactmdp/generators/models.hpp"
#include "exactmdp/model/rebuild.hpp"
#include "tests/support/claims.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/laurent.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

const Question average{.criterion = Criterion::average};

Model draw_any_model() {
  return to_model(*rc::gen::oneOf(model_drafts(), undiscounted_drafts()));
}

Solution saved_and_read(const Model& model, const Solution& solution) {
  std::stringstream file;
  write_json_solution(file, model, solution);
  return read_json_solution(file, model);
}

TEST(Average, AgreesWithEveryStationaryPolicy) {
  check_property(
      [] {
        const Model model = draw_any_model();
        const LaurentTerms best = true_optimal_terms(model);
        const Solution solution = solve(model, average);
        RC_ASSERT(solution.values == packed(best.gain));
        RC_ASSERT(solution.laurent_terms()->bias == best.bias);
        RC_ASSERT(true_terms(model, solution.policy).gain == best.gain);
        RC_ASSERT(saved_and_read(model, solution) == solution);

        const Policy any = *rc::gen::elementOf(all_policies(model));
        const LaurentTerms own = true_terms(model, any);
        RC_ASSERT(evaluate(model, average, any).values == packed(own.gain));
        const Verdict verdict =
            judge(model, average, {.policy = as_stochastic(model, any)}, {.tolerance = 0});
        // Rewards that differ past the digits of a double are equal as a solver holds them.
        RC_ASSERT((verdict.passed() && verdict.reading == Reading::exact) ==
                  (own.gain == best.gain));
      },
      200);
}

TEST(Average, RelativeValuesSolveThePolicysEquationWhereItKeepsReturning) {
  check_property([] {
    const Model model = draw_any_model();
    const Solution solution =
        solve(model, Question{.tolerance = power(10, -6), .criterion = Criterion::average});
    const PackedValues h = solution.relative_values().value();
    for (const State state : model.states()) {
      const Choice taken = solution.policy[state];
      // A state is recurrent if it has a share of the long run that starts there.
      const Model counting = with_rewards(model, [&](Choice c) { return c == taken ? 1 : 0; });
      if (true_terms(counting, solution.policy).gain[state] == 0) continue;
      Rational residual = model.reward(taken) - h[state].finite() - solution.values[state].finite();
      for (const auto& [next, p] : model.transitions(taken)) residual += p * h[next].finite();
      RC_ASSERT(abs(residual) <= solution.error_bound);
    }
  });
}

TEST(Average, StatesOnTheWayToAClassHaveRelativeValuesToo) {
  // States 0 and 1 have the gain 2, and the biases 14/3 and 4/3. State 3 has another gain.
  const Model model = model_from("6>1:1/2 + 2:1/2; 1>0:1/2 + 2:1/2; 2>2; 9>3", 1);
  const Question question{.tolerance = power(10, -6), .criterion = Criterion::average};
  const std::vector<double> h = solve(model, question).relative_values().value().nearest_doubles();
  EXPECT_NEAR(h[0] - h[2], 14.0 / 3, 1e-5);
  EXPECT_NEAR(h[1] - h[2], 4.0 / 3, 1e-5);
}

TEST(Average, AGainNearTheLargestDoubleIsBounded) {
  const Model model = model_from("-1e308>0:1/2 + 1:1/2; -1.7e308>0:1/2 + 1:1/2", 1);
  const Question question{.tolerance = power(10, -6), .criterion = Criterion::average};
  const Solution solution = solve(model, question);
  EXPECT_LE(abs(solution.values[0].finite() + 135 * power(10, 306)), solution.error_bound);
  EXPECT_TRUE(verify(model, question, solution).accepted());
}

TEST(Average, TheCheckerAcceptsOnlyTheOptimalGainAndBias) {
  check_property([] {
    const Model model = draw_any_model();
    const LaurentTerms best = true_optimal_terms(model);
    const Solution right = rounded(solve(model, average), fraction(1, 1000));
    RC_ASSERT(verify(model, average, right).accepted());
    RC_ASSERT(!verify(model.with_discount(1), right).accepted());
    for (const Policy& policy : all_policies(model)) {
      Solution claim = unrounded(right);
      claim.policy = policy;
      claim.certificate = true_terms(model, policy);
      claim.values = packed(claim.laurent_terms()->gain);
      const bool is_true =
          claim.laurent_terms()->gain == best.gain && claim.laurent_terms()->bias == best.bias;
      if (!is_true) RC_ASSERT(!verify(model, average, claim).accepted());
    }
    Solution forged = unrounded(right);
    const State state = *rc::gen::inRange(State{0}, model.visible_state_count());
    forged.values[state] = forged.values[state].finite() + power(10, -40);
    RC_ASSERT(!verify(model, average, forged).accepted());
  });
}

/// The optimal value of a new state that can take only this choice. No other state leads to it.
Extended value_of_taking(const Model& model, Choice choice) {
  RowBuilder rows(model.state_count() + 1);
  const auto add = [&](Choice own) {
    const Action action = action_of(model, own);
    rows.add_choice(action.name, action.reward, action.successors);
  };
  for (const State state : model.states()) {
    rows.add_state();
    for (const Choice own : model.choices(state)) add(own);
  }
  rows.add_state();
  add(choice);
  const Model wider = std::move(rows).build(model.discount(), model.objective());
  return model.discount() < 1 ? true_optimum(wider).back()
                              : limit_of(true_optimal_terms(wider)).back();
}

TEST(QValues, AreTheValuesOfTakingEachActionFirst) {
  check_property(
      [] {
        const Model model = draw_any_model();
        const Choice choice =
            *rc::gen::inRange(Choice{0}, model.choices(model.visible_state_count() - 1).back() + 1);
        const Extended right = value_of_taking(model, choice);
        const Question exactly{.q_values = true};
        Solution solution = solve(model, exactly);
        RC_ASSERT((*solution.q_values)[choice] == right);
        RC_ASSERT(saved_and_read(model, solution) == solution);
        RC_ASSERT(verify(model, exactly, solution).accepted());

        const Rational tolerance = power(10, -*rc::gen::element(2, 6, 30));
        Solution near = solve(model, Question{.tolerance = tolerance, .q_values = true});
        RC_ASSERT(magnitude((*near.q_values)[choice] - right) <= near.q_error_bound);
        RC_ASSERT(near.q_error_bound <= tolerance);
        RC_ASSERT(verify(model, exactly, saved_and_read(model, near)).accepted());

        if (model.is_terminal(model.state_of(choice))) return;
        for (Solution* forged : {&solution, &near}) {
          const Rational beyond = forged->q_error_bound + power(10, -60);
          (*forged->q_values)[choice] =
              right.is_finite() ? Extended(right.finite() - beyond) : -right;
          RC_ASSERT(!verify(model, exactly, *forged).accepted());
        }
      },
      200);
}

}  // namespace
}  // namespace exactmdp::test
