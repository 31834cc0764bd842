/// \file
/// Sums of long fractions as integers over a common denominator.
#pragma once

#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// An exact sum of terms `weight * x` that is never reduced.
///
/// Adding two Rationals takes a greatest common divisor, which costs far more than the addition.
/// The values of neighbouring states have nearly the same denominator, so bringing them over a
/// common one takes linear time. Each sum has its own, which unrelated states do not lengthen.
class FractionSum {
 public:
  /// Starts again from 0. Reusing one object saves finding the same denominator again.
  void clear();

  void add(const Rational& weight, const Rational& x);  ///< Adds `weight * x`.
  void add(const Rational& x) { add(one_, x); }
  void subtract(const Rational& x) { add(minus_one_, x); }
  void multiply(const Rational& weight);  ///< Multiplies the whole sum.

  /// -1, 0 or 1.
  [[nodiscard]] int sign() const { return top_.sign(); }
  /// The sum in lowest terms.
  [[nodiscard]] Rational value() const;

 private:
  void widen(Integer& bottom, mpz_srcptr divisor, Integer& quotient);

  // The sum is top_ / (weight_bottom_ * value_bottom_).
  Integer top_ = 0;
  Integer weight_bottom_ = 1;
  Integer value_bottom_ = 1;

  Rational one_ = 1;
  Rational minus_one_ = -1;
  Integer weight_factor_;  // These three are kept between terms to save allocations.
  Integer value_factor_;
  Integer missing_;
};

}  // namespace exactmdp
