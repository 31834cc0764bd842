/// \file
/// A policy's rows in doubles, copied together so that a sweep reads nothing else.
#pragma once

#include <cstdint>
#include <vector>

#include "exactmdp/model/policy.hpp"
#include "exactmdp/support/detail/slices.hpp"
#include "oracle/numeric/doubles.hpp"

namespace exactmdp::oracle {

/// The matrix discount * P of a policy. Each state has room for its longest row, so a change of
/// policy rewrites only what changed.
class Chain {
 public:
  /// The model must outlive this object.
  Chain(const Model& model, const Policy& policy);

  /// Replaces a state's row. Calls for different states may run at once.
  void set_row(State state, Choice choice);

  [[nodiscard]] std::size_t cell_count() const { return cells_.size(); }

  /// `start` plus one entry of the matrix times x, in a sweep over rising states.
  [[nodiscard]] double ahead(State state, double start, const LongVector<float>& x) const {
    for (const std::uint32_t cell : rows_[state].each()) {
      __builtin_prefetch(&x[next_[cell + std::size_t{prefetch_distance}]]);
      start += cells_[cell] * x[next_[cell]];
    }
    return start;
  }

 private:
  const DoubleRows& model_rows_;
  double discount_;
  LongVector<Slice> rows_;  // By state: its cells.
  LongVector<State> next_;  // By cell.
  Doubles cells_;
};

}  // namespace exactmdp::oracle
