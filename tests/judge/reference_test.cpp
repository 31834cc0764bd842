// All that a reference says of the truth, held against exact values.
#include "judge/reference.hpp"

#include <gmock/gmock.h>

#include "exactmdp/number/detail/gmp_access.hpp"
#include "tests/judge/cases.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/random_arrays.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::references {
namespace {

/// Soft values are known to the tests only so closely.
const Rational soft_error = power(10, -60);

/// No radius may pass `most`, unless that is missing.
void assert_enclose(const Estimates& estimates, const std::vector<Extended>& truth,
                    const std::optional<Rational>& most) {
  RC_ASSERT(estimates.balls.size() == truth.size());
  for (std::uint32_t i = 0; i < truth.size(); ++i) {
    const auto [value, radius] = estimates.at(i);
    const Ball ball = estimates.balls[i];
    RC_ASSERT(is_within(value, truth[i], radius + soft_error));
    RC_ASSERT(ball.is_no_real_number() == !truth[i].is_finite());
    if (!truth[i].is_finite()) continue;
    RC_ASSERT(is_within(exact_value(ball.center), truth[i], exact_value(ball.radius) + soft_error));
    RC_ASSERT(radius <= (estimates.is_exact ? 0 : most.value_or(radius)));
  }
  if (most == 0) RC_ASSERT(estimates.is_exact);
}

void assert_policy_is_as_good_as_it_says(const Reference& reference, const Model& model,
                                         const Question& question) {
  const std::vector<Extended> best = values_before(0, model, question, {});
  const std::vector<Extended> own = values_before(0, model, question, {reference.policy});
  for (const State state : model.states()) {
    RC_ASSERT(is_within(own[state], best[state], reference.policy_loss_bound));
    const auto [value, radius] = reference.values.at(state);
    if (reference.policy_is_enclosed) RC_ASSERT(is_within(own[state], value, radius));
  }
}

/// Checks the oracle's reference for a question. The truth is what solve() says to `closely`.
void assert_oracle_is_right(Dice& dice, const Model& model, Question question,
                            const Question& closely) {
  const bool is_first = question.tolerance > power(10, -9);
  question.q_values = question.criterion == Criterion::total && dice.one_in(2);
  SoughtValues sought{.has_later_steps = question.horizon && dice.one_in(2)};
  if (dice.one_in(3)) sought.of_policies = draw_policies(dice, model, closely);
  const OracleOptions options;
  const Reference reference = oracle_references(model, options, sought)(question, is_first);
  const Rational most = question.tolerance.value_or(0);
  const auto assert_values_of = [&](const PolicySequence& policies, const Estimates& estimates) {
    for (std::size_t step = 0; step <= (sought.has_later_steps ? *question.horizon : 0); ++step)
      assert_enclose(estimates.before_step(step), values_before(step, model, closely, policies),
                     most);
  };
  assert_values_of(sought.of_policies, reference.values);
  const PolicySequence policies = draw_policies(dice, model, closely);
  assert_values_of(policies, reference.evaluate(policies).value());
  if (question.q_values)
    assert_enclose(reference.q_values, true_q_values(model, closely, sought.of_policies), 2 * most);
  if (question.horizon) return;
  RC_ASSERT(reference.policy.size() == model.state_count());
  if (!sought.of_policies.empty())
    RC_ASSERT(reference.policy == first_taken(model, sought.of_policies[0]));
  else if (!question.temperature)
    assert_policy_is_as_good_as_it_says(reference, model, closely);
}

TEST(References, TheOraclesEncloseTheTruthWithinTheirTolerance) {
  check_property(
      [] {
        Dice dice;
        const auto [model, exactly] = draw_any_question(dice);
        Question question = exactly;
        question.tolerance =
            dice.pick<std::optional<Rational>>({{}, power(10, -3), power(10, -25)});
        assert_oracle_is_right(dice, model, question, exactly);
      },
      200);
}

TEST(References, SoDoTheyUnderATemperature) {
  check_property(
      [] {
        Dice dice;
        const Model model = draw_asked(3).model.with_discount(fraction(1, 2));
        Question question{.tolerance = soft_error, .temperature = 1};
        if (dice.one_in(2)) question.horizon = 2;
        const Question closely = question;
        question.tolerance = power(10, dice.pick({-3, -25}));
        assert_oracle_is_right(dice, model, question, closely);
      },
      40);
}

TEST(References, ZerosThatTheGraphShowsHaveNoRadius) {
  // Only state 0 has a reward ahead, and only states 0 and 1 have a choice ahead.
  const Model model = model_from("1/3>0:1/7 + 1:6/7; 0>2, 0>3; 0>3; terminal", fraction(2, 3));
  const OracleOptions options;
  const auto known_zeros = [&](Question question, const PolicySequence& policies = {}) {
    question.tolerance = power(10, -25);
    question.q_values = true;
    const Reference reference = oracle_references(
        model, options, {policies, question.horizon.has_value()})(question, false);
    std::string zeros;
    for (const Estimates& estimates :
         {reference.values.before_step(question.horizon ? 1 : 0), reference.q_values}) {
      for (std::uint32_t i = 0; i < estimates.balls.size(); ++i)
        zeros += estimates.balls[i].is_zero() && estimates.at(i).radius == 0 ? '0' : '?';
      zeros += ' ';
    }
    return zeros;
  };
  EXPECT_EQ(known_zeros({.temperature = 1}), "??00 ?0000 ");
  EXPECT_EQ(known_zeros({.temperature = 1}, {first_choices(model)}), "?000 ?0000 ");
  EXPECT_EQ(known_zeros({.horizon = 3}), "?000 ?0000 ");

  EXPECT_EQ(known_zeros({}).at(3), '0');
  EXPECT_EQ(known_zeros({.relative = true}), "?000 ?0000 ");
}

TEST(References, APolicyIsProvedOptimalJustIfEveryOtherActionIsWorse) {
  check_property(
      [] {
        Dice dice;
        auto [model, question] = draw_any_question(dice);
        const OracleOptions options;
        Reference reference = oracle_references(model, options)(question, true);
        RC_ASSERT(static_cast<bool>(reference.proves_policy_optimal) ==
                  (!question.horizon && question.criterion == Criterion::total));
        if (!reference.proves_policy_optimal) return;
        if (dice.one_in(2)) reference.policy = dice.policy_of(model);
        const std::vector<Extended> best = values_before(0, model, question, {});
        const std::vector<Extended> q = true_q_values(model, question, {});
        const std::vector<bool> is_final = final_states(model, question);
        Extended margin = Extended::infinity();
        for (Choice choice = 0; choice < model.choice_count(); ++choice) {
          const State state = model.state_of(choice);
          if (state < model.visible_state_count() && !best[state].is_finite()) margin = {};
          if (!is_final[state] && choice != reference.policy[state])
            margin = std::min(margin, magnitude(best[state] - q[choice]));
        }
        const bool doubles_can_tell =
            margin > Extended(power(10, -3)) &&
            PackedValues(best).largest_magnitude() < Extended(power(10, 9));
        if (margin.sign() == 0 || doubles_can_tell)
          RC_ASSERT(reference.proves_policy_optimal(reference) == doubles_can_tell);
      },
      200);
}

GivenValues shifted(Dice& dice, const Model& model, const std::vector<Extended>& right,
                    const Rational& noise) {
  GivenValues given;
  for (const State state : model.visible_states()) {
    const Rational shift = model.is_terminal(state) ? 0 : noise * dice.pick({-1, 0, 1});
    given.push_back(right[state].is_finite() ? right[state].finite() + shift : right[state]);
  }
  return given;
}

TEST(References, AnAnswersOwnValuesServeWithinWhatTheirResidualProves) {
  int served = 0;
  check_property(
      [&] {
        Dice dice;
        auto [model, exactly] = draw_any_question(dice);
        if (dice.one_in(2)) model = model.with_discount(fraction(3, 4));
        const bool has_residual =
            exactly.is_discounted() && !exactly.horizon && model.discount() < 1;
        if (has_residual && dice.one_in(6))
          exactly = {.tolerance = power(10, -60), .temperature = 1};
        const bool of_policy = dice.one_in(3);
        const PolicySequence policies =
            of_policy || dice.one_in(2) ? draw_policies(dice, model, exactly) : PolicySequence();
        const PolicySequence sought = of_policy ? policies : PolicySequence();
        const std::vector<Extended> right = values_before(0, model, exactly, sought);
        const Rational noise = dice.pick<Rational>({0, fraction(1, 1000), fraction(1, 20)});
        const GivenValues given = shifted(dice, model, right, noise);
        Question question = exactly;
        question.tolerance = fraction(1, 10);
        question.q_values = dice.one_in(2);
        const OracleOptions options;
        const auto own = residual_reference(model, question, given, policies, of_policy, options);
        if (!has_residual || noise < fraction(1, 100)) RC_ASSERT(own.has_value() == has_residual);
        if (!own) return;
        ++served;
        assert_enclose(own->values, right, question.tolerance);
        if (question.q_values)
          assert_enclose(own->q_values, true_q_values(model, exactly, sought), {});
        const PolicySequence other{dice.policy_of(model)};
        assert_enclose(own->evaluate(other).value(), values_before(0, model, exactly, other),
                       *question.tolerance / 4);
        if (of_policy || question.temperature) return;
        if (!policies.empty()) RC_ASSERT(own->policy == first_taken(model, policies[0]));
        assert_policy_is_as_good_as_it_says(*own, model, exactly);
      },
      250);
  EXPECT_GT(served, 20);
}

TEST(References, ValuesThatAreNoNumbersNeverServe) {
  const Model model = model_from("0>0, 0>0; terminal", fraction(1, 2));
  const OracleOptions options;
  for (const double wild : {HUGE_VAL, std::nan("")}) {
    for (const std::vector<double>& given :
         {std::vector{wild, 0.0}, std::vector{0.0, wild}, std::vector{wild, wild}}) {
      for (const Question& question :
           {Question{.tolerance = 9}, Question{.tolerance = 9, .temperature = 1}})
        EXPECT_FALSE(residual_reference(model, question, given, {}, false, options));
    }
  }
}

TEST(References, NorDoValuesWhoseResidualOverflows) {
  const OracleOptions options;
  EXPECT_FALSE(residual_reference(model_from("0>1; 0>0", fraction(1, 2)), {.tolerance = 9},
                                  std::vector{1.7e308, -1.7e308}, {}, false, options));
}

TEST(References, AnEstimateCoversItsIntervalOrItsBall) {
  const Model model = model_from("0>0; 0>1; 0>2", 1);
  const Solution solution{.values = packed({1, 3, 9}),
                          .certificate = Intervals{packed({0, 0, 0}), packed({4, 4, 4})},
                          .accuracy = Accuracy::bounded};
  const auto radius_at = [&](State state) {
    return estimates_of(model, solution).at(state).radius;
  };
  EXPECT_THAT((std::array{radius_at(0), radius_at(1), radius_at(2)}),
              testing::ElementsAre(3, 3, 4));

  const Estimates in_balls = estimates_in({{0.1, 0}, {-HUGE_VAL, 0}, {1, HUGE_VAL}});
  EXPECT_TRUE(is_within(in_balls.at(0).value, exact_value(0.1), in_balls.at(0).radius));
  EXPECT_EQ(in_balls.at(1).value, Extended::infinity(-1));
  EXPECT_GE(in_balls.at(2).radius, power(10, 1'000'000));
}

TEST(References, AHorizonReportsItsProgress) {
  std::vector<std::uint64_t> done;
  const OracleOptions options{
      .on_progress = [&](const OracleProgress& progress) { done.push_back(progress.done); }};
  oracle_references(model_from("1>0", 1), options)({.tolerance = 1, .horizon = 3}, true);
  EXPECT_THAT(done, testing::ElementsAre(1, 2, 3));
}

TEST(References, OnlyIntervalsEncloseThePolicysValues) {
  const Model model = model_from("1/3>0:1/7 + 1:6/7; 0.1>0", fraction(9, 10));
  const OracleOptions options;
  for (const bool relative : {false, true}) {
    const Question question{.tolerance = power(10, -6), .relative = relative};
    EXPECT_EQ(oracle_references(model, options)(question, true).policy_is_enclosed, relative);
  }
}

TEST(References, AHorizonMayHaveADiscountAbove1) {
  const Model model = model_from("1/3>0, 0>0", 1);
  const OracleOptions options;
  Question question{.tolerance = power(10, -25), .horizon = 4, .q_values = true};
  const auto reference_at = [&](const Rational& discount) {
    return oracle_references(model, options, {.discount = discount})(question, false);
  };
  const Reference growing = reference_at(9);
  EXPECT_GT(growing.values.at(0).radius, 0);
  EXPECT_GE(growing.q_values.at(0).radius, 9 * growing.values.at(0).radius);
  // Where the bound on the error overflows, only exact steps remain.
  const Rational huge = power(10, 200);
  EXPECT_EQ(reference_at(huge).values.at(0).value,
            (1 + huge + huge * huge + huge * huge * huge) / 3);
  question.temperature = 1;
  EXPECT_THROW(reference_at(huge), LimitError);
}

TEST(References, TheExactValuesOfLaterStepsMayFillTheMemoryLimit) {
  const Model model = model_from("1>0", 1);
  OracleOptions options{.memory_limit = sizeof(mp_limb_t) *
                                        (word_count(Rational(0)) + word_count(Rational(1)))};
  const References references = oracle_references(model, options, {.has_later_steps = true});
  EXPECT_NO_THROW(references({.horizon = 2}, false));
  --options.memory_limit;
  EXPECT_THROW(references({.horizon = 2}, false), LimitError);
}

TEST(References, AHorizonSaysWhenItMakesALargeModelExact) {
  const Model model = random_arrays<double>(1, 1, 10'001, RowKind::counts, 1).quick();
  int notes = 0;
  const OracleOptions options{.on_note = [&](std::string_view) { ++notes; }};
  for (const bool is_first : {true, false}) {
    oracle_references(model, options)({.tolerance = 1, .horizon = 1}, is_first);
    EXPECT_EQ(notes, is_first ? 0 : 1);
  }
}

}  // namespace
}  // namespace exactmdp::test::references
