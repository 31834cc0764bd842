// However numbers are held, each answer about them must be that of the plain fractions.
#include "exactmdp/question/packed_values.hpp"

#include <gtest/gtest.h>

#include "exactmdp/number/parse.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

void expect_entry(const PackedValues& values, std::size_t index, const Extended& right) {
  EXPECT_EQ(values.at(index), right);
  EXPECT_EQ(values.infinity_at(index), right.is_finite() ? 0 : right.sign());
  EXPECT_EQ(values.nearest_doubles()[index], nearest_double(right)) << right;
  const Ball ball = values.enclosures()[index];
  EXPECT_EQ(ball.is_zero(), right.sign() == 0) << right;
  EXPECT_EQ(ball.is_no_real_number(), !right.is_finite()) << right;
  if (ball.is_finite()) {
    EXPECT_LE(abs(right.finite() - exact_value(ball.center)), exact_value(ball.radius)) << right;
  }
}

void expect_numbers(const PackedValues& values, const std::vector<Extended>& right) {
  ASSERT_EQ(values.size(), right.size());
  EXPECT_EQ(values.empty(), right.empty());
  Extended largest;
  for (std::size_t i = 0; i < right.size(); ++i) {
    expect_entry(values, i, right[i]);
    for (std::size_t j = 0; j < right.size(); ++j)
      EXPECT_EQ(values.are_equal(i, j), right[i] == right[j]);
    largest = std::max(largest, magnitude(right[i]));
  }
  EXPECT_EQ(values.largest_magnitude(), largest);
  for (const int sign : {-1, 1})
    EXPECT_EQ(values.has_infinity(sign), std::ranges::count(right, Extended::infinity(sign)) > 0);
  EXPECT_EQ(values.unpacked(), right);
}

/// The same as they are given, as fractions, and after an edit.
void expect_in_each_form(PackedValues values, std::vector<Extended> right) {
  expect_numbers(values, right);
  expect_numbers(right, right);
  EXPECT_TRUE(values == right);
  values.edit().emplace_back(fraction(1, 3));
  EXPECT_FALSE(values == right);
  right.emplace_back(fraction(1, 3));
  expect_numbers(values, right);
}

TEST(PackedValues, DecimalsMeanTheirCountsAtEveryScale) {
  constexpr std::int64_t most_exact = std::int64_t{1} << 53;
  using Counts = std::vector<std::int64_t>;
  for (const Counts& counts :
       {Counts{}, Counts{0, 1, -7, 1, 3, 123'456'789}, Counts{5, most_exact - 1},
        Counts{5, -most_exact - 1, most_exact + 3}, Counts{INT64_MAX, -INT64_MAX, 5}}) {
    for (const std::int64_t places : {-400, -23, -5, -1, 0, 1, 2, 22, 23, 40, 320, 400}) {
      std::vector<Extended> right;
      for (const std::int64_t count : counts) right.emplace_back(count * power(10, -places));
      expect_in_each_form(PackedValues(Decimals{counts, places}), right);
    }
  }
}

TEST(PackedValues, DoublesMeanTheirShortestDecimals) {
  for (const std::string text : {"0 0.1 -2.5 0.1 3", "-inf 1", "2 inf inf", "5e-324 -1e-310 0",
                                 "999999999999999 1e15 -1e23 1152921504606847000"}) {
    const std::vector<Extended> right = extended_from(text);
    std::vector<double> doubles(right.size());
    std::ranges::transform(right, doubles.begin(), nearest_double);
    expect_in_each_form(PackedValues::of_doubles(doubles), right);
  }
}

TEST(PackedValues, FractionsBecomeDecimalsOfUpTo40PlacesAnd62Bits) {
  const auto places = [](const std::string& text) -> std::optional<std::int64_t> {
    const PackedValues values = extended_from(text);
    expect_numbers(values, extended_from(text));
    return values.decimals() != nullptr ? std::optional(values.decimals()->places) : std::nullopt;
  };
  EXPECT_EQ(places("3 1/8 -1/5"), 3);
  EXPECT_EQ(places("1e-40"), 40);
  EXPECT_EQ(places("4611686018427387903"), 0);
  for (const char* text : {"1e-41", "1/3", "1 inf", "4611686018427387904"})
    EXPECT_EQ(places(text), std::nullopt) << text;
}

TEST(Units, AreFoundAndRoundedTo) {
  EXPECT_EQ(places_for(fraction(1, 100)), 2);
  EXPECT_EQ(places_for(fraction(1, 101)), 3);
  EXPECT_EQ(round_to_unit(fraction(7, 10), fraction(1, 4)), fraction(3, 4));
  EXPECT_EQ(round_to_unit(fraction(-6, 10), fraction(1, 4)), fraction(-1, 2));
}

}  // namespace
}  // namespace exactmdp::test
