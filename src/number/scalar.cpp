#include "exactmdp/number/scalar.hpp"

#include <limits>
#include <stdexcept>

#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp {

template <>
HighPrecision nearest<HighPrecision>(const Rational& x) {
  HighPrecision result;
  mpfr_set_q(result.backend().data(), x.backend().data(), MPFR_RNDN);
  return result;
}

template <>
double nearest<double>(const Rational& x) {
  const DefaultFloatEnvironment environment;
  // Two roundings are as good as one if the first rounds to odd and keeps two more bits.
  // That matters for subnormal results, which have fewer than 53 bits.
  constexpr mpfr_prec_t bits = std::numeric_limits<double>::digits + 2;
  MPFR_DECL_INIT(wide, bits);
  const bool inexact = mpfr_set_q(wide, x.backend().data(), MPFR_RNDZ) != 0;
  if (inexact && mpfr_min_prec(wide) < bits) {
    x.sign() > 0 ? mpfr_nextabove(wide) : mpfr_nextbelow(wide);
  }
  return mpfr_get_d(wide, MPFR_RNDN);
}

Rational exact_value(const HighPrecision& x) {
  if (!is_finite(x)) throw std::domain_error("only a finite number has an exact value");
  Rational result;
  mpfr_get_q(result.backend().data(), x.backend().data());
  return result;
}

Rational exact_value(double x) {
  const DefaultFloatEnvironment environment;
  if (!is_finite(x)) throw std::domain_error("only a finite number has an exact value");
  return Rational{x};
}

Rational high_precision_roundoff() {
  const HighPrecision sample;
  return power(2, -mpfr_get_prec(sample.backend().data()));
}

}  // namespace exactmdp
