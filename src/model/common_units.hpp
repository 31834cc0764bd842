/// \file
/// A quick test that a row of probabilities sums to 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "exactmdp/model/detail/written.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp {

/// Probabilities as multiples of one unit, so that most rows are summed in machine integers.
class CommonUnits {
 public:
  explicit CommonUnits(const std::vector<WrittenNumber>& probabilities) {
    for (const WrittenNumber& probability : probabilities) {
      const std::uint64_t bottom = short_denominator(probability.value);
      if (bottom == 0 || whole_ % bottom == 0) continue;
      const std::uint64_t factor = bottom / std::gcd(whole_, bottom);
      if (factor <= largest_whole / whole_) whole_ *= factor;
    }
    units_.reserve(probabilities.size());
    for (const WrittenNumber& probability : probabilities) {
      const std::uint64_t bottom = short_denominator(probability.value);
      const bool is_multiple = bottom != 0 && whole_ % bottom == 0;
      units_.push_back(is_multiple ? whole_ / bottom * mpz_get_ui(raw_top(probability.value))
                                   : whole_ + 1);
    }
  }

  /// True only for a distribution. A row with a number that is no multiple of the unit gives false.
  [[nodiscard]] bool surely_sums_to_one(std::span<const WrittenOutcome> row) const {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < row.size() && sum <= whole_; ++i) sum += units_[row[i].probability];
    return sum == whole_;
  }

 private:
  static constexpr std::uint64_t largest_whole = std::uint64_t{1} << 62;

  /// The denominator of a number from 0 to 1, if it fits a word. Otherwise 0.
  static std::uint64_t short_denominator(const Rational& x) {
    const bool is_probability = x.sign() >= 0 && mpz_cmp(raw_top(x), raw_bottom(x)) <= 0;
    return is_probability && mpz_fits_ulong_p(raw_bottom(x)) ? mpz_get_ui(raw_bottom(x)) : 0;
  }

  std::uint64_t whole_ = 1;           // The units in 1.
  std::vector<std::uint64_t> units_;  // By probability. More than whole_ if it is no multiple.
};

}  // namespace exactmdp
