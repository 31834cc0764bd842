#include "exactmdp/number/parse.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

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

  std::string_view take_digits() {
    return take_while([](char c) { return c >= '0' && c <= '9'; });
  }
  void skip_spaces() {
    take_while([](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  }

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
  template <class Test>
  std::string_view take_while(const Test& test) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, test));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view whole_;
  std::string_view rest_;
};

/// The integer that two runs of digits spell together, if it has at most 19.
std::optional<std::uint64_t> as_word(std::string_view first, std::string_view second = "") {
  constexpr std::uint64_t room_for_digit = 1'000'000'000'000'000'000;
  std::uint64_t word = 0;
  for (const std::string_view digits : {first, second}) {
    for (const char digit : digits) {
      if (word >= room_for_digit) return std::nullopt;
      word = 10 * word + (digit - '0');
    }
  }
  return word;
}

/// The same for any number of digits.
void set_digits(mpz_ptr result, std::string_view first, std::string_view second = "") {
  if (const std::optional<std::uint64_t> word = as_word(first, second)) {
    mpz_set_ui(result, *word);
  } else {
    mpz_set_str(result, std::string(first).append(second).c_str(), 10);
  }
}

/// Divides an integer by 10^places. Only twos and fives can cancel, so a short one needs no gcd.
void shift_point(Rational& x, std::int32_t places) {
  mpq_ptr parts = x.backend().data();
  if (mpz_size(mpq_numref(parts)) > 1) {
    x /= power(10, places);
    return;
  }
  std::uint64_t top = mpz_get_ui(mpq_numref(parts));
  std::int32_t fives = places;
  for (; fives > 0 && top % 5 == 0; --fives) top /= 5;
  mpz_set_ui(mpq_numref(parts), top);
  mpz_ui_pow_ui(mpq_denref(parts), 5, fives);
  mpq_div_2exp(parts, parts, places);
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

/// The parts of a well-formed number.
struct Spelling {
  bool negative;
  std::string_view whole;     ///< The digits before the point or the bar,
  std::string_view decimals;  ///< those after the point,
  std::string_view bottom;    ///< and those after the bar.
  std::int32_t places = 0;
};

Spelling scan(std::string_view text) {
  Scanner scanner(text);
  if (text.size() > max_number_length) {
    scanner.refuse(fmt::format("is longer than the limit of {} characters", max_number_length));
  }
  scanner.skip_spaces();
  Spelling number{scanner.take_sign(), scanner.take_digits()};
  Scanner as_fraction = scanner;
  as_fraction.skip_spaces();
  if (as_fraction.take('/')) {
    as_fraction.skip_spaces();
    number.bottom = as_fraction.take_digits();
    as_fraction.expect(!number.whole.empty() && !number.bottom.empty());
    as_fraction.expect_end();
    if (as_word(number.bottom) == 0) scanner.refuse("divides by zero");
    return number;
  }
  if (scanner.take('.')) number.decimals = scanner.take_digits();
  scanner.expect(!number.whole.empty() || !number.decimals.empty());
  number.places = static_cast<std::int32_t>(number.decimals.size()) - read_exponent(scanner);
  scanner.expect_end();
  return number;
}

}  // namespace

WrittenNumber parse_written_number(std::string_view text) {
  const auto [negative, whole, decimals, bottom, places] = scan(text);
  WrittenNumber number{.is_fraction = !bottom.empty(), .decimal_places = places};
  mpq_ptr parts = number.value.backend().data();
  set_digits(mpq_numref(parts), whole, decimals);
  if (number.is_fraction) {
    set_digits(mpq_denref(parts), bottom);
    mpq_canonicalize(parts);
  }
  if (places > 0) shift_point(number.value, places);
  if (places < 0) number.value *= power(10, -places);
  if (negative) number.value.backend().negate();
  return number;
}

std::optional<ShortNumber> parse_short_number(std::string_view text) {
  const Spelling number = scan(text);
  const auto digits = as_word(number.whole, number.decimals);
  const auto bottom = as_word(number.bottom);
  if (number.negative || !digits || !bottom) return std::nullopt;
  return ShortNumber{*digits, *bottom, number.places};
}

Rational parse_number(std::string_view text) {
  return parse_written_number(text).value;
}

// fmt prints the shortest decimal that reads back as the same float.
WrittenNumber shortest_decimal(double x) {
  const DefaultFloatEnvironment environment;
  WrittenNumber number = parse_written_number(fmt::format("{}", x));
  number.binary = Binary::float64;
  return number;
}

WrittenNumber shortest_decimal(float x) {
  const DefaultFloatEnvironment environment;
  WrittenNumber number = parse_written_number(fmt::format("{}", x));
  number.binary = Binary::float32;
  return number;
}

Rational binary_value(const Rational& x, Binary kind) {
  const double wide = nearest<double>(x);
  if (!std::isnormal(wide)) return x;
  if (kind != Binary::float32) return exact_value(wide);
  // Rounding twice can miss a float by one step, so the shortest decimal has the last word.
  const auto narrow = static_cast<float>(wide);
  const Rational found = shortest_decimal(narrow).value;
  return exact_value(found == x ? narrow
                                : std::nextafter(narrow, found < x ? INFINITY : -INFINITY));
}

}  // namespace exactmdp
