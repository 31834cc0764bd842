#include "exactmdp/number/print.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>

namespace exactmdp {
namespace {

Integer round(const Rational& x, Rounding rounding) {
  if (rounding == Rounding::up) return round_up(x);
  if (rounding == Rounding::down) return round_down(x);
  return x.sign() * round_down(abs(x) + fraction(1, 2));
}

/// Writes significand * 10^-places, with an exponent where plain digits would be mostly zeros.
std::string write_scaled(const Integer& significand, std::int64_t places) {
  if (significand == 0) return "0";
  const char* sign = significand < 0 ? "-" : "";
  std::string digits = abs(significand).str();
  const std::int64_t before_point = std::ssize(digits) - places;
  digits.erase(digits.find_last_not_of('0') + 1);
  const std::int64_t length = std::ssize(digits);

  if (before_point < -4 || before_point > length + 15) {
    if (length > 1) digits.insert(1, ".");
    return fmt::format("{}{}e{}", sign, digits, before_point - 1);
  }
  if (before_point <= 0)
    return fmt::format("{}0.{}{}", sign, std::string(-before_point, '0'), digits);
  if (before_point >= length) return sign + digits + std::string(before_point - length, '0');
  return sign + digits.insert(before_point, ".");
}

}  // namespace

std::int64_t decimal_exponent(const Rational& x) {
  const auto length = [](mpz_srcptr n) { return static_cast<std::int64_t>(mpz_sizeinbase(n, 10)); };
  // GMP's lengths may be one too many, so this starts at or above the answer.
  std::int64_t exponent =
      length(mpq_numref(x.backend().data())) - length(mpq_denref(x.backend().data())) + 1;
  while (x < power(10, exponent)) --exponent;
  return exponent;
}

std::string to_fraction(const Rational& x) {
  return x.str();
}

std::string to_decimal(const Rational& x, unsigned digits, Rounding rounding) {
  if (x == 0) return "0";
  const std::int64_t places = std::int64_t{digits} - 1 - decimal_exponent(abs(x));
  return write_scaled(round(x * power(10, places), rounding), places);
}

std::optional<std::string> to_exact_decimal(const Rational& x) {
  Integer rest = denominator(x);
  const auto remove_factor = [&rest](const Integer& prime) {
    return mpz_remove(rest.backend().data(), rest.backend().data(), prime.backend().data());
  };
  const auto places = static_cast<std::int64_t>(std::max(remove_factor(2), remove_factor(5)));
  if (rest != 1) return std::nullopt;
  return write_scaled(numerator(x * power(10, places)), places);
}

}  // namespace exactmdp
