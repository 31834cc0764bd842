#include "exactmdp/number/parse.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp {
namespace {

/// Takes the parts of a number off the front of a text.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : whole_(text), rest_(text) {}

  bool take(char symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// Takes an optional sign, and says whether it was a minus.
  bool take_sign() { return !take('+') && take('-'); }

  std::string_view take_digits() { return take_all_of("0123456789"); }
  void skip_spaces() { take_all_of(" \t\r\n"); }

  void expect_end() {
    skip_spaces();
    expect(rest_.empty());
  }

  void expect(bool well_formed) const {
    if (!well_formed) refuse("is not a number such as 12, -0.5, 1e-3 or 1/3");
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("{} {}", quote(whole_), cause));
  }

 private:
  std::string_view take_all_of(std::string_view symbols) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(symbols));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view whole_;
  std::string_view rest_;
};

// Boost would read a leading zero as octal.
Integer from_digits(const std::string& digits) {
  Integer result;
  mpz_set_str(result.backend().data(), digits.c_str(), 10);
  return result;
}

WrittenNumber read_fraction(Scanner& scanner, std::string_view top) {
  scanner.skip_spaces();
  const std::string_view bottom = scanner.take_digits();
  scanner.expect(!top.empty() && !bottom.empty());
  scanner.expect_end();
  const Integer divisor = from_digits(std::string(bottom));
  if (divisor == 0) scanner.refuse("divides by zero");
  return {.value = fraction(from_digits(std::string(top)), divisor)};
}

std::int32_t read_exponent(Scanner& scanner) {
  if (!scanner.take('e') && !scanner.take('E')) return 0;
  const bool negative = scanner.take_sign();
  const std::string_view digits = scanner.take_digits();
  scanner.expect(!digits.empty());
  std::int32_t size = 0;
  const auto status = std::from_chars(digits.data(), digits.data() + digits.size(), size).ec;
  if (status != std::errc{} || size > max_exponent) {
    scanner.refuse(fmt::format("has an exponent beyond the limit of {}", max_exponent));
  }
  return negative ? -size : size;
}

WrittenNumber read_decimal(Scanner& scanner, std::string_view whole) {
  const std::string_view decimals = scanner.take('.') ? scanner.take_digits() : "";
  scanner.expect(!whole.empty() || !decimals.empty());
  const std::int32_t places = static_cast<std::int32_t>(decimals.size()) - read_exponent(scanner);
  scanner.expect_end();
  Rational value(from_digits(std::string(whole).append(decimals)));
  if (places > 0) value /= power(10, places);
  if (places < 0) value *= power(10, -places);
  return {.value = std::move(value), .is_fraction = false, .decimal_places = places};
}

}  // namespace

WrittenNumber parse_written_number(std::string_view text) {
  Scanner scanner(text);
  if (text.size() > max_number_length) {
    scanner.refuse(fmt::format("is longer than the limit of {} characters", max_number_length));
  }
  scanner.skip_spaces();
  const bool negative = scanner.take_sign();
  const std::string_view leading_digits = scanner.take_digits();
  Scanner as_fraction = scanner;
  as_fraction.skip_spaces();
  WrittenNumber number = as_fraction.take('/') ? read_fraction(as_fraction, leading_digits)
                                               : read_decimal(scanner, leading_digits);
  if (negative) number.value = -number.value;
  return number;
}

Rational parse_number(std::string_view text) {
  return parse_written_number(text).value;
}

// fmt prints the shortest decimal that reads back as the same float.
WrittenNumber shortest_decimal(double x) {
  WrittenNumber number = parse_written_number(fmt::format("{}", x));
  number.binary = Binary::float64;
  return number;
}

WrittenNumber shortest_decimal(float x) {
  WrittenNumber number = parse_written_number(fmt::format("{}", x));
  number.binary = Binary::float32;
  return number;
}

Rational binary_value(const Rational& x, Binary kind) {
  if (kind == Binary::none) return x;
  const double wide = nearest<double>(x);
  if (kind == Binary::float64) return exact_value(wide);
  // Rounding twice can miss a float by one step, so the shortest decimal has the last word.
  const auto narrow = static_cast<float>(wide);
  const Rational found = shortest_decimal(narrow).value;
  return exact_value(found == x ? narrow
                                : std::nextafter(narrow, found < x ? INFINITY : -INFINITY));
}

}  // namespace exactmdp
