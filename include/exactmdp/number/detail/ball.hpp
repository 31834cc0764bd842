/// \file
/// Ball arithmetic in doubles. With certificate/detail/enclosure.hpp, this is all the floating point
/// that is trusted. It assumes the DefaultFloatEnvironment. \ref floats has the proofs.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "exactmdp/number/extended.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/support/detail/long_vector.hpp"

namespace exactmdp {

/// The largest relative error of one operation whose result is a normal double.
inline constexpr double unit_roundoff = 0x1p-53;
/// More than the absolute error of any product that underflows.
inline constexpr double underflow_error = 0x1p-1000;

/// At least the exact result of up to six roundings on numbers that are not negative.
inline double rounded_up(double x) {
  return x * (1 + 8 * unit_roundoff);
}

/// The double nearest to x, but no smaller in size than the least normal one unless x is 0.
inline double double_with_sign(const Rational& x) {
  return x.sign() * std::max(std::abs(nearest<double>(x)), std::numeric_limits<double>::min());
}

/// An exact number that lies within `radius` of `center`. After an overflow the radius is infinite
/// or NaN, and no question below is answered with true.
struct Ball {
  double center = 0;
  double radius = 0;

  /// Holds every number that rounds to x, or whose double_with_sign() is x. 0 stands for itself.
  static Ball around(double x) {
    return {x, x == 0 ? 0 : rounded_up(unit_roundoff * std::abs(x) + underflow_error)};
  }
  static Ball around(const Rational& x) { return around(double_with_sign(x)); }
  /// Stands for an infinity too. Only distance() takes such a ball.
  static Ball around(const Extended& x) {
    return x.is_finite() ? around(x.finite()) : Ball{x.sign() * HUGE_VAL, 0};
  }

  /// Whether it stands for an infinity or for NaN, and not for a number that has overflowed.
  [[nodiscard]] bool is_no_real_number() const { return radius == 0 && !std::isfinite(center); }
  [[nodiscard]] bool is_zero() const { return std::abs(center) + radius <= 0; }
  [[nodiscard]] bool is_finite() const { return std::isfinite(std::abs(center) + radius); }
  [[nodiscard]] bool is_surely_positive() const { return center > radius && is_finite(); }

  /// No number in the ball is larger. It is infinite if nothing is known.
  [[nodiscard]] double upper() const {
    if (!is_finite()) return HUGE_VAL;
    return center + rounded_up(radius + (radius == 0 ? 0 : 2 * unit_roundoff * std::abs(center)));
  }
  [[nodiscard]] double lower() const { return -(-*this).upper(); }

  Ball operator-() const { return {-center, radius}; }
};

using Balls = LongVector<Ball>;

[[gnu::always_inline]] inline Ball operator+(Ball a, Ball b) {
  const double sum = a.center + b.center;
  return {sum, rounded_up(a.radius + b.radius + unit_roundoff * std::abs(sum))};
}

[[gnu::always_inline]] inline Ball operator-(Ball a, Ball b) {
  return a + -b;
}

/// a * b + addend.
[[gnu::always_inline]] inline Ball multiply_add(Ball a, Ball b, Ball addend) {
  if (a.is_zero() || b.is_zero()) return addend;
  const double product = a.center * b.center;
  const double sum = product + addend.center;
  const double rounding = unit_roundoff * (std::abs(product) + std::abs(sum)) + underflow_error;
  const double of_others = std::abs(b.center) * a.radius + addend.radius + rounding;
  return {sum, rounded_up((std::abs(a.center) + a.radius) * b.radius + of_others)};
}

inline Ball operator*(Ball a, Ball b) {
  return multiply_add(a, b, {});
}

inline Ball magnitude(Ball x) {
  return {std::abs(x.center), x.radius};
}

/// |a - b|. Equal infinities differ by 0, and NaN differs from everything by `inf`.
[[gnu::always_inline]] inline Ball distance(Ball a, Ball b) {
  if (!a.is_no_real_number() && !b.is_no_real_number()) return magnitude(a - b);
  return {a.center == b.center && a.radius == b.radius ? 0 : HUGE_VAL, 0};
}

/// The ball with its radius widened by an error. An infinity stays as it is.
inline Ball widened(Ball x, Ball error) {
  return x.is_no_real_number() ? x : x + Ball{0, error.upper()};
}

/// Holds the larger of two numbers. It has the larger center, and holds all of that one's ball.
[[gnu::always_inline]] inline Ball larger_of(Ball a, Ball b) {
  // Which is the larger is as good as random in a sweep, so nothing here branches on that.
  const double top = std::max(a.center, b.center);
  const auto above_top = [top](Ball x) {
    return x.radius - (top - x.center) * (1 - 4 * unit_roundoff);
  };
  const double of_a = above_top(a);
  const double of_b = above_top(b);
  if (!std::isfinite(of_a + of_b)) return {0, HUGE_VAL};
  return {top, rounded_up(std::max(of_a, of_b))};
}

}  // namespace exactmdp
