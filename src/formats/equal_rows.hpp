/// \file
/// Finds the rows of a sparse matrix that are equal, as where many actions lead to the same stock.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "exactmdp/formats/arrays.hpp"

namespace exactmdp {

/// The rows in classes of equal successors and probabilities.
struct EqualRows {
  std::vector<std::uint32_t> distinct;  ///< The first row of each class.
  std::vector<std::uint32_t> kind;      ///< By row: its class.
};

/// Nothing if a sample shows too few equal rows to repay the search. The lengths must fit.
std::optional<EqualRows> find_equal_rows(const ModelArrays& arrays);

}  // namespace exactmdp
