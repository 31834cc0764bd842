/// \file
/// Reading rows whose successors lie all over a long vector.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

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

}  // namespace exactmdp::bounded
