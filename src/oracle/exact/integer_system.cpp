#include "oracle/exact/integer_system.hpp"

#include <algorithm>
#include <atomic>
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

/// A product of numerators modulo their denominator.
struct Residue {
  Integer value = 1;
  const Integer* modulus = nullptr;

  void multiply(const Integer& factor) {
    value *= factor;
    value %= *modulus;
  }
  void merge(const Residue& other) { multiply(other.value); }
};

}  // namespace

Slices slices_of(std::size_t count, const Integer& sample) {
  // A slice has at least a few numbers, since merging its result costs as much as one more.
  constexpr std::size_t most_work = 1 << 14;
  return {count, count * std::min(bit_count(raw(sample)), most_work)};
}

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
  std::atomic<bool> holds = true;
  slices_of(y.tops.size(), y.bottom).for_each([&](Slice slice) {
    Integer excess;
    for (const std::uint32_t row : slice.each()) {
      if (!holds) return;
      mpz_mul(raw(excess), raw(system.constant[row]), raw(y.bottom));
      mpz_submul(raw(excess), raw(system.diagonal[row]), raw(y.tops[row]));
      for (const auto& [column, weight] : system.weights[row]) {
        mpz_addmul(raw(excess), raw(weight), raw(y.tops[column]));
      }
      if (!excess.is_zero()) holds = false;
    }
  });
  return holds;
}

std::vector<Rational> lowest_terms(CommonFractions fractions) {
  // Whatever a numerator shares with the denominator, the product of all shares too. That is
  // usually little, so one long greatest common divisor leaves only short ones.
  const Slices slices = slices_of(fractions.tops.size(), fractions.bottom);
  const Residue product = slices.fold([&](Slice slice) {
    Residue part{.modulus = &fractions.bottom};
    for (const std::uint32_t i : slice.each()) {
      if (!fractions.tops[i].is_zero()) part.multiply(fractions.tops[i]);
    }
    return part;
  });
  const Integer shared = gcd(product.value, fractions.bottom);

  std::vector<Rational> result(fractions.tops.size());
  slices.for_each([&](Slice slice) {
    Integer divisor;
    for (const std::uint32_t i : slice.each()) {
      const Integer top = std::move(fractions.tops[i]);  // Frees it as the result grows.
      if (top.is_zero()) continue;
      mpz_gcd(raw(divisor), raw(top), raw(shared));
      mpz_divexact(mpq_numref(result[i].backend().data()), raw(top), raw(divisor));
      mpz_divexact(mpq_denref(result[i].backend().data()), raw(fractions.bottom), raw(divisor));
    }
  });
  return result;
}

}  // namespace exactmdp::oracle
