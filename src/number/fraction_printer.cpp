#include "exactmdp/number/detail/fraction_printer.hpp"

#include <cstddef>

#include "exactmdp/number/detail/gmp_access.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {

std::string FractionPrinter::operator()(const Rational& x) {
  constexpr std::size_t short_bits = 256;
  if (bit_count(raw_bottom(x)) <= short_bits) return to_fraction(x);
  return numerator(x).str() + '/' + digits_of(denominator(x));
}

std::string FractionPrinter::digits_of(const Integer& bottom) {
  constexpr std::size_t most_remembered = 512;
  std::unique_lock lock(mutex_);
  if (const auto known = denominators_.find(bottom); known != denominators_.end())
    return known->second;
  lock.unlock();
  std::string digits = bottom.str();
  lock.lock();
  if (denominators_.size() == most_remembered) denominators_.clear();
  denominators_.emplace(bottom, digits);
  return digits;
}

std::string FractionPrinter::operator()(const Extended& x) {
  return x.is_finite() ? (*this)(x.finite()) : to_text(x);
}

}  // namespace exactmdp
