/// \file
/// Quick conversions of long numbers to doubles.
#pragma once

#include <cmath>

#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp::oracle {

/// a / b, in constant time and also where both are beyond the range of doubles.
/// If the result is a normal double, its relative error is below 2^-50.
inline double approximate_ratio(mpz_srcptr a, mpz_srcptr b) {
  long a_exponent = 0;
  long b_exponent = 0;
  const double a_mantissa = mpz_get_d_2exp(&a_exponent, a);
  const double b_mantissa = mpz_get_d_2exp(&b_exponent, b);
  return std::scalbln(a_mantissa / b_mantissa, a_exponent - b_exponent);
}

}  // namespace exactmdp::oracle
