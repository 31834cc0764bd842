#include "exactmdp/model/repair.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp {
namespace {

/// The fraction within 1e-15 of x whose denominator is at most 10^6, if there is one. x is not negative.
/// By Legendre's theorem a fraction so close is a convergent of x's continued fraction.
std::optional<Rational> nearby_simple_fraction(const Rational& x) {
  constexpr std::uint64_t largest_bottom = 1'000'000;
  constexpr std::uint64_t inverse_reach = 1'000'000'000'000'000;
  // Euclid's algorithm on x = p/q. Beside the convergent h/k its remainder is |kp - hq|, so the
  // convergent misses x by remainder / (kq).
  Integer divisor = denominator(x);
  Integer remainder = numerator(x) % divisor;
  Integer term;
  Integer excess;
  for (std::uint64_t bottom = 1, previous_bottom = 0; bottom <= largest_bottom;) {
    mpz_mul_ui(raw(excess), raw(remainder), inverse_reach);
    mpz_submul_ui(raw(excess), raw_bottom(x), bottom);
    if (excess.sign() <= 0) return fraction(round_down(x * bottom + fraction(1, 2)), bottom);
    mpz_tdiv_qr(raw(term), raw(divisor), raw(divisor), raw(remainder));
    divisor.swap(remainder);
    if (term > largest_bottom) break;
    previous_bottom = std::exchange(bottom, mpz_get_ui(raw(term)) * bottom + previous_bottom);
  }
  return std::nullopt;
}

std::optional<std::vector<Rational>> as_simple_fractions(std::span<const WrittenNumber> row) {
  std::vector<Rational> fractions;
  Rational sum;
  for (const WrittenNumber& entry : row) {
    const std::optional<Rational> simple = nearby_simple_fraction(entry.value);
    if (!simple) return std::nullopt;
    sum += fractions.emplace_back(*simple);
  }
  return sum == 1 ? std::optional(fractions) : std::nullopt;
}

/// The most that printing a row's entries can have moved its sum: half a unit of the last digit
/// for each. A printer keeps a number of decimal places (`%.6f`) or of significant digits (`%.6g`),
/// and may drop trailing zeros, so the longest entry shows how many.
Rational printing_error(std::span<const WrittenNumber> row) {
  std::int64_t places = 0;
  std::int64_t significant_digits = 0;
  std::vector<std::int64_t> exponents;  // Of the entries that are not 0.
  for (const WrittenNumber& entry : row) {
    places = max<std::int64_t>(places, entry.decimal_places);
    if (entry.value.is_zero()) continue;
    const std::int64_t exponent = exponents.emplace_back(decimal_exponent(entry.value));
    significant_digits = max(significant_digits, exponent + 1 + entry.decimal_places);
  }
  Rational units = (row.size() - exponents.size()) * power(10, -places);
  for (const std::int64_t exponent : exponents) {
    units += power(10, max(-places, exponent + 1 - significant_digits));
  }
  return units / 2;
}

bool is_repairable(std::span<const WrittenNumber> row, const Rational& miss, RowRepair repair) {
  static const Rational largest_miss = power(10, -5);
  static const Rational error_of_long_sums = power(2, -26);
  if (repair == RowRepair::normalize || miss <= error_of_long_sums) return true;
  return miss <= largest_miss && (repair != RowRepair::decimal || miss <= printing_error(row));
}

/// Why a row of decimals cannot be repaired.
std::string_view cause_of_miss(std::span<const WrittenNumber> row, const Rational& sum) {
  const Rational miss = abs(sum - 1);
  if (miss <= coarsest_rounding() && miss < printing_error(row)) {
    return "they may be rounded, but too coarsely to repair unasked (a fraction such as 1/3 is "
           "exact)";
  }
  return sum < 1 ? "rounding does not explain that, so an outcome may be missing"
                 : "rounding does not explain that, so an outcome may be doubled";
}

[[noreturn]] void refuse_sum(const Rational& sum, std::string_view cause) {
  const Rational miss = abs(sum - 1);
  const std::string shown = miss > power(10, -12)
                                ? to_decimal(sum, 15)
                                : fmt::format("1 {} {}", sum > 1 ? '+' : '-', to_decimal(miss, 3));
  throw InputError(fmt::format("the probabilities sum to {}, not 1: {}", shown, cause));
}

}  // namespace

RowRepair chosen_repair(RowRepair usual, bool strict, bool normalize) {
  if (strict && normalize) {
    throw InputError("strict reading repairs no row and normalizing repairs all, so choose one");
  }
  if (strict) return RowRepair::strict;
  return normalize ? RowRepair::normalize : usual;
}

std::vector<Rational> repair_row(std::span<const WrittenNumber> row, RowRepair repair) {
  std::vector<Rational> probabilities;
  probabilities.reserve(row.size());
  Rational sum;
  for (const WrittenNumber& entry : row) {
    if (entry.value.sign() < 0) {
      throw InputError(fmt::format("the probability {} is negative", to_decimal(entry.value, 15)));
    }
    sum += probabilities.emplace_back(entry.value);
  }
  if (sum == 1) return probabilities;
  if (sum.is_zero()) refuse_sum(sum, "they are all zero");
  if (repair == RowRepair::strict) refuse_sum(sum, "strict reading repairs nothing");
  if (std::ranges::any_of(row, &WrittenNumber::is_fraction)) {
    if (repair != RowRepair::normalize) refuse_sum(sum, "a row with fractions is never repaired");
  } else if (auto fractions = as_simple_fractions(row)) {
    return *std::move(fractions);
  }
  if (!is_repairable(row, abs(sum - 1), repair)) refuse_sum(sum, cause_of_miss(row, sum));
  for (Rational& probability : probabilities) probability /= sum;
  return probabilities;
}

void RowAdjustments::record(std::span<const WrittenNumber> written,
                            std::span<const Rational> meant) {
  bool changed = false;
  Integer top;  // A change is top / bottom. Only one that sets a record is reduced.
  Integer bottom;
  for (std::size_t i = 0; i < written.size(); ++i) {
    const Rational& before = written[i].value;
    mpz_mul(raw(top), raw_top(meant[i]), raw_bottom(before));
    mpz_submul(raw(top), raw_top(before), raw_bottom(meant[i]));
    if (top.is_zero()) continue;
    changed = true;
    mpz_mul(raw(bottom), raw_bottom(meant[i]), raw_bottom(before));
    mpz_mul(raw(top), raw(top), raw_bottom(largest_change));
    mpz_mul(raw(bottom), raw(bottom), raw_top(largest_change));
    if (mpz_cmpabs(raw(top), raw(bottom)) > 0) largest_change = abs(meant[i] - before);
  }
  if (changed) ++rows;
}

}  // namespace exactmdp
