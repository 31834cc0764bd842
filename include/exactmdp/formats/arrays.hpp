/// \file
/// Models as numerical programs hold them: a sparse matrix with a row for each state-action pair.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "exactmdp/model/model.hpp"
#include "exactmdp/model/repair.hpp"
#include "exactmdp/number/parse.hpp"
#include "exactmdp/oracle/options.hpp"

namespace exactmdp {

/// An array of numbers, in which repeated ones may be held once.
struct NumberColumn {
  std::vector<WrittenNumber> numbers;
  std::vector<std::uint32_t> positions;  ///< In `numbers`, for each entry.

  [[nodiscard]] std::size_t size() const { return positions.size(); }
};

/// Positions, in either of the widths that SciPy and Eigen use.
using IndexArray = std::variant<std::span<const std::int32_t>, std::span<const std::int64_t>>;

/// Floats in either precision, each of which means its shortest decimal, or any other numbers.
using NumberArray = std::variant<std::span<const double>, std::span<const float>, NumberColumn>;

/// Compressed sparse rows, in any order. States and actions are numbered from 0.
struct ModelArrays {
  std::int64_t state_count = 0;
  std::span<const std::int64_t> states;      ///< By row.
  std::span<const std::int64_t> actions;     ///< By row.
  std::span<const std::int64_t> row_starts;  ///< By row, with one more for the end.
  IndexArray successors;                     ///< By entry. -1 ends the episode.
  NumberArray probabilities;                 ///< By entry.
  NumberArray rewards;                       ///< By row, or by entry.
  bool rewards_by_entry = false;
  Rational discount;
  Objective objective = Objective::max;
  /// chosen_repair() applies a user's options to it. For single precision, `decimal` means `float32`.
  RowRepair repair = RowRepair::decimal;
  bool drop_zero_rows = false;  ///< Takes a row of zeros for an action that is not available.
  Binary discount_binary = Binary::none;      ///< The kind of float that the discount was, if any.
  std::span<const std::string> state_names;   ///< By state, or empty to name them by their numbers.
  std::span<const std::string> action_names;  ///< The same by action. Each must have a row.
  /// The terminal states. Each has one row, whose one entry stays there, and which pays 0.
  std::span<const std::int64_t> terminal;
};

/// The model, whose actions rise in each state. Repeated successors add up, and rounded rows are
/// repaired by repair_row(). Throws InputError, also on a repeated pair or a state without a row.
Model model_from_arrays(const ModelArrays& arrays, const OracleOptions& options = {});

/// The same function. Floats take about as long as it takes to copy them: see \ref floats.
inline Model model_from_floats(const ModelArrays& arrays, const OracleOptions& options = {}) {
  return model_from_arrays(arrays, options);
}

}  // namespace exactmdp
