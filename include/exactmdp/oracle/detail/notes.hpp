/// \file
/// What work within a tolerance says before it turns to exact arithmetic.
#pragma once

#include "exactmdp/model/model.hpp"
#include "exactmdp/oracle/options.hpp"

namespace exactmdp {

/// To be called before the model's exact rows are needed. It says so if making them may take long.
inline void announce_exact_rows(const Model& model, const OracleOptions& options) {
  const Rows& rows = *model.rows();
  if (options.on_note && !rows.came_exact && !rows.exact.is_made() && !model.has_few_transitions())
    options.on_note(
        "doubles cannot decide this, so the model's numbers are made exact, which may take long");
}

}  // namespace exactmdp
