/// \file
/// Recovers fractions from enough of their binary digits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "oracle/exact/integer_system.hpp"

namespace exactmdp::oracle {

/// The leading digits of a vector, in base 2^digit_bits.
/// A digit may be negative or pass the base, which is how it corrects those before it.
struct Digits {
  std::size_t digit_bits = 0;    ///< Below 62.
  std::size_t whole_places = 0;  ///< How many places stand before the point.
  /// Cut after any place, each number is off by less than 2^error_bits units of that place.
  std::size_t error_bits = 0;
  /// The most significant first, each with a digit below 2^60 for every number.
  std::vector<std::vector<std::int64_t>> places;

  /// How many places reconstruct() needs for a common denominator of this many bits.
  [[nodiscard]] std::size_t places_for(std::size_t denominator_bits) const;
};

/// The fractions that the digits stand for, if their common denominator has at most the given bits.
/// Otherwise it returns nothing or, rarely, wrong fractions, so the caller must check them.
/// There must be Digits::places_for() that many bits.
std::optional<CommonFractions> reconstruct(const Digits& digits, std::size_t denominator_bits);

}  // namespace exactmdp::oracle
