#include "exactmdp/number/rational.hpp"

#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp {

Rational fraction(const Integer& top, const Integer& bottom) {
  return Rational(top) / Rational(bottom);
}

Rational power(const Rational& base, std::int64_t exponent) {
  if (exponent < 0) return 1 / power(base, -exponent);
  // Powers of coprime integers are coprime, so the result needs no reduction.
  Rational result;
  const auto count = static_cast<unsigned long>(exponent);
  mpz_pow_ui(mpq_numref(result.backend().data()), raw_top(base), count);
  mpz_pow_ui(mpq_denref(result.backend().data()), raw_bottom(base), count);
  return result;
}

Integer round_down(const Rational& x) {
  Integer result;
  mpz_fdiv_q(raw(result), raw_top(x), raw_bottom(x));
  return result;
}

Integer round_up(const Rational& x) {
  return -round_down(-x);
}

}  // namespace exactmdp
