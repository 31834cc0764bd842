// The soft maximum, the bonus and the softmax, against MPFR at far more digits.
#include "exactmdp/certificate/detail/soft_backup.hpp"

#include "tests/certificate/cases.hpp"

namespace exactmdp::test::cases {
namespace {

/// One state with so many actions.
Model model_with_actions(std::size_t count) {
  std::string notation = "0>0";
  while (--count > 0) notation += ", 0>0";
  return model_from(notation, half);
}

Rational true_soft_maximum(const std::vector<Rational>& q, const Rational& temperature) {
  const Rational top = std::ranges::max(q);
  HighPrecision sum = 0;
  for (const Rational& x : q) sum += exp(nearest<HighPrecision>((x - top) / temperature));
  return top + temperature * exact_value(log(sum));
}

bool is_in(Ball ball, const Rational& x) {
  return ball.is_finite() && abs(x - exact_value(ball.center)) <= exact_value(ball.radius);
}

TEST(SoftBackup, TheMaximumInBallsHoldsBothEndsAndIsNarrow) {
  const WorkingDigits digits(60);
  const SoftBackup soft(model_with_actions(3), 2, half);
  // The radius that the result needs comes last. An action that is far behind adds none.
  const std::vector<std::pair<Balls, double>> cases{{{{3, 0}}, 0},
                                                    {{{1, 0}, {3, 0}, {3, 0}}, 1e-14},
                                                    {{{1, 0}, {3, 0.5}}, 0.5},
                                                    {{{1, 0.5}, {3, 0}, {2, 0.25}}, 0.5},
                                                    {{{-1000, 0}, {-1001, 0.5}}, 0.5},
                                                    {{{0, 0}, {-60, 0}}, 1e-14},
                                                    {{{0, 0}, {-101, 0}}, 1e-14},
                                                    {{{0, 0}, {-1e9, 1e3}}, 1e-14},
                                                    {{{0, 0}, {-1e4, 1e4}}, 1e4}};
  for (const auto& [q, radius] : cases) {
    const Ball found = soft.maximum(q);
    EXPECT_LE(found.radius, 1.001 * radius);
    for (const int side : {-1, 1}) {
      std::vector<Rational> ends;
      for (const Ball x : q) ends.push_back(exact_value(x.center) + side * exact_value(x.radius));
      EXPECT_TRUE(is_in(found, true_soft_maximum(ends, 2))) << q.back().center;
    }
  }
  for (const Ball lost : {Ball{NAN, 0}, Ball{-HUGE_VAL, 0}, Ball{-1e9, NAN}})
    EXPECT_FALSE(soft.maximum(Balls{{0, 0}, lost}).is_finite());
}

TEST(SoftBackup, TheMaximumInFractionsIsWithinItsError) {
  const WorkingDigits digits(150);
  constexpr std::size_t actions = 30;
  for (const Rational& temperature : numbers_from("1/1000 1 1000")) {
    for (const Rational& error : numbers_from("1e5 1e-3 1e-60")) {
      const SoftBackup soft(model_with_actions(actions), temperature, error, 7);
      // The error is largest where the other actions are just too far behind to count.
      for (int behind = 0; behind < 240; behind += behind < 20 ? 1 : 20) {
        std::vector<Rational> q(actions, 7 * (5 - behind * temperature));
        q[1] = 35;
        ASSERT_LE(abs(soft.maximum(q) - true_soft_maximum(q, 7 * temperature)), 7 * error);
      }
    }
  }
}

TEST(SoftBackup, TheBonusIsTheTemperatureTimesTheEntropy) {
  const WorkingDigits digits(120);
  const Model model = model_with_actions(3);
  const Rational error = power(10, -60);
  const SoftBackup soft(model, 3, error);
  for (const Rational& p : numbers_from("0 1/3 1e-20 9e-31 1e-400")) {
    const StochasticPolicy<Rational> policy{{p, 1 - 3 * p, 2 * p}};
    Rational right;
    for (const Rational& x : policy.probability) {
      if (x > 0) right -= 3 * x * exact_value(log(nearest<HighPrecision>(x)));
    }
    const auto rows = rows_of(model, policy);
    EXPECT_LE(abs(soft.bonus<Rational>(*rows, 0) - right), error) << p;
    EXPECT_TRUE(is_in(soft.bonus<Ball>(*rows, 0), right)) << p;
    EXPECT_LE(soft.bonus<Ball>(*rows, 0).radius, p == 0 ? 0 : 1e-13) << p;
  }
}

TEST(SoftBackup, GuessesDecimalsThatSumToOne) {
  const auto guess = [](const Rational& temperature, const Rational& error, const char* text) {
    const std::vector<Rational> q = numbers_from(text);
    const Model model = model_from("0>0; 0>1, 0>1, 0>1; 0>2", half);
    const SoftBackup soft(model, temperature, error);
    std::vector<Rational> exact(q.size());
    std::vector<double> near(q.size());
    soft.guess_softmax(q, exact.data());
    soft.guess_softmax(packed(q).enclosures(), near.data());
    return std::pair(packed(exact).unpacked(), PackedValues::of_doubles(near).unpacked());
  };
  const auto twice = [](const char* text) { return std::pair(numbers(text), numbers(text)); };
  // The error is shared among the actions, and among the units of a temperature above 1.
  EXPECT_EQ(guess(2, fraction(5, 100), "2000 2002 2004"), twice("0.09 0.245 0.665"));
  EXPECT_EQ(guess(half, fraction(2, 100), "1 1 1"), twice("0.334 0.333 0.333"));
  EXPECT_EQ(guess(1, 1000, "1 1 1"), twice("0.4 0.3 0.3"));
  EXPECT_EQ(guess(1, hair, "1 1 1").second,
            numbers("0.333333333333334 0.333333333333333 0.333333333333333"));
  EXPECT_EQ(guess(1, half, "1e400 0 0"), twice("1 0 0"));
}

}  // namespace
}  // namespace exactmdp::test::cases
