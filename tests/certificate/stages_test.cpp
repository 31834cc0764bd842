// The pass over a horizon, on cases whose numbers are worked out in the test.
#include "exactmdp/certificate/detail/stages.hpp"

#include "tests/certificate/cases.hpp"

namespace exactmdp::test::cases {
namespace {

TEST(Stages, StepsStartFromTheTargetAndStopThere) {
  const Model model = model_from("0>0:1/2 + 1:1/2, 0>2; 0>2, 0>0; 0>2", 1, Objective::min);
  const Question question{.target = Target{{false, true, false}}, .horizon = 2};
  const PolicySequence played{first_choices(model)};
  const Stages stages = run({model, question, 1, {}, true, &played}).value();
  EXPECT_EQ(stages.first.unpacked(), numbers("0 1 0"));
  EXPECT_EQ(stages.largest_loss, fraction(3, 4));
  EXPECT_EQ(first_greedy_choices(model, question, stages)[0], std::vector<Choice>{1});
}

TEST(Stages, StepsInDecimalsCountHalfAUnitEach) {
  const Model model = model_from("1/3>0, 0>0; 2/3>1, 1/7>1; 1/3>2, 0>2", half);
  const Question question{.horizon = 2};
  const PolicySequence played{Policy{0, 3, 5}};
  const Stages stages =
      run({model, question, half, {.unit = fraction(1, 10)}, true, &played}).value();
  EXPECT_EQ(stages.first.unpacked(), numbers("0.5 1 0.5"));
  EXPECT_EQ(stages.second.unpacked(), numbers("0.3 0.7 0.3"));
  EXPECT_TRUE(is_near(stages.error, fraction(7, 80)));
  EXPECT_EQ(stages.largest_loss, fraction(8, 10) + 2 * stages.error);
  EXPECT_EQ(stages.worst_state, 1U);
  EXPECT_EQ(run({model, question, half, {.in_doubles = true}, true, &played}).value().worst_state,
            1U);
  EXPECT_EQ(decimals_within(fraction(29, 100), 2).unit, fraction(1, 100));
  EXPECT_EQ(decimals_within(1000, 2).unit, 1);
}

TEST(Stages, StepsFollowTheStochasticPolicyOfEachStep) {
  const Model model = model_from("3>0, 0>0", half);
  const Question question{.horizon = 3};
  const StochasticPolicy<Rational> mostly{numbers_from("2/3 1/3")};
  const PolicySequence played{mostly, StochasticPolicy<Rational>{numbers_from("1/3 2/3")}, mostly};
  for (const bool in_doubles : {false, true}) {
    Numbers by_step(4, inf);
    BackwardPass pass{model, question, half, {in_doubles}, false, &played};
    pass.on_later_values = [&](auto step, const Stages& later) { by_step[step] = later.first[0]; };
    const Stages stages = run(pass).value();
    by_step[0] = stages.first[0];
    EXPECT_TRUE(std::ranges::equal(by_step, numbers("3 2 2 0"), is_near));
    EXPECT_TRUE(is_near(stages.second[0], Rational(2)));
    EXPECT_EQ(stages.largest_loss, 0);
  }
}

TEST(Stages, TheErrorOfStepsInDoublesCoversEveryBallAndItsDecimal) {
  const std::vector<std::pair<std::string, Question>> asked{
      {"1e6>0; 0>1", {.horizon = 2}},
      {"-1e6>0; 0>1", {.horizon = 2}},
      {"0>0; -1e6>1; 1>2", {.horizon = 2}},
      {"1/3>0; 1/3>1", {.horizon = 50}},
      {"-1/3>0; -1/3>1", {.horizon = 50}},
      {"0>1; 0>1", {.horizon = 2, .final_values = numbers_from("1e9 0")}},
      {"0>0:1/2 + 1:1/2; 0>1", {.target = Target{{false, true}}, .horizon = 5}}};
  for (const auto& [notation, question] : asked) {
    const Model model = model_from(notation, 1);
    const PolicySequence played{first_choices(model)};
    const Stages exact = run({model, question, 1}).value();
    for (const bool optimises : {true, false}) {
      BackwardPass pass{model, question, 1, {true}, optimises, optimises ? nullptr : &played};
      Balls balls;
      pass.on_later_values = [&](auto /*step*/, const Stages& later) {
        balls.insert(balls.end(), later.first_balls.begin(), later.first_balls.end());
      };
      const Stages near = run(pass).value();
      balls.insert(balls.end(), near.first_balls.begin(), near.first_balls.end());
      for (const Ball ball : balls)
        EXPECT_GE(near.error,
                  exact_value(0.999 * (ball.radius + unit_roundoff * std::abs(ball.center))))
            << notation;
      for (const State state : model.states()) {
        EXPECT_LE(magnitude(near.first[state] - exact.first[state]), near.error) << notation;
        EXPECT_LE(magnitude(near.second[state] - exact.second[state]), near.error) << notation;
      }
    }
  }
}

TEST(Stages, TheFirstOfTheBestChoicesAndOfTheWorstStatesIsNamed) {
  const Model model = model_from("1>0, 3>0, 3>0, 2>0; 1>1, 3>1", half);
  const Question question{.horizon = 1};
  for (const bool in_doubles : {false, true}) {
    Policy best;
    BackwardPass pass{model, question, half, {in_doubles}};
    pass.on_step = [&](auto /*step*/, const Policy& found) { best = found; };
    EXPECT_EQ(run(pass).value().largest_loss, 0);
    EXPECT_EQ(best, (Policy{1, 5}));
    const Model twins = model_from("1>0, 3>0; 1>1, 3>1", half);
    const PolicySequence poor{first_choices(twins)};
    EXPECT_EQ(run({twins, question, half, {in_doubles}, true, &poor}).value().worst_state, 0U);
  }
}

TEST(Stages, DoublesKeepTheTargetExactAndLongSumsClose) {
  const Model reaching = model_from("0>0:1/2 + 1:1/2; 0>1", 1);
  const Question arrive{.target = Target{{false, true}}, .horizon = 5};
  const Ball target = run({reaching, arrive, 1, {true}}).value().first_balls[1];
  EXPECT_EQ(target.center, 1);
  EXPECT_EQ(target.radius, 0);
  EXPECT_LT(run({model_from("1/3>0", 1), {.horizon = 2000}, 1, {true}}).value().error,
            power(10, -11));
}

TEST(Stages, NoOverflowOfDoublesGoesUnseen) {
  const auto overflows = [](const char* notation, const Question& question, int discount = 1) {
    const Model model = model_from(notation, 1);
    const PolicySequence played{first_choices(model)};
    BackwardPass pass{model, question, discount, {true}, true, &played};
    if (model.choice_count() == model.state_count()) pass.played = nullptr;
    pass.on_later_values = [](auto&&...) {};
    return !run(pass);
  };
  // In the final values, in the level, in the loss, and as a NaN beside a finite value.
  EXPECT_TRUE(overflows("0>0", {.horizon = 1, .final_values = numbers_from("1e400")}));
  EXPECT_TRUE(overflows("5e307>0", {.horizon = 4}));
  EXPECT_TRUE(overflows("-5e307>0, 5e307>0", {.horizon = 2}));
  EXPECT_TRUE(
      overflows("1e400>0; 0>1", {.horizon = 1, .final_values = numbers_from("-1e308 0")}, 4));
}

TEST(Stages, LogarithmsCountHalfAUnitAndTheSoftmaxHasDigitsToMatch) {
  const Model model = model_from("0>0, 0>0, 0>0; terminal", half);
  const Question question{.tolerance = 4, .horizon = 2, .temperature = 1};
  PolicySequence softmax(2);
  BackwardPass pass{model, question, half, {.unit = fraction(1, 250)}};
  pass.softmax = &softmax;
  EXPECT_TRUE(is_near(run(pass).value().error, fraction(7, 4) / 250));
  // Three actions share an error of 1/500, and in doubles a hundredth of a step's tolerance.
  EXPECT_EQ(probabilities_of(model, softmax[0]).unpacked(), numbers("0.3334 0.3333 0.3333 1"));
  pass.arithmetic = {.in_doubles = true};
  EXPECT_TRUE(run(pass));
  EXPECT_EQ(probabilities_of(model, softmax[0]).unpacked(), numbers("0.334 0.333 0.333 1"));
}

}  // namespace
}  // namespace exactmdp::test::cases
