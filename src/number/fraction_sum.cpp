#include "exactmdp/number/detail/fraction_sum.hpp"

#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp {

void FractionSum::clear() {
  top_ = 0;
  weight_bottom_ = 1;
}

void FractionSum::add(const Rational& weight, const Rational& x) {
  if (x.is_zero()) return;
  // 0 may stand over any denominator, so one left from earlier sums is dropped if it is too long.
  if (top_.is_zero() && 16 * bit_count(raw(value_bottom_)) > 17 * bit_count(raw_bottom(x))) {
    mpz_set(raw(value_bottom_), raw_bottom(x));
  }
  widen(weight_bottom_, raw_bottom(weight), weight_factor_);
  widen(value_bottom_, raw_bottom(x), value_factor_);
  weight_factor_ *= value_factor_;
  mpz_mul(raw(weight_factor_), raw(weight_factor_), raw_top(weight));
  mpz_addmul(raw(top_), raw(weight_factor_), raw_top(x));
}

void FractionSum::multiply(const Rational& weight) {
  mpz_mul(raw(top_), raw(top_), raw_top(weight));
  mpz_mul(raw(weight_bottom_), raw(weight_bottom_), raw_bottom(weight));
}

Rational FractionSum::value() const {
  return fraction(top_, weight_bottom_ * value_bottom_);
}

/// Makes `bottom` a multiple of `divisor` without changing the sum, and finds their quotient.
void FractionSum::widen(Integer& bottom, mpz_srcptr divisor, Integer& quotient) {
  if (mpz_cmp(raw(bottom), divisor) == 0) {
    quotient = 1;
    return;
  }
  mpz_tdiv_qr(raw(quotient), raw(missing_), raw(bottom), divisor);
  if (missing_.is_zero()) return;
  mpz_gcd(raw(missing_), raw(missing_), divisor);
  mpz_divexact(raw(quotient), raw(bottom), raw(missing_));
  mpz_divexact(raw(missing_), divisor, raw(missing_));
  bottom *= missing_;
  top_ *= missing_;
}

}  // namespace exactmdp
