/// \file
/// The GMP objects inside Integer and Rational, for what Boost would copy or does not offer.
#pragma once

#include <cstddef>

#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// The integer itself, as GMP's functions take it.
inline mpz_ptr raw(Integer& x) {
  return x.backend().data();
}

/// The same for reading.
inline mpz_srcptr raw(const Integer& x) {
  return x.backend().data();
}

/// The numerator, without a copy.
inline mpz_srcptr raw_top(const Rational& x) {
  return mpq_numref(x.backend().data());
}

/// The denominator, which is positive, without a copy.
inline mpz_srcptr raw_bottom(const Rational& x) {
  return mpq_denref(x.backend().data());
}

/// The number of binary digits of |x|, and 1 for 0.
inline std::size_t bit_count(mpz_srcptr x) {
  return mpz_sizeinbase(x, 2);
}

/// The number of machine words that a fraction takes.
inline std::size_t word_count(const Rational& x) {
  return mpz_size(raw_top(x)) + mpz_size(raw_bottom(x));
}

}  // namespace exactmdp
