/// \file
/// The columns of a model's table that have no role. They may hold remarks, but one that changes
/// the model is never passed over.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/csv/numbers.hpp"
#include "formats/csv/table.hpp"

namespace exactmdp {

/// Throws InputError on a column whose heading shows that it changes the model, such as `duration`,
/// or `idoutcome` with several values. Adds a note that names the others, as those of the `owner`.
void check_other_headings(CsvTable& table, std::string_view owner, std::vector<std::string>& notes);

/// Throws InputError on a column that tells apart rows of one state, action and successor, where
/// that action's probabilities do not sum to 1. The table then holds several models.
/// Every probability must be a number.
void require_no_splitting_column(CsvTable& table, CsvNumbers& marks);

}  // namespace exactmdp
