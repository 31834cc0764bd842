// The models that follow from another's rows, in fractions and in doubles.
#include "exactmdp/model/detail/mixture.hpp"

#include <gmock/gmock.h>

#include "exactmdp/generators/models.hpp"
#include "exactmdp/model/rebuild.hpp"
#include "tests/model/written_rows.hpp"
#include "tests/support/doubles.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::mixtures {
namespace {

using Row = std::map<State, Rational>;

Row row_of(const Model& model, Choice choice) {
  Row row;
  for (const auto& [next, probability] : model.transitions(choice)) row[next] = probability;
  return row;
}

void assert_is_the_chain(const Model& model, const StepPolicy& policy,
                         const std::vector<Rational>& shares) {
  RC_ASSERT(as_stochastic_step(model, policy).probability == shares);
  const Model chain = induced_chain(model, policy);
  RC_ASSERT(chain.choice_count() == model.state_count());
  RC_ASSERT(chain.rows()->came_exact == model.rows()->came_exact && !chain.rows()->has_repairs);
  const Policy first = first_taken(model, policy);
  for (const State state : model.states()) {
    Row row;
    Rational reward;
    for (const Choice choice : model.choices(state)) {
      RC_ASSERT(may_take(policy, state, choice) == (shares[choice] > 0));
      if (shares[choice] == 0) continue;
      if (row.empty()) RC_ASSERT(first[state] == choice);
      reward += shares[choice] * model.reward(choice);
      for (const auto& [next, p] : model.transitions(choice)) row[next] += shares[choice] * p;
    }
    RC_ASSERT(row_of(chain, state) == row);
    RC_ASSERT(chain.reward(state) == reward);
    const bool keeps_name = std::holds_alternative<Policy>(policy) || model.is_terminal(state);
    RC_ASSERT(chain.action_name(state) ==
              (keeps_name ? model.action_name(first[state]) : "policy"));
  }
  check_doubles(chain);
  // No test meets the worst case, so the radius must pass the sum of all by its terms of second order.
  const ProbabilityRadius found = chain.doubles().radius;
  RC_ASSERT(found.share < 1e-12 && found.capped_share < 1e-8 && found.cap < 1e-14);
  if (std::cmp_equal(std::ranges::count(shares, 1), model.state_count())) return;
  const auto [a, b] = std::pair(model.doubles().radius, rows_of(model, policy)->doubles->radius);
  RC_ASSERT(found.share >= 1.000001 * (a.share + b.share + unit_roundoff));
  RC_ASSERT(found.capped_share >= 1.000001 * (a.capped_share + b.capped_share));
  RC_ASSERT(found.cap >= 1.000001 * (a.cap + b.cap));
}

TEST(Mixtures, APolicysChainHasItsMeanRowsAndRewards) {
  check_property([] {
    Dice dice;
    const Model model = with_rewards(to_model(*model_drafts()), [&](Choice) {
      return dice.pick<Rational>(
          {0, fraction(1, 10), fraction(-1, 10), fraction(1, 10) + power(10, -30)});
    });
    const Policy sure = dice.policy_of(model);
    assert_is_the_chain(model, sure, as_stochastic(model, sure).probability);
    for (const auto& policy : {as_stochastic(model, sure), uniform_policy(model)})
      assert_is_the_chain(model, policy, policy.probability);
    assert_is_the_chain(model, rounded<double>(uniform_policy(model)),
                        uniform_policy(model).probability);
  });
}

TEST(Mixtures, TheRoundingOfRowsAndOfWeightsAddsUp) {
  int mixed = 0;
  check_property(
      [&] {
        Dice dice;
        const Texts weights = dice.one_in(20) ? Texts{"1", "1e-200"} : draw_row(dice);
        StochasticPolicy<double> policy;
        std::vector<WrittenNumber> written;
        for (const std::string& weight : weights)
          written.push_back(shortest_decimal(
              policy.probability.emplace_back(nearest<double>(parse_number(weight)))));
        // Each row has successors of its own, so that no entry hides the error of another.
        const Texts row = dice.one_in(2) ? weights : draw_row(dice);
        WrittenRows rows = written_rows(std::vector(weights.size(), row), RowRepair::normalize);
        std::iota(rows.next.begin(), rows.next.end(), 0);
        rows.rewards = draw_rewards(dice, weights.size());
        try {
          const std::vector<Rational> shares = repair_row(written, RowRepair::float32);
          assert_is_the_chain(model_of(rows), policy, shares);
          ++mixed;
        } catch (const InputError&) {
          RC_ASSERT_THROWS_AS(require_fits(model_of(rows), StepPolicy(policy)), InputError);
        }
      },
      400);
  EXPECT_GT(mixed, 150);
}

TEST(Mixtures, AStoppedStateStaysAndPaysNothing) {
  check_property([] {
    Dice dice;
    const Model model = to_model(*model_drafts());
    std::vector<bool> stops(model.state_count());
    for (const State state : model.states()) stops[state] = dice.one_in(2);
    const Model stopped = model.stopped_at(stops);
    for (Choice choice = 0; choice < model.choice_count(); ++choice) {
      const State state = model.state_of(choice);
      RC_ASSERT(row_of(stopped, choice) ==
                (stops[state] ? Row{{state, 1}} : row_of(model, choice)));
      RC_ASSERT(stopped.reward(choice) == (stops[state] ? 0 : model.reward(choice)));
    }
    check_doubles(stopped);
  });
}

TEST(Mixtures, CountingStepsPays1BeforeTheEnd) {
  const Model model =
      model_from("1/3>1, 5>end; 0>0:1/3 + 2:2/3; terminal", fraction(1, 2), Objective::min);
  const Model counting = model.stopped_at(std::vector<bool>(4)).counting_steps();
  EXPECT_EQ(counting, model_from("1>1, 1>end; 1>0:1/3 + 2:2/3; terminal", 1));
  check_property([&] { check_doubles(counting); }, 1);
}

TEST(Mixtures, APolicyOfDoublesMustFit) {
  const auto why = [](std::vector<double> shares) {
    return refusal([&] {
      require_fits(model_from("0>0; 0>0, 0>1", 1), StepPolicy(StochasticPolicy<double>{shares}));
    });
  };
  EXPECT_THAT(why({1, 1}), testing::HasSubstr("has 2 entries"));
  EXPECT_THAT(why({1, NAN, 1}), testing::HasSubstr(R"(state "1": a probability is NaN)"));
  EXPECT_THAT(why({1, 0.5, 0.25}),
              testing::AllOf(testing::HasSubstr(R"(state "1")"), Not(testing::HasSubstr("--"))));
}

}  // namespace
}  // namespace exactmdp::test::mixtures
