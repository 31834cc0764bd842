/// \file
/// The one reader of numbers. A number in text means what it says: 0.1 is 1/10.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// The largest exponent, of either sign, after the `e`. Every IEEE float up to 128 bits fits.
inline constexpr std::int32_t max_exponent = 5'000;

/// The most characters in one number. Exact values of large models run to a million digits.
inline constexpr std::size_t max_number_length = 20'000'000;

/// The kind of binary float that a number came from, if any.
enum class Binary : std::uint8_t { none, float32, float64 };

/// A number and how it was written, which tells whether it may have been rounded.
struct WrittenNumber {
  Rational value;
  bool is_fraction = true;          ///< Written as p/q or computed exactly, so not rounded.
  std::int32_t decimal_places = 0;  ///< The last digit stands for 10^-decimal_places.
  Binary binary = Binary::none;     ///< Set where `value` is the shortest decimal of a float.

  bool operator==(const WrittenNumber&) const = default;
};

/// Reads `12`, `-0.5`, `.5`, `5.`, `1e-3` or `1/3`, with any spaces around it.
/// Throws InputError on anything else, and past max_exponent or max_number_length.
WrittenNumber parse_written_number(std::string_view text);

/// The value of parse_written_number().
Rational parse_number(std::string_view text);

/// A number that is not negative, in machine integers.
struct ShortNumber {
  std::uint64_t digits = 0;         ///< Those of a decimal, or the top of a fraction.
  std::uint64_t bottom = 0;         ///< That of a fraction, and 0 for a decimal.
  std::int32_t decimal_places = 0;  ///< As in WrittenNumber.
};

/// parse_written_number() without a Rational. Nothing if the number has a minus or too many digits.
std::optional<ShortNumber> parse_short_number(std::string_view text);

/// What a binary float means: the shortest decimal that gives it back.
/// Throws InputError on NaN and the infinities.
WrittenNumber shortest_decimal(double x);
WrittenNumber shortest_decimal(float x);  ///< \copydoc shortest_decimal(double)

/// The exact value of the float32 whose shortest decimal is x or, for any other kind, of the double
/// nearest to x. Past the range of the normal doubles it is x.
Rational binary_value(const Rational& x, Binary kind);

}  // namespace exactmdp
