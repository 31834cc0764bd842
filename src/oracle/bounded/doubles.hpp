/// \file
/// The long vectors of the bounded path, and the range of their entries.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "exactmdp/model/detail/long_vector.hpp"
#include "exactmdp/model/detail/slices.hpp"

namespace exactmdp::bounded {

using Doubles = LongVector<double>;

/// Copies a slice of x to y, where it is to be updated in place. Returns the function that reads a
/// state's latest entry: from y within the slice, and from x elsewhere.
inline auto start_in_place(Slice slice, const Doubles& x, Doubles& y) {
  std::copy(x.begin() + slice.begin, x.begin() + slice.end, y.begin() + slice.begin);
  return [slice, own = y.data(), other = x.data()](State state) {
    return (slice.contains(state) ? own : other)[state];
  };
}

/// The least and the greatest of some numbers.
struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  double sum = 0;  ///< Keeps a NaN, which comparisons would drop.

  void add(double x) { merge({x, x, x}); }
  void merge(const Extent& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    sum += other.sum;
  }

  /// The largest magnitude, which is infinite if any number was not finite.
  [[nodiscard]] double size() const {
    return std::isfinite(sum) ? std::max(high, -low) : std::numeric_limits<double>::infinity();
  }
  [[nodiscard]] double middle() const { return (low + high) / 2; }
  [[nodiscard]] double radius() const { return (high - low) / 2; }
};

}  // namespace exactmdp::bounded
