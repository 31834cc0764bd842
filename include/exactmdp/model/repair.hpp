/// \file
/// What a row of rounded probabilities means.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exactmdp/number/parse.hpp"
#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// Which misses of a sum of 1 are repaired.
enum class RowRepair {
  strict,     ///< None.
  decimal,    ///< Those up to 1e-5 that the written digits or a long sum of doubles explain.
  float32,    ///< Any up to 1e-5, for single precision, even if it was cast to double.
  cassandra,  ///< Any up to 1e-5, as that format defines.
  normalize,  ///< Any at all, if the sum is positive.
};

/// The repair that a user asks for, where `usual` is that of the source.
/// Throws InputError if both `strict` and `normalize` are set.
RowRepair chosen_repair(RowRepair usual, bool strict, bool normalize);

/// The probabilities that a written row means. They sum to exactly 1, and a positive entry stays
/// positive. A negative one within 2^-50 of 0 means 0, unless `repair` is RowRepair::strict.
///
/// 1. A row that sums to 1 is never changed, and one that holds a fraction is never repaired
///    unless `repair` is RowRepair::normalize.
/// 2. If each entry is within 1e-15 of a fraction with a denominator up to 10^6, and those sum
///    to 1, the row means them.
/// 3. Otherwise it is divided by its sum, if `repair` covers the miss.
///
/// Throws InputError on any other row, with its sum and the cause, and on any other negative entry.
std::vector<Rational> repair_row(std::span<const WrittenNumber> row, RowRepair repair);

/// The largest miss of a row's sum that may come from rounding.
inline Rational coarsest_rounding() {
  return fraction(1, 10);
}

/// What was done to rows whose probabilities had been rounded.
struct RowAdjustments {
  std::uint64_t rows = 0;   ///< How many rows changed.
  Rational largest_change;  ///< Of one probability.

  /// Counts a row in, if what it means differs from what was written.
  void record(std::span<const WrittenNumber> written, std::span<const Rational> meant);
};

}  // namespace exactmdp
