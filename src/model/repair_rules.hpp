/// \file
/// The parts of the repair of rows that its exact form and its quick test in doubles share.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>

#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// A negative entry up to this size is what `1 - 0.9 - 0.1` leaves in doubles, and means 0.
inline constexpr double largest_noise = 0x1p-50;
/// A miss up to this may come from summing many doubles.
inline constexpr double error_of_long_sums = 0x1p-26;

inline bool is_float32_value(double x) {
  return std::abs(x) <= 2 && static_cast<float>(x) == x;
}

/// The digits of a decimal.
struct PrintedDigits {
  std::int64_t places;       ///< The last one stands for 10^-places.
  std::int64_t significant;  ///< How many there are, without leading zeros.
};

/// The most that printing a row's entries can have moved its sum: half a unit of the last digit
/// for each. A printer keeps a number of decimal places (`%.6f`) or of significant digits (`%.6g`),
/// and may drop trailing zeros, so the longest entry shows how many.
template <class Scalar>
Scalar printing_error(std::span<const PrintedDigits> row) {
  PrintedDigits most{0, 0};
  for (const auto [places, significant] : row)
    most = {std::max(most.places, places), std::max(most.significant, significant)};
  Scalar units = 0;
  for (const auto [places, significant] : row) {
    const std::int64_t kept = significant == 0
                                  ? most.places
                                  : std::min(most.places, places + most.significant - significant);
    if constexpr (std::same_as<Scalar, double>) {
      units += std::pow(10.0, -kept);
    } else {
      units += power(10, -kept);
    }
  }
  return units / 2;
}

struct SimpleFraction {
  std::uint64_t top;
  std::uint64_t bottom;
};

/// The one fraction with a denominator up to 10^6 that may be within 1e-15 of a probability whose
/// double this is. Nothing if none is.
std::optional<SimpleFraction> guess_simple_fraction(double x);

}  // namespace exactmdp
