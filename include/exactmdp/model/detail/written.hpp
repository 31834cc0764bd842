/// \file
/// Rows as a file or arrays state them, and the two views that follow: doubles and exact numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <ranges>
#include <string>

#include "exactmdp/model/detail/double_rows.hpp"
#include "exactmdp/model/detail/number_list.hpp"
#include "exactmdp/model/repair.hpp"

namespace exactmdp {

/// Compressed sparse rows with no number changed. Every choice has one, terminal states' too.
struct WrittenRows {
  UnfilledVector<std::uint32_t> first_entry{0};  ///< By stored row, with one more for the end.
  /// By entry. The hidden end has its position, which an entry of probability 0 may name in vain.
  UnfilledVector<State> next;
  WrittenColumn probabilities;  ///< By entry.
  /// By choice, its stored row, where equal rows are stored once. Otherwise empty.
  UnfilledVector<std::uint32_t> shared_row;
  WrittenColumn rewards;          ///< Empty, or by choice: what it pays whatever happens.
  WrittenColumn outcome_rewards;  ///< Empty, or by entry. Then no row is shared.
  RowRepair repair = RowRepair::decimal;
  /// Repairs that the reader made before it could state the rewards, as of a POMDP's observations.
  RowAdjustments earlier_adjustments;
  /// By choice: how much more it would pay without those repairs.
  std::map<Choice, Rational> unrepaired_excess;

  [[nodiscard]] std::uint32_t row_count() const {
    return static_cast<std::uint32_t>(first_entry.size() - 1);
  }
  [[nodiscard]] Choice choice_count() const {
    return shared_row.empty() ? row_count() : static_cast<Choice>(shared_row.size());
  }
  [[nodiscard]] std::uint32_t row_of(Choice choice) const {
    return shared_row.empty() ? choice : shared_row[choice];
  }
  [[nodiscard]] auto entries(std::uint32_t row) const {
    return std::views::iota(first_entry[row], first_entry[row + 1]);
  }
};

/// Throws an InputError that gives the cause, and says where this choice stands in the source.
using RefuseRow = std::function<void(Choice, const std::string& cause)>;

/// The numbers of some rows, in each form. Each form is made when it is first asked for.
struct Rows;

/// The rows that written ones mean. It calls `refuse` for the first that repair_row() refuses.
std::shared_ptr<const Rows> rows_of(WrittenRows written, const RefuseRow& refuse);

/// How often in this process rows that did not come as exact ones have been made exact.
std::uint64_t exact_conversions();

}  // namespace exactmdp
