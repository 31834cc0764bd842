// What is read off a solution, and how it is rounded.
#include "exactmdp/question/solution.hpp"

#include <gtest/gtest.h>

#include "exactmdp/number/parse.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

LaurentTerms some_terms() {
  return {numbers_from("0 0"), numbers_from("1 2"), numbers_from("3 4")};
}

TEST(Solution, PlaysItsOnePolicyOrThatOfEachStep) {
  const Policy first{0};
  const Policy second{1};
  const StepPolicy mixed = StochasticPolicy<double>{{0.25, 0.75}};
  const auto expect_plays = [](const Solution& solution, const PolicySequence& right) {
    EXPECT_EQ(solution.played(), right);
    EXPECT_EQ(solution.has_policy(), !right.empty());
    EXPECT_EQ(solution.step_count(), right.size() == 2 ? 2U : 0U);
  };
  expect_plays({}, {});
  expect_plays({.policy = first}, {first});
  expect_plays({.policy = first, .policies = {first, second}}, {first, second});
  expect_plays({.soft_policy = mixed}, {mixed});
  expect_plays({.soft_policy = mixed, .soft_policies = {mixed, second}}, {mixed, second});

  const Model model = model_from("0>0, 1>0", 1);
  EXPECT_EQ(probabilities_of(model, second).unpacked(), extended_from("0 1"));
  // Doubles are given as they are stated, and not as they are repaired.
  EXPECT_EQ(probabilities_of(model, StochasticPolicy<double>{{0.3333333, 0.6666666}}).unpacked(),
            extended_from("0.3333333 0.6666666"));
}

TEST(Solution, HasRelativeValuesOnlyWithBoundsOnTheGains) {
  const PackedValues any = extended_from("5 6");
  const auto relative = [&](const Certificate& certificate, Accuracy accuracy = Accuracy::bounded,
                            Criterion criterion = Criterion::average) {
    const Solution solution{
        .values = any, .certificate = certificate, .criterion = criterion, .accuracy = accuracy};
    return solution.relative_values().value_or(PackedValues()).unpacked();
  };
  EXPECT_EQ(relative(RelativeValues{any}), any.unpacked());
  EXPECT_EQ(relative(Intervals{{}, {}, any}), any.unpacked());
  EXPECT_EQ(relative(Intervals{}), extended_from("0 0"));
  EXPECT_EQ(relative(ExactValues{{}, some_terms()}), extended_from("1 2"));
  EXPECT_TRUE(relative(ExactValues{}).empty());
  EXPECT_TRUE(relative({}).empty());
  EXPECT_TRUE(relative(some_terms(), Accuracy::exact).empty());
  EXPECT_TRUE(relative(RelativeValues{any}, Accuracy::bounded, Criterion::total).empty());
}

TEST(Solution, TheLargestDistanceIsExactOrALittleMore) {
  const auto in_doubles = [](std::vector<double> x) {
    return PackedValues::of_doubles(std::move(x));
  };
  const PackedValues a = in_doubles({HUGE_VAL, 0.3, 1, 1e300});
  const PackedValues b = in_doubles({HUGE_VAL, 0.1, 1.1, 1e300});
  const Rational right = fraction(1, 5);
  EXPECT_EQ(largest_distance(a, b.unpacked()), right);
  EXPECT_EQ(largest_distance(a.unpacked(), b), right);
  EXPECT_GT(largest_distance(a, b), right);
  EXPECT_LT(largest_distance(a, b), right + power(10, -15));
  EXPECT_EQ(largest_distance(a, a), Extended());
  EXPECT_EQ(largest_distance(a, in_doubles({0, 0, 0, 0})), Extended::infinity());
}

TEST(Solution, ItsBallsHoldItsBoundOrItsIntervals) {
  const auto expect_balls = [](const Solution& solution, const std::vector<Ball>& right) {
    const Balls balls = enclosures_of(solution);
    for (std::size_t i = 0; i < right.size(); ++i) {
      EXPECT_EQ(balls[i].center, right[i].center);
      EXPECT_GE(balls[i].radius, right[i].radius);
      EXPECT_LT(balls[i].radius, right[i].radius + 1e-13);
    }
  };
  Solution solution{.values = extended_from("1 4 0 9"), .error_bound = 2};
  expect_balls(solution, {{1, 2}, {4, 2}, {0, 2}, {9, 2}});
  solution.certificate = Intervals{extended_from("0 1 1 1"), extended_from("5 5 6 6")};
  expect_balls(solution, {{1, 4}, {4, 3}, {1, 5}, {6, 5}});
}

TEST(Solution, IsRoundedToThreePlacesPastTheTolerance) {
  const auto expect_rounding = [](const Question& question, const char* given, const char* right) {
    std::vector<Extended> numbers = extended_from(given);
    const Rational change = round_within(numbers, question);
    EXPECT_EQ(numbers, extended_from(right));
    EXPECT_EQ(largest_distance(numbers, extended_from(given)), change);
  };
  const Rational tenth = fraction(1, 10);
  expect_rounding({.tolerance = tenth}, "inf 1/3 200/3 1", "inf 0.3333 66.6667 1");
  expect_rounding({.tolerance = 1000}, "4/3", "1.333");
  expect_rounding({.tolerance = tenth}, "0", "0");
  // Small values keep their digits: the largest does, and about a target each one.
  expect_rounding({.tolerance = tenth}, "-1/30 1/300", "-0.033333 0.003333");
  expect_rounding({.tolerance = tenth}, "1/3 2/3", "0.33333 0.66667");
  expect_rounding({.tolerance = tenth}, "1/300 -4/3", "0.0033 -1.3333");
  expect_rounding({.tolerance = tenth, .keeps_digits = false}, "1/300", "0.0033");
  expect_rounding({.target = Target{}, .tolerance = tenth}, "-1/300 4/3", "-0.0033333 1.3333");
}

TEST(Solution, KeepsItsExactValuesBehindARounding) {
  for (const Certificate& certificate : {Certificate(), Certificate(some_terms())}) {
    const Solution exact{.values = extended_from("1/3 2"), .certificate = certificate};
    Solution near = rounded(exact, fraction(1, 10));
    EXPECT_EQ(near.values.unpacked(), extended_from("0.3333 2"));
    EXPECT_EQ(near.accuracy, Accuracy::bounded);
    EXPECT_EQ(near.error_bound, parse_number("3.34e-5"));
    EXPECT_EQ(near.laurent_terms() != nullptr, certificate != Certificate());
    near.policy_loss_bound = 1;
    EXPECT_TRUE(unrounded(near) == exact);
    EXPECT_TRUE(unrounded(exact) == exact);
  }
}

TEST(Solution, BoundsAreRoundedUpButNotPastTheTolerance) {
  for (const char* text :
       {"0 0 0", "0.12301 1 0.124", "0.12301 0.1235 0.1235", "0.1235 0.1235 0.1235",
        "0.12301 0.1 0.124", "1e-200 1e-3 1e-105", "1e-200 1e3 1e-102"}) {
    const std::vector<Rational> given = numbers_from(text);
    EXPECT_EQ(short_bound(given[0], given[1]), given[2]) << text;
  }
  EXPECT_EQ(with_room_for_logarithms(16, 3), 18 + 3 * power(10, -100));
}

}  // namespace
}  // namespace exactmdp::test
