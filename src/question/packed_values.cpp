#include "exactmdp/question/packed_values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

#include <fmt/compile.h>

#include "exactmdp/number/detail/gmp_access.hpp"
#include "exactmdp/number/parse.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp {
namespace {

std::optional<Decimals> as_decimals(const std::vector<Extended>& numbers) {
  constexpr std::int64_t most_places = 40;
  Decimals decimals;
  Integer scale = 1;
  for (const Extended& x : numbers) {
    if (!x.is_finite()) return std::nullopt;
    while (mpz_divisible_p(raw(scale), raw_bottom(x.finite())) == 0) {
      if (++decimals.places > most_places) return std::nullopt;
      scale *= 10;
    }
  }
  decimals.counts.reserve(numbers.size());
  Integer count;
  for (const Extended& x : numbers) {
    mpz_divexact(raw(count), raw(scale), raw_bottom(x.finite()));
    mpz_mul(raw(count), raw(count), raw_top(x.finite()));
    if (bit_count(raw(count)) > 62) return std::nullopt;
    decimals.counts.push_back(count.convert_to<std::int64_t>());
  }
  return decimals;
}

/// from_chars rounds correctly, and is far quicker than a fraction.
double nearest_to(const Decimals& decimals, std::size_t index) {
  const std::int64_t count = decimals.counts[index];
  std::array<char, 48> text{};
  char* const end = fmt::format_to(text.data(), FMT_COMPILE("{}e{}"), count, -decimals.places);
  double near = 0;
  const bool is_in_range = std::from_chars(text.data(), end, near).ec == std::errc();
  return is_in_range ? near : nearest_double(Extended(count * power(10, -decimals.places)));
}

}  // namespace

std::uint64_t Decimals::largest_count() const {
  std::uint64_t largest = 0;
  for (const std::int64_t count : counts) {
    const auto bits = static_cast<std::uint64_t>(count);
    largest = std::max(largest, count < 0 ? -bits : bits);
  }
  return largest;
}

PackedValues::PackedValues(Decimals decimals)
    : decimals_(std::move(decimals)), unpacking_(std::make_shared<Unpacking>()) {}

PackedValues::PackedValues(std::vector<Extended> numbers)
    : decimals_(as_decimals(numbers)), plain_(std::move(numbers)) {}

PackedValues PackedValues::of_doubles(std::vector<double> doubles) {
  PackedValues values;
  values.doubles_ = std::make_shared<const std::vector<double>>(std::move(doubles));
  values.unpacking_ = std::make_shared<Unpacking>();
  return values;
}

int PackedValues::infinity_at(std::size_t index) const {
  if (decimals_) return 0;
  if (!doubles_) return plain_[index].is_finite() ? 0 : plain_[index].sign();
  const double x = (*doubles_)[index];
  return static_cast<int>(x == HUGE_VAL) - static_cast<int>(x == -HUGE_VAL);
}

bool PackedValues::has_infinity(int sign) const {
  return std::ranges::any_of(std::views::iota(std::size_t{0}, size()),
                             [&](std::size_t index) { return infinity_at(index) == sign; });
}

Extended PackedValues::at(std::size_t index) const {
  if (!unpacking_) return plain_.at(index);
  if (doubles_) return meaning_of(doubles_->at(index));
  return decimals_->counts.at(index) * power(10, -decimals_->places);
}

std::vector<double> PackedValues::nearest_doubles() const {
  if (doubles_) return *doubles_;
  const DefaultFloatEnvironment environment;
  std::vector<double> doubles(size());
  // If a count and the power of ten are both doubles, their quotient is rounded once.
  if (decimals_ && decimals_->places >= 0 && decimals_->places <= 22 &&
      decimals_->largest_count() < std::uint64_t{1} << 53) {
    const double scale = nearest<double>(power(10, decimals_->places));
    std::ranges::transform(decimals_->counts, doubles.begin(),
                           [&](std::int64_t count) { return static_cast<double>(count) / scale; });
    return doubles;
  }
  for (std::size_t index = 0; index < doubles.size(); ++index)
    doubles[index] = decimals_ ? nearest_to(*decimals_, index) : nearest_double(at(index));
  return doubles;
}

Balls PackedValues::enclosures() const {
  const std::vector<double> near = nearest_doubles();
  Balls balls(near.size());
  for (std::size_t i = 0; i < near.size(); ++i) {
    const bool is_plain =
        doubles_ || std::isnormal(near[i]) || (decimals_ && decimals_->counts[i] == 0);
    balls[i] = is_plain ? Ball::around(near[i]) : Ball::around(at(i));
    if (doubles_ && std::isinf(near[i])) balls[i].radius = 0;
  }
  return balls;
}

const std::vector<Extended>& PackedValues::unpacked() const& {
  if (!unpacking_) return plain_;
  std::call_once(unpacking_->once, [this] {
    std::vector<Extended> numbers;
    numbers.reserve(size());
    if (doubles_) {
      for (const double x : *doubles_) numbers.push_back(meaning_of(x));
    } else {
      const Rational unit = power(10, -decimals_->places);
      for (const std::int64_t count : decimals_->counts) numbers.emplace_back(count * unit);
    }
    unpacking_->numbers = std::move(numbers);
  });
  return unpacking_->numbers;
}

std::vector<Extended>& PackedValues::edit() {
  if (unpacking_) plain_ = unpacked();
  unpacking_.reset();
  decimals_.reset();
  doubles_.reset();
  return plain_;
}

Extended PackedValues::largest_magnitude() const {
  if (decimals()) return decimals()->largest_count() * power(10, -decimals()->places);
  if (doubles_) {
    const DefaultFloatEnvironment environment;
    double most = 0;
    for (const double x : *doubles_) most = std::max(most, std::abs(x));
    return meaning_of(most);
  }
  Extended largest;
  for (const Extended& x : plain_) largest = std::max(largest, magnitude(x));
  return largest;
}

Extended meaning_of(double x) {
  const DefaultFloatEnvironment environment;
  if (std::isinf(x)) return Extended::infinity(x > 0 ? 1 : -1);
  const bool is_small_integer = std::abs(x) < 1e15 && x == std::trunc(x);
  return is_small_integer ? Rational(static_cast<std::int64_t>(x)) : shortest_decimal(x).value;
}

std::int64_t places_for(const Rational& step) {
  return -decimal_exponent(step);
}

Rational round_to_unit(const Rational& x, const Rational& unit) {
  return Rational(round_down(x / unit + fraction(1, 2))) * unit;
}

}  // namespace exactmdp
