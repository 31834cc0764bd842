/// \file
/// The digits that small values keep under Question::keeps_digits, and rounding that keeps them.
#pragma once

#include <optional>

#include "exactmdp/question/solution.hpp"

namespace exactmdp::oracle {

/// Nine digits serve any verdict, and doubles can always show that many.
inline Rational finest_share_of_digits() {
  return power(10, -9);
}

/// The errors that leave some values their digits. It steers the solvers, and proves nothing.
class KeptDigits {
 public:
  /// The question must have a tolerance.
  KeptDigits(const Balls& values, const Question& question);

  /// The error that a value may have. It is infinite where the tolerance itself is enough.
  [[nodiscard]] double allowed(Ball value) const;
  /// Whether the error of each value, and twice that for a policy's loss, is allowed.
  [[nodiscard]] bool are_kept(const Balls& values) const;

 private:
  bool is_per_value_;
  double share_;
  double largest_ = 0;  // No more than the largest finite value in size.
};

/// A double between two others that has few digits, so that none of them is noise.
double short_between(double low, double high);

/// Numbers that are each within an error of the truth.
struct Rounded {
  PackedValues numbers;
  Rational error;
};

/// Short decimals near the centers of the balls. Nothing if doubles have overflowed.
std::optional<Rounded> round_balls(const Balls& balls, const Question& question);

}  // namespace exactmdp::oracle
