#include "exactmdp/number/detail/fraction_printer.hpp"

#include <cstddef>

#include "exactmdp/number/detail/gmp_access.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {

std::string FractionPrinter::operator()(const Rational& x) {
  constexpr std::size_t short_bits = 256;
  if (bit_count(raw_bottom(x)) <= short_bits) return to_fraction(x);

  constexpr std::size_t most_remembered = 512;
  if (denominators_.size() == most_remembered) denominators_.clear();
  const auto [known, is_new] = denominators_.try_emplace(denominator(x));
  if (is_new) known->second = '/' + known->first.str();
  return numerator(x).str() + known->second;
}

std::string FractionPrinter::operator()(const Extended& x) {
  return x.is_finite() ? (*this)(x.finite()) : to_text(x);
}

}  // namespace exactmdp
