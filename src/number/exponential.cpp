#include "exactmdp/number/detail/exponential.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <ranges>

#include <mpfr.h>

namespace exactmdp {
namespace {

constexpr Ball any_number{0, HUGE_VAL};

/// 1/k! for k from 0 to 13. Those factorials are doubles, so each quotient is rounded once.
constexpr std::array<double, 14> exp_coefficients = [] {
  std::array<double, 14> coefficients{};
  double factorial = 1;
  for (int k = 0; double& coefficient : coefficients) {
    coefficient = 1 / factorial;
    factorial *= ++k;
  }
  return coefficients;
}();

/// MPFR rounds both the argument and the result correctly, to 64 bits more than are asked for.
Rational with_mpfr(const auto& function, const Rational& x, std::int64_t bits) {
  mpfr_t rounded;
  mpfr_init2(rounded, bits + 64);
  mpfr_set_q(rounded, x.backend().data(), MPFR_RNDN);
  function(rounded, rounded, MPFR_RNDN);
  Rational result;
  mpfr_get_q(result.backend().data(), rounded);
  mpfr_clear(rounded);
  return result;
}

}  // namespace

// e^x = 2^k e^r for r = x - k ln 2. If |r| <= 0.36, the series of e^r has less than 2^-55 left.
Ball enclose_exp(Ball x) {
  if (!(std::abs(x.center) <= 700)) return any_number;
  const double k = std::round(x.center * std::numbers::log2e);
  const Ball r = multiply_add(Ball{-k, 0}, Ball::around(std::numbers::ln2), x);
  if (magnitude(r).upper() > 0.36) return any_number;
  Ball sum;
  for (const double coefficient : exp_coefficients | std::views::reverse)
    sum = multiply_add(sum, r, Ball::around(coefficient));
  return (sum + Ball{0, 0x1p-55}) * Ball{std::ldexp(1.0, static_cast<int>(k)), 0};
}

// For any guess y, ln x = y + ln(1 + z) with z = x e^-y - 1. If |z| <= 1/2, then |ln(1 + z) - z| <= z^2.
Ball enclose_log(Ball x) {
  const Ball guess{std::log(x.center), 0};
  const Ball z = multiply_add(x, enclose_exp(-guess), Ball{-1, 0});
  const double square = (z * z).upper();
  return square > 0.25 ? any_number : guess + z + Ball{0, square};
}

Rational exp_within(const Rational& x, std::int64_t bits) {
  return x < -bits ? Rational(0) : with_mpfr(mpfr_exp, x, bits);
}

Rational log_within(const Rational& x, std::int64_t bits) {
  return with_mpfr(mpfr_log, x, bits);
}

}  // namespace exactmdp
