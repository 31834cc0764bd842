#include "integer_system.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp::oracle {
namespace {

/// x * multiple, for a multiple of x's denominator.
Integer whole_product(const Rational& x, const Integer& multiple) {
  Integer product;
  mpz_divexact(raw(product), raw(multiple), raw_bottom(x));
  mpz_mul(raw(product), raw(product), raw_top(x));
  return product;
}

void include_denominator(Integer& multiple, const Rational& x) {
  if (!mpz_divisible_p(raw(multiple), raw_bottom(x))) {
    mpz_lcm(raw(multiple), raw(multiple), raw_bottom(x));
  }
}

}  // namespace

IntegerSystem clear_denominators(const SparseRows<Rational>& m, const std::vector<Rational>& b,
                                 const WorkMonitor& monitor) {
  IntegerSystem system{.diagonal = std::vector<Integer>(m.size(), 1)};
  std::vector<Rational> scaled_b;
  for (std::uint32_t row = 0; row < m.size(); ++row) {
    for (const auto& cell : m[row]) include_denominator(system.diagonal[row], cell.weight);
    include_denominator(system.scale, scaled_b.emplace_back(b[row] * system.diagonal[row]));
    monitor.require_room(m.size() * static_cast<double>(bit_count(raw(system.scale))) / 8);
  }
  system.weights = m.map([&](std::uint32_t row, const Rational& weight) {
    return whole_product(weight, system.diagonal[row]);
  });
  for (const Rational& entry : scaled_b) {
    system.constant.push_back(whole_product(entry, system.scale));
  }
  return system;
}

double determinant_bits(const IntegerSystem& system) {
  // Elimination only lowers the pivots of such a matrix, so the diagonal's product is a bound.
  double bits = 1;
  for (const Integer& entry : system.diagonal) {
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, raw(entry));
    bits += static_cast<double>(exponent) + std::log2(mantissa);
  }
  return std::ceil(bits);
}

double constant_bits(const IntegerSystem& system) {
  std::size_t bits = 0;
  for (const Integer& entry : system.constant) bits = std::max(bits, bit_count(raw(entry)));
  return static_cast<double>(bits);
}

bool satisfies(const IntegerSystem& system, const CommonFractions& y) {
  Integer excess;
  for (std::uint32_t row = 0; row < system.weights.size(); ++row) {
    mpz_mul(raw(excess), raw(system.constant[row]), raw(y.bottom));
    mpz_submul(raw(excess), raw(system.diagonal[row]), raw(y.tops[row]));
    for (const auto& [column, weight] : system.weights[row]) {
      mpz_addmul(raw(excess), raw(weight), raw(y.tops[column]));
    }
    if (!excess.is_zero()) return false;
  }
  return true;
}

std::vector<Rational> lowest_terms(CommonFractions fractions) {
  // Whatever a numerator shares with the denominator, the product of all shares too. That is
  // usually little, so one long greatest common divisor leaves only short ones.
  Integer shared = 1;
  for (const Integer& top : fractions.tops) {
    if (top.is_zero()) continue;
    shared *= top;
    shared %= fractions.bottom;
  }
  shared = gcd(shared, fractions.bottom);

  std::vector<Rational> result(fractions.tops.size());
  Integer divisor;
  for (std::size_t i = 0; i < result.size(); ++i) {
    const Integer top = std::move(fractions.tops[i]);  // Frees it as the result grows.
    if (top.is_zero()) continue;
    mpz_gcd(raw(divisor), raw(top), raw(shared));
    mpz_divexact(mpq_numref(result[i].backend().data()), raw(top), raw(divisor));
    mpz_divexact(mpq_denref(result[i].backend().data()), raw(fractions.bottom), raw(divisor));
  }
  return result;
}

}  // namespace exactmdp::oracle
