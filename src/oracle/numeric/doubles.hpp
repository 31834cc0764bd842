/// \file
/// The long vectors of the bounded path, and measures of their progress.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "exactmdp/support/detail/long_vector.hpp"
#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp::oracle {

using Doubles = LongVector<double>;

/// Rewards within this size, and sums of their squares, are far from overflow.
inline constexpr double largest_reward = 1e100;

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

/// Counts the rounds since the residual last halved.
class StallCounter {
 public:
  void observe(double residual) {
    idle_ = residual <= milestone_ / 2 ? 0 : idle_ + 1;
    if (idle_ == 0) milestone_ = residual;
  }
  [[nodiscard]] int idle_rounds() const { return idle_; }

 private:
  double milestone_ = std::numeric_limits<double>::infinity();
  int idle_ = 0;
};

}  // namespace exactmdp::oracle
