#include "exactmdp/model/repair.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/number/scalar.hpp"
#include "model/repair_rules.hpp"

namespace exactmdp {
namespace {

/// The simple fractions that the entries are near to, if those sum to 1 and keep every outcome.
std::optional<std::vector<Rational>> as_simple_fractions(std::span<const Rational> row) {
  static const Rational reach = power(10, -15);
  std::vector<Rational> fractions;
  Rational sum;
  for (const Rational& entry : row) {
    const std::optional<SimpleFraction> guess = guess_simple_fraction(nearest<double>(entry));
    if (!guess) return std::nullopt;
    const Rational& simple = fractions.emplace_back(fraction(guess->top, guess->bottom));
    if (abs(simple - entry) > reach || simple.sign() != entry.sign()) return std::nullopt;
    sum += simple;
  }
  return sum == 1 ? std::optional(fractions) : std::nullopt;
}

Rational printing_error_of(std::span<const WrittenNumber> row) {
  std::vector<PrintedDigits> printed;
  for (const auto& [value, is_fraction, places, binary] : row)
    printed.push_back({places, value.is_zero() ? 0 : decimal_exponent(abs(value)) + 1 + places});
  return printing_error<Rational>(printed);
}

bool is_repairable(std::span<const WrittenNumber> row, const Rational& miss, RowRepair repair) {
  static const Rational largest_miss = power(10, -5);
  if (repair == RowRepair::normalize || miss <= exact_value(error_of_long_sums)) return true;
  const auto is_single = [](const WrittenNumber& entry) {
    return is_float32_value(nearest<double>(entry.value));
  };
  return miss <= largest_miss &&
         (repair != RowRepair::decimal || std::ranges::all_of(row, is_single) ||
          miss <= printing_error_of(row));
}

/// Why a row of decimals cannot be repaired.
std::string_view cause_of_miss(std::span<const WrittenNumber> row, const Rational& sum) {
  const Rational miss = abs(sum - 1);
  if (miss <= coarsest_rounding() && miss < printing_error_of(row)) {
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

// By Legendre's theorem a fraction so close is a convergent of x's continued fraction. In Euclid's
// algorithm on x = p/q, the convergent h/k misses x by the remainder / (kq).
std::optional<SimpleFraction> guess_simple_fraction(double x) {
  constexpr std::uint64_t largest_bottom = 1'000'000;
  constexpr std::uint64_t reach = 5'400;  // 1e-15 and the rounding of x, in units of 1/q.
  if (x < 0 || x >= 2) return std::nullopt;
  std::uint64_t divisor = std::uint64_t{1} << 62;
  auto remainder = static_cast<std::uint64_t>(x * 0x1p62);
  SimpleFraction earlier{1, 0};
  SimpleFraction convergent{remainder / divisor, 1};
  for (remainder %= divisor; remainder > reach * convergent.bottom;) {
    const std::uint64_t term = divisor / remainder;
    divisor = std::exchange(remainder, divisor % remainder);
    earlier = std::exchange(convergent, {term * convergent.top + earlier.top,
                                         term * convergent.bottom + earlier.bottom});
    if (convergent.bottom > largest_bottom) return std::nullopt;
  }
  return convergent;
}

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
    const bool is_negative = entry.value.sign() < 0;
    if (is_negative && (repair == RowRepair::strict || -entry.value > exact_value(largest_noise)))
      throw InputError(fmt::format("the probability {} is negative", to_decimal(entry.value, 15)));
    sum += probabilities.emplace_back(is_negative ? 0 : entry.value);
  }
  if (sum == 1) return probabilities;
  if (sum.is_zero()) refuse_sum(sum, "they are all zero");
  if (repair == RowRepair::strict) refuse_sum(sum, "strict reading repairs nothing");
  if (std::ranges::any_of(row, &WrittenNumber::is_fraction)) {
    if (repair != RowRepair::normalize) refuse_sum(sum, "a row with fractions is never repaired");
  } else if (auto fractions = as_simple_fractions(probabilities)) {
    return *std::move(fractions);
  }
  if (!is_repairable(row, abs(sum - 1), repair)) refuse_sum(sum, cause_of_miss(row, sum));
  for (Rational& probability : probabilities) probability /= sum;
  return probabilities;
}

void RowAdjustments::record(std::span<const WrittenNumber> written,
                            std::span<const Rational> meant) {
  bool changed = false;
  for (std::size_t i = 0; i < written.size(); ++i) {
    changed = changed || meant[i] != written[i].value;
    largest_change = max(largest_change, abs(meant[i] - written[i].value));
  }
  if (changed) ++rows;
}

}  // namespace exactmdp
