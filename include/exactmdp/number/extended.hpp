/// \file
/// Fractions with the two infinities, which values at discount 1 need.
#pragma once

#include <compare>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// A Rational, `inf` or `-inf`.
class Extended {
 public:
  Extended() = default;
  Extended(Rational finite) : finite_(std::move(finite)) {}

  /// `inf` for a positive sign, otherwise `-inf`.
  static Extended infinity(int sign = 1);

  [[nodiscard]] bool is_finite() const { return infinite_sign_ == 0; }
  /// The fraction. Throws std::logic_error on an infinity.
  [[nodiscard]] const Rational& finite() const;
  /// -1, 0 or 1.
  [[nodiscard]] int sign() const { return is_finite() ? finite_.sign() : infinite_sign_; }

  Extended operator-() const;
  bool operator==(const Extended&) const = default;
  std::strong_ordering operator<=>(const Extended& other) const;

 private:
  int infinite_sign_ = 0;
  Rational finite_;
};

/// a - b, where equal infinities differ by 0.
Extended operator-(const Extended& a, const Extended& b);

/// |x|.
Extended magnitude(const Extended& x);

/// The double nearest to x.
double nearest_double(const Extended& x);

/// `inf`, `-inf` or the fraction in lowest terms.
std::string to_text(const Extended& x);

/// Reads what parse_number() reads, and `inf` or `infinity` with either sign in any letter case.
Extended parse_extended(std::string_view text);

/// Writes to_text().
std::ostream& operator<<(std::ostream& out, const Extended& x);

}  // namespace exactmdp
