// Infinities and overflow in balls of doubles. tests/rounding has their rounding.
#include "exactmdp/number/detail/ball.hpp"

#include <gtest/gtest.h>

namespace exactmdp::test {
namespace {

TEST(Ball, AnInfinityIsAtDistance0FromItselfAlone) {
  const Ball infinity = Ball::around(Extended::infinity());
  EXPECT_TRUE(distance(infinity, infinity).is_zero());
  const Ball overflowed = Ball::around(power(10, 400));
  for (const Ball other : {Ball{1, 0}, -infinity, overflowed, Ball{NAN, 0}}) {
    for (const Ball gap : {distance(infinity, other), distance(other, infinity)})
      EXPECT_TRUE(gap.center == HUGE_VAL && gap.radius == 0) << other.center;
  }
}

TEST(Ball, HasOverflowedIfEitherEndHas) {
  EXPECT_FALSE((Ball{1e308, 1e308}.is_finite()));
  EXPECT_FALSE((Ball{-1e308, 1e308}.is_finite()));
}

}  // namespace
}  // namespace exactmdp::test
