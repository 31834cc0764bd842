/// \file
/// What one written row means, found in machine numbers where they can tell.
#pragma once

#include <optional>
#include <vector>

#include "exactmdp/model/detail/written.hpp"

namespace exactmdp {

/// The rows must outlive this object.
struct WrittenRow {
  const WrittenRows& rows;
  std::uint32_t row;

  [[nodiscard]] auto entries() const { return rows.entries(row); }
  [[nodiscard]] std::vector<WrittenNumber> numbers() const;
  /// Its probabilities. Throws InputError where repair_row() does.
  [[nodiscard]] std::vector<Rational> meant() const { return repair_row(numbers(), rows.repair); }

  /// The sum of the doubles. A negative one counts as 0.
  [[nodiscard]] double sum() const {
    double total = 0;
    for (const std::uint32_t entry : entries()) total += std::max(rows.probabilities[entry], 0.0);
    return total;
  }
  /// How far the exact sum is from 1, to nine digits. Nothing if the row has a negative or a long
  /// number, or a fraction while it misses 1.
  [[nodiscard]] std::optional<double> short_miss() const;
  /// Whether it is a distribution as it stands.
  [[nodiscard]] bool sums_to_one() const;
  /// Whether one of its texts is a fraction. The numbers must be texts.
  [[nodiscard]] bool has_fraction() const;
  /// Whether the rounding of its numbers surely explains that their sum is `miss` from 1.
  [[nodiscard]] bool is_surely_rounded(double miss) const;
};

/// The exact expected reward of a choice whose row has these probabilities, or none if no outcome pays.
Rational expected_reward(const WrittenRows& rows, Choice choice,
                         const std::vector<Rational>& meant);

/// Whether all outcomes of a row pay the same as written.
bool pays_alike(const WrittenRows& rows, std::uint32_t row);

/// The exact rows. Every row must be one that repair_row() accepts, here and below.
ExactRows exact_rows_of(const WrittenRows& rows);

/// What repair does to the rows, and did before.
RowAdjustments adjustments_of(const WrittenRows& rows);

}  // namespace exactmdp
