// Each result is held against MPFR at far more digits, or against a series in fractions.
#include "exactmdp/number/detail/exponential.hpp"

#include <random>

#include <gtest/gtest.h>

namespace exactmdp::test {
namespace {

void expect_holds(Ball ball, const HighPrecision& truth, double widest) {
  ASSERT_LE(ball.radius, widest) << truth;
  EXPECT_LE(abs(truth - ball.center), ball.radius) << truth;
}

TEST(Exponential, BallsHoldTheImageOfBothEndsAndAreNarrow) {
  const WorkingDigits digits(60);
  std::mt19937_64 random(1);
  for (int i = 0; i < 5000; ++i) {
    const double center =
        std::uniform_real_distribution(-1.0, 1.0)(random) * std::array{1e-9, 1.0, 600.0}[i % 3];
    const Ball x{center, i % 2 == 0 ? 0 : 1e-3};
    const Ball y{std::exp(center), x.radius * std::exp(center)};
    const double share = 3 * x.radius + 2e-15 * (1 + std::abs(center));
    for (const int side : {-1, 1}) {
      expect_holds(enclose_exp(x), exp(HighPrecision(x.center) + side * x.radius),
                   share * y.center);
      expect_holds(enclose_log(y), log(HighPrecision(y.center) + side * y.radius), share);
    }
  }
}

TEST(Exponential, BallsServeUpToTheEndsOfTheirRange) {
  const WorkingDigits digits(60);
  expect_holds(enclose_exp({-700, 0}), exp(HighPrecision(-700)), 1e-300);
  expect_holds(enclose_log({1, 0.45}), log(HighPrecision(0.55)), 0.66);
}

TEST(Exponential, BallsSayNothingOutsideTheirRange) {
  for (const Ball x :
       {Ball{701, 0}, Ball{-800, 0}, Ball{-1e300, 0}, Ball{-0.3, 0.1}, Ball{NAN, 0}, Ball{0, NAN}})
    EXPECT_FALSE(enclose_exp(x).is_finite());
  for (const Ball x : {Ball{0, 0}, Ball{-1, 0}, Ball{1, 0.55}, Ball{HUGE_VAL, 0}, Ball{1, NAN}})
    EXPECT_FALSE(enclose_log(x).is_finite());
}

TEST(Exponential, FractionsAgreeWithTheSeries) {
  const Rational unit = power(2, -200);
  for (const Rational& x : {Rational(0), fraction(-1, 3), Rational(-20)}) {
    Rational sum;
    Rational term = 1;
    for (int k = 1; k < 400; term *= x / k++) sum += term;
    EXPECT_LE(abs(exp_within(x, 200) - sum), unit);
    EXPECT_LE(abs(log_within(sum, 200) - x), unit);
  }
  EXPECT_LE(abs(log_within(power(3, 1000), 200) - 1000 * log_within(3, 400)), unit);
  EXPECT_EQ(exp_within(0, 1), 1);
  EXPECT_EQ(exp_within(-power(10, 400), 200), 0);
  EXPECT_EQ(exp_within(-201, 200), 0);
}

}  // namespace
}  // namespace exactmdp::test
