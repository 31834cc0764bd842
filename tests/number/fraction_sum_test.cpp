#include "exactmdp/number/detail/fraction_sum.hpp"

#include <random>

#include <gtest/gtest.h>

#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp::test {
namespace {

TEST(FractionSum, IsThePlainSumAfterAnyOperations) {
  std::mt19937_64 random(1);
  const auto draw = [&] {
    const int top = static_cast<int>(random() % 9) - 4;
    return fraction(top, 1 + random() % 12);
  };
  FractionSum sum;
  Rational right;
  for (int left = 2000; left > 0; --left) {
    const Rational weight = draw();
    const Rational x = draw();
    switch (random() % 6) {
      case 0:
        sum.clear();
        right = 0;
        break;
      case 1:
        sum.add(x);
        right += x;
        break;
      case 2:
        sum.subtract(x);
        right -= x;
        break;
      case 3:
        sum.multiply(weight);
        right *= weight;
        break;
      default:
        sum.add(weight, x);
        right += weight * x;
    }
    ASSERT_EQ(sum.value(), right);
    ASSERT_EQ(sum.sign(), right.sign());
  }
}

TEST(Lengths, AreCountedInBitsAndWords) {
  const Rational x = power(2, 64) / 5;
  EXPECT_EQ(bit_count(raw_top(x)), 65U);
  EXPECT_EQ(word_count(x), 3U);
}

}  // namespace
}  // namespace exactmdp::test
