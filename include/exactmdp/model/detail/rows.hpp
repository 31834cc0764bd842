/// \file
/// The numbers behind a model, in each of their forms.
#pragma once

#include <functional>
#include <memory>

#include "exactmdp/model/detail/written.hpp"
#include "exactmdp/support/detail/lazy.hpp"

namespace exactmdp {

/// They came as written ones, as exact ones, or follow from other rows. The other forms are made
/// when they are first asked for.
struct Rows {
  bool
      came_exact;  ///< Whether the exact rows were there first, here or in the rows that these follow from.
  bool has_repairs;  ///< Whether some row means other numbers than were written.
  Lazy<DoubleRows> doubles;
  Lazy<ExactRows> exact;
  std::shared_ptr<const WrittenRows> written;  ///< Null unless they came so.
  Lazy<RowAdjustments> adjustments;
};

/// Rows that came as exact ones.
std::shared_ptr<const Rows> rows_of(ExactRows exact, RowAdjustments adjustments = {});

/// Rows that follow from the `source`, whose adjustments they keep.
std::shared_ptr<const Rows> derived_rows(const std::shared_ptr<const Rows>& source,
                                         std::function<DoubleRows()> doubles,
                                         std::function<ExactRows()> exact);

}  // namespace exactmdp
