/// \file
/// From written rows to their view in doubles, with no fraction for an ordinary row. See \ref floats.
#pragma once

#include <memory>
#include <optional>

#include "exactmdp/model/detail/written.hpp"

namespace exactmdp {

/// What one pass over the written rows shows.
struct RowSurvey {
  std::optional<std::uint32_t> refused_row;  ///< The first that repair_row() refuses.
  bool has_repairs = false;                  ///< Whether some row is no distribution as it stands.
  bool has_zeros = false;                    ///< Whether some entry means 0.
  bool needs_scaling = false;  ///< Whether some row misses 1 by more than doubles explain.
  double largest_miss = 0;     ///< Among the other rows.
  std::uint32_t longest_row = 1;

  void merge(const RowSurvey& later);
};

RowSurvey survey_rows(const WrittenRows& rows);

/// The view, which shares what arrays it can. No row may have been refused.
DoubleRows doubles_of(const std::shared_ptr<const WrittenRows>& rows, const RowSurvey& survey);

}  // namespace exactmdp
