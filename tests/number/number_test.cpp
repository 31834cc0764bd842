#include <limits>

#include <gmock/gmock.h>

#include "exactmdp/number/extended.hpp"
#include "exactmdp/number/parse.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/number/scalar.hpp"
#include "tests/support/errors.hpp"

namespace exactmdp::test {
namespace {

using ::testing::HasSubstr;

TEST(parse_number, text_means_what_it_says) {
  EXPECT_EQ(parse_number("0.1"), fraction(1, 10));
  EXPECT_EQ(parse_number("1e-3"), fraction(1, 1000));
  EXPECT_EQ(parse_number("-2/4"), fraction(-1, 2));
  EXPECT_EQ(parse_number(" 1 / 3 "), fraction(1, 3));
  EXPECT_EQ(parse_number("\t\r\n010\n"), 10);
  EXPECT_EQ(parse_number("+.5E+2"), 50);
  EXPECT_EQ(parse_number("5."), 5);
  EXPECT_EQ(parse_number("1e400"), power(10, 400));
}

TEST(parse_number, reduces_short_and_long_digits_alike) {
  for (const Integer& digits : {Integer(0), Integer(7), Integer(640), Integer(pow(Integer(5), 27)),
                                Integer("9999999999999999999"), Integer(1) << 63, Integer(1) << 64,
                                Integer("10000000000000000000")}) {
    for (int places = 0; places < 70; ++places) {
      // A fraction that is not in lowest terms would compare equal, so this compares the texts.
      const Rational expected = Rational(digits) * power(10, -places);
      EXPECT_EQ(parse_number("00" + digits.str() + "e-" + std::to_string(places)).str(),
                expected.str());
      EXPECT_EQ(parse_number('-' + digits.str() + "/1" + std::string(places, '0')).str(),
                (-expected).str());
    }
  }
}

TEST(parse_number, refuses_what_is_no_number) {
  for (const char* text : {"", ".", "-", "+-1", "1e", "e5", "1.2.3", "1/-2", "/2", "1/", "0.5/2",
                           "1/2x", "1:2", "0x10", "nan", "inf", "1 2", "1,5", "1 .5"}) {
    EXPECT_THAT(refusal([&] { parse_number(text); }), HasSubstr("is not a number")) << text;
  }
  EXPECT_THAT(refusal([] { parse_number("1/00"); }), HasSubstr("divides by zero"));
}

TEST(parse_number, refuses_past_its_limits) {
  for (const char* text : {"1e5001", "1e999999999", "1e-99999999999999999999999"}) {
    EXPECT_THAT(refusal([&] { parse_number(text); }), HasSubstr("limit of 5000")) << text;
  }
  EXPECT_EQ(parse_number("1e-5000"), power(10, -5000));
  const std::string endless(max_number_length + 1, '7');
  EXPECT_EQ(parse_short_number(std::string_view(endless).substr(1)), std::nullopt);
  EXPECT_THAT(refusal([&] { parse_number(endless); }),
              HasSubstr("longer than the limit of 20000000"));
}

TEST(parse_number, keeps_how_a_number_was_written) {
  EXPECT_EQ(parse_written_number("0.250").decimal_places, 3);
  EXPECT_EQ(parse_written_number("5.6e-6").decimal_places, 7);
  EXPECT_FALSE(parse_written_number("1").is_fraction);
  EXPECT_TRUE(parse_written_number("1/4").is_fraction);
  EXPECT_EQ(parse_written_number("1/4"), WrittenNumber{fraction(1, 4)});
}

TEST(parse_short_number, takes_up_to_19_digits_without_a_minus) {
  const auto parts = [](const char* text) {
    const ShortNumber number = parse_short_number(text).value();
    return std::tuple(number.digits, number.bottom, number.decimal_places);
  };
  EXPECT_EQ(parts("1.25e-1"), std::tuple(125U, 0U, 3));
  EXPECT_EQ(parts("2/4"), std::tuple(2U, 4U, 0));
  EXPECT_EQ(parts("9999999999999999999"), std::tuple(9'999'999'999'999'999'999U, 0U, 0));
  for (const char* text : {"-1", "10000000000000000000", "1/10000000000000000000"})
    EXPECT_FALSE(parse_short_number(text)) << text;
}

TEST(binary_value, is_the_float_behind_a_shortest_decimal) {
  // The shortest decimal of the third is nearest to a double that rounds to its neighbour.
  for (const float x : {0.1F, -1e30F, 0x1.5c87fap-84F, -0x1.5c87fap-84F}) {
    const WrittenNumber number = shortest_decimal(x);
    EXPECT_EQ(binary_value(number.value, number.binary), exact_value(double{x}));
  }
  EXPECT_EQ(shortest_decimal(0.1).binary, Binary::float64);
  EXPECT_EQ(binary_value(fraction(1, 10), Binary::float64), exact_value(0.1));
  for (const Rational& x : {power(10, 400), power(10, -320)})
    EXPECT_EQ(binary_value(x, Binary::float64), x);
}

TEST(shortest_decimal, is_what_a_float_means) {
  EXPECT_EQ(shortest_decimal(0.1).value, fraction(1, 10));
  EXPECT_EQ(shortest_decimal(0.1F).value, fraction(1, 10));
  EXPECT_EQ(shortest_decimal(0.1 + 0.2).value, parse_number("0.30000000000000004"));
  EXPECT_THROW(shortest_decimal(std::numeric_limits<double>::quiet_NaN()), InputError);
}

TEST(to_decimal, rounds_as_asked) {
  EXPECT_EQ(to_decimal(fraction(2, 3), 3), "0.667");
  EXPECT_EQ(to_decimal(fraction(1, 3), 3, Rounding::up), "0.334");
  EXPECT_EQ(to_decimal(fraction(-1, 3), 3, Rounding::up), "-0.333");
  EXPECT_EQ(to_decimal(fraction(-1, 3), 3, Rounding::down), "-0.334");
  EXPECT_EQ(to_decimal(fraction(9999, 10), 3), "1000");
  EXPECT_EQ(to_decimal(fraction(25, 2), 10), "12.5");
  EXPECT_EQ(to_decimal(parse_number("1.5e-20"), 5), "1.5e-20");
  EXPECT_EQ(to_decimal(power(10, 40), 5), "1e40");
}

TEST(to_decimal, has_an_exponent_only_in_place_of_many_zeros) {
  for (const std::string text : {"0", "0.000012", "1.2e-6", "-1e-6", "0.5", "-1.5", "12", "1000",
                                 "12000000000000000", "1.2e17"})
    EXPECT_EQ(to_decimal(parse_number(text), 5), text);
  EXPECT_EQ(to_decimal(fraction(-2, 3), 1), "-0.7");
  EXPECT_EQ(to_decimal(fraction(1, 3), 1), "0.3");
}

TEST(decimal_exponent, is_right_on_both_sides_of_each_power) {
  for (const int bottom : {1, 7, 9, 65, 99, 513}) {
    for (int top = 1; top < 1100; top += top < 110 ? 1 : 10) {
      const Rational x = fraction(top, bottom);
      const Rational below = power(10, decimal_exponent(x));
      ASSERT_TRUE(below <= x && x < 10 * below) << x;
    }
  }
}

TEST(to_decimal, brackets_the_number_at_every_scale) {
  for (int exponent = -30; exponent <= 30; ++exponent) {
    for (const int top : {1, 7, 63, 69, 700, -64}) {
      const Rational x = fraction(top, 7) * power(10, exponent);
      const Rational above = parse_number(to_decimal(x, 4, Rounding::up));
      const Rational below = parse_number(to_decimal(x, 4, Rounding::down));
      EXPECT_TRUE(below <= x && x <= above && above - below <= abs(x) / 1000) << x;
    }
  }
}

TEST(to_exact_decimal, exists_only_if_the_expansion_ends) {
  EXPECT_EQ(to_exact_decimal(fraction(-3, 80)), "-0.0375");
  EXPECT_EQ(to_exact_decimal(0), "0");
  EXPECT_EQ(to_exact_decimal(fraction(1, 6)), std::nullopt);
}

TEST(to_exact_decimal, is_the_same_from_a_count_or_a_double) {
  for (const std::int64_t count : {0, 1, -1, 1250, -987654321}) {
    for (int places = -330; places <= 330; places += std::abs(places) < 30 ? 1 : 30) {
      const Rational x = count * power(10, -places);
      EXPECT_EQ(to_exact_decimal(count, places), to_exact_decimal(x));
      const double near = nearest<double>(x / 3);
      if (!is_finite(near)) continue;
      EXPECT_EQ(to_shortest_decimal(near), to_exact_decimal(shortest_decimal(near).value));
    }
  }
}

TEST(nearest, rounds_once_to_a_double) {
  EXPECT_EQ(nearest<double>(fraction(1, 10)), 0.1);
  EXPECT_EQ(nearest<double>(1 + power(2, -53)), 1.0);
  EXPECT_EQ(nearest<double>(-1 - power(2, -53) - power(2, -200)), std::nextafter(-1.0, -2.0));
  EXPECT_EQ(nearest<double>(power(2, -1075) + power(2, -1300)), 5e-324);
  EXPECT_FALSE(is_finite(nearest<double>(power(10, 400))));
  // Each eighth of the way between two doubles, and a hair to both sides.
  for (int eighths = 0; eighths < 16; ++eighths) {
    for (const int side : {-1, 0, 1}) {
      const Rational x = 1 + eighths * power(2, -55) + side * power(2, -200);
      const int steps = (2 * eighths + side + (eighths < 8 ? 7 : 8)) / 16;
      EXPECT_EQ(nearest<double>(x), 1 + steps * 0x1p-52) << x;
      EXPECT_EQ(nearest<double>(-x), -1 - steps * 0x1p-52) << x;
    }
  }
}

TEST(exact_value, is_refused_for_an_infinity) {
  EXPECT_THROW(exact_value(HUGE_VAL), std::domain_error);
  EXPECT_THROW(exact_value(HighPrecision(HUGE_VAL)), std::domain_error);
  EXPECT_THROW(std::ignore = Extended::infinity().finite(), std::logic_error);
  EXPECT_TRUE(is_finite(power(10, 400)));
}

TEST(high_precision, has_the_digits_that_the_caller_chose) {
  for (const int digits : {5, 30, 200}) {
    const WorkingDigits working(digits);
    const Rational roundoff = high_precision_roundoff();
    const Rational error = abs(exact_value(HighPrecision(1) / 3 + 1) - fraction(4, 3));
    EXPECT_LE(roundoff, power(10, -digits));
    EXPECT_LE(error, 2 * roundoff);
    EXPECT_GE(error, roundoff / 8);
  }
  const Rational usual = high_precision_roundoff();
  for (const unsigned digits : {1U, max_working_digits}) const WorkingDigits allowed(digits);
  EXPECT_EQ(high_precision_roundoff(), usual);
  for (const unsigned digits : {0U, max_working_digits + 1})
    EXPECT_THAT(refusal([&] { WorkingDigits{digits}; }), HasSubstr("from 1 to 100000"));
}

TEST(extended, computes_as_doubles_do) {
  const std::vector<std::pair<std::string, double>> numbers{
      {"-inf", -HUGE_VAL}, {"-2", -2}, {"0", 0}, {"1/2", 0.5}, {"inf", HUGE_VAL}};
  for (const auto& [text, x] : numbers) {
    const Extended a = parse_extended(text);
    EXPECT_EQ(::testing::PrintToString(a), text);
    EXPECT_EQ(nearest_double(a), x);
    EXPECT_EQ(nearest_double(-a), -x);
    EXPECT_EQ(nearest_double(magnitude(a)), std::abs(x));
    for (const auto& [other, y] : numbers) {
      const Extended b = parse_extended(other);
      EXPECT_TRUE((a <=> b) == (x <=> y)) << a << ' ' << b;
      EXPECT_EQ(nearest_double(a - b), x == y ? 0 : x - y);
    }
  }
}

TEST(extended, has_two_words_for_infinity) {
  EXPECT_EQ(parse_extended("+Infinity"), Extended::infinity());
  EXPECT_EQ(parse_extended("-INF"), Extended::infinity(0));
  for (const char* text : {"", "nan", "--inf", "xinf"})
    EXPECT_THROW(parse_extended(text), InputError) << text;
}

}  // namespace
}  // namespace exactmdp::test
