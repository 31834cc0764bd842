/// \file
/// Reading rows whose successors lie all over a long vector.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "exactmdp/model/detail/float_rows.hpp"
#include "exactmdp/model/table.hpp"

namespace exactmdp::bounded {

/// How many transitions ahead a sweep asks for a successor's value. Without that it would spend
/// most of its time waiting for one value after the other to come from memory.
inline constexpr std::uint32_t prefetch_distance = 64;

/// Calls `visit(entry)` for each entry of a row, and prefetches the values that later rows need.
inline void visit_row(const ModelTable& table, Choice choice, const auto* values,
                      const auto& visit) {
  const std::span<const Entry> row = table.row(choice);
  const std::ptrdiff_t distance = std::min<std::ptrdiff_t>(
      prefetch_distance, table.entries.data() + table.entries.size() - (row.data() + row.size()));
  for (const Entry& entry : row) {
    __builtin_prefetch(values + (&entry)[distance].next);
    visit(entry);
  }
}

/// The same for a stored row of floats, with `visit(next, probability)`.
inline void visit_row(const FloatRows& rows, std::uint32_t row, const auto* values,
                      const auto& visit) {
  const std::size_t end = rows.first_entry[row + 1];
  const State* const next = rows.next.data();
  const double* const probabilities = rows.probabilities.data();
  const std::size_t distance = std::min<std::size_t>(prefetch_distance, rows.next.size() - end);
  for (std::size_t entry = rows.first_entry[row]; entry != end; ++entry) {
    __builtin_prefetch(values + next[entry + distance]);
    visit(next[entry], probabilities[entry]);
  }
}

}  // namespace exactmdp::bounded
