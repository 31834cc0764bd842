// Which questions fit a model, and what they make of it.
#include "exactmdp/question/question.hpp"

#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

using ::testing::HasSubstr;
using Set = std::vector<bool>;

constexpr const char* fits = "nothing was refused";

std::string outcome(const Model& model, const Question& question) {
  return refusal([&] { require_fits(model, question); });
}

TEST(Question, IsRefusedWithItsCause) {
  const Model model = model_from("1>1; terminal; 1>end", fraction(1, 2));
  const Target reach{{true, false, false, false}};
  const Target cost{reach.states, Measure::reward};
  const std::vector<Rational> ends = numbers_from("1 0 2");
  constexpr Criterion average = Criterion::average;
  const std::vector<std::pair<Question, std::string>> cases{
      {{}, fits},
      {{.tolerance = 1}, fits},
      {{.tolerance = 0}, "tolerance must be above 0"},
      {{.tolerance = -1}, "tolerance must be above 0"},
      {{.horizon = 0}, "--horizon must be at least 1"},
      {{.criterion = average}, fits},
      {{.criterion = average, .horizon = 1}, "takes no --horizon"},
      {{.target = reach, .criterion = average}, "takes no --target"},
      {{.criterion = average, .q_values = true}, "has no Q-values"},
      {{.horizon = 1, .final_values = ends}, fits},
      {{.final_values = ends}, "and there is none"},
      {{.target = reach, .horizon = 1, .final_values = ends}, "takes no --final-values"},
      {{.horizon = 1, .final_values = numbers_from("1 0 2 0")}, "one number for each state"},
      {{.horizon = 1, .final_values = numbers_from("0 1/3 0")}, "final value is 0.333333333333"},
      {{.target = reach, .horizon = 1}, fits},
      {{.target = cost}, fits},
      {{.target = cost, .horizon = 1}, "asks for a probability"},
      {{.temperature = 1}, fits},
      {{.temperature = 0}, "--temperature must be above 0"},
      {{.target = reach, .temperature = 1}, "is for the total reward"},
      {{.criterion = average, .temperature = 1}, "is for the total reward"},
      {{.occupancy = true}, "give --start"},
      {{.criterion = average, .occupancy = true}, fits},
      {{.target = Target{{true, false, false}}}, "target is not a set"},
      {{.target = Target{{true, false, false, true}}}, "target is not a set"},
      {{.target = Target{reach.states, Measure::probability, {true}}}, "avoided is not a set"},
      {{.target = Target{reach.states, Measure::probability, reach.states}}, fits}};
  for (const auto& [question, cause] : cases)
    EXPECT_THAT(outcome(model, question), HasSubstr(cause));

  EXPECT_EQ(outcome(model.starting_at({0}), {.occupancy = true}), fits);
  EXPECT_EQ(outcome(model.with_discount(1), {.horizon = 1, .temperature = 1}), fits);
  EXPECT_THAT(outcome(model.with_discount(1), {.temperature = 1}), HasSubstr("discount below 1"));
}

TEST(Question, TakesANegativeRewardOnlyWhereEveryPolicyArrives) {
  const auto with_target_1 = [](const char* notation, Measure measure = Measure::reward) {
    return outcome(model_from(notation, 1), {.target = Target{{false, true, false}, measure}});
  };
  EXPECT_EQ(with_target_1("-1>1; -1>2; 0>2"), fits);
  EXPECT_EQ(with_target_1("-1>2; 0>1; 0>2", Measure::probability), fits);
  EXPECT_THAT(with_target_1("-1>1; 0>1; 1>2, -1/3>1"), HasSubstr("reward is -0.333333333333,"));
  EXPECT_THAT(with_target_1("-1e-400>1:1/2 + 2:1/2; 0>1; 0>2"), HasSubstr("may not be negative"));
}

TEST(Question, TakesOnePolicyOrOneForEachStep) {
  const Model model = model_from("0>0, 1>0", 1);
  const auto played = [&](const Question& question, const PolicySequence& policies) {
    return refusal([&] { require_fits(model, question, policies); });
  };
  const PolicySequence two{Policy{0}, Policy{1}};
  EXPECT_EQ(played({}, {Policy{0}}), fits);
  EXPECT_EQ(played({.horizon = 2}, two), fits);
  EXPECT_THAT(played({}, two), HasSubstr("needs a --horizon"));
  EXPECT_THAT(played({.horizon = 3}, two), HasSubstr("2 policies, and the horizon is 3"));
  EXPECT_NE(played({.horizon = 2}, {Policy{0}, Policy{2}}), fits);
}

TEST(Question, EndsAtTheTargetAndStopsWhereItAvoids) {
  const Model model = model_from("1>1; 1>2; 1>3; terminal", fraction(1, 2));
  const Question reach{.target = Target{{false, true, false, false}}};
  Question avoid = reach;
  avoid.target.value().avoid = {false, false, true, false};
  EXPECT_EQ(final_states(model, {}), (Set{false, false, false, true}));
  EXPECT_EQ(final_states(model, reach), (Set{false, true, false, true}));
  EXPECT_EQ(final_states(model, avoid), (Set{false, true, true, true}));
  EXPECT_TRUE(as_asked(model, {}) == model);
  EXPECT_TRUE(as_asked(model, reach) == model.with_discount(1));
  EXPECT_TRUE(as_asked(model, {.criterion = Criterion::average}) == model.with_discount(1));
  EXPECT_EQ(as_asked(model, avoid).reward(2), 0);
}

TEST(Question, HasTwoCriteria) {
  EXPECT_EQ(parse_criterion("total"), Criterion::total);
  EXPECT_EQ(parse_criterion("average"), Criterion::average);
  EXPECT_THROW(parse_criterion("mean"), InputError);
}

}  // namespace
}  // namespace exactmdp::test
