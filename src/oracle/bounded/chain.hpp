/// \file
/// A policy's rows in doubles, copied together so that a sweep reads nothing else.
#pragma once

#include <cstdint>
#include <vector>

#include "exactmdp/model/detail/prefetch.hpp"
#include "exactmdp/model/detail/slices.hpp"
#include "exactmdp/model/policy.hpp"
#include "oracle/bounded/doubles.hpp"
#include "oracle/bounded/weighted_rows.hpp"

namespace exactmdp::bounded {

/// The matrix M of a policy's equations x = scale * b + Mx. At first M is discount * P and the scale
/// is 1. Each state has room for its longest row, so a change of policy rewrites only what changed.
class Chain {
 public:
  /// The model must outlive this object.
  Chain(const Model& model, const Policy& policy);

  /// Replaces a state's row. Calls for different states may run at once.
  void set_row(State state, Choice choice);

  /// From now on each equation is solved for its own unknown, so that M has no diagonal.
  void divide_out_loops(const Policy& policy);

  [[nodiscard]] const WeightedRows& model_rows() const { return model_rows_; }
  [[nodiscard]] double scale(State state) const { return scales_.empty() ? 1 : scales_[state]; }

  /// `start` plus one entry of Mx, where x is `entry(state)`.
  [[nodiscard]] double ahead(State state, double start, const auto& entry) const {
    const std::size_t end = rows_[state].end;
    for (std::size_t cell = rows_[state].begin; cell != end; ++cell)
      start += cells_[cell] * entry(next_[cell]);
    return start;
  }

  /// The same for an x that is read at random, in a sweep over rising states.
  [[nodiscard]] double ahead(State state, double start, const LongVector<float>& x) const {
    for (const std::uint32_t cell : rows_[state].each()) {
      __builtin_prefetch(&x[next_[cell + std::size_t{prefetch_distance}]]);
      start += cells_[cell] * x[next_[cell]];
    }
    return start;
  }

  /// Sets one slice of y to x after a Gauss-Seidel sweep of x = b + Mx, where null is b = 0.
  /// A slice sees its own new entries and the others' old ones, so slices can run at once.
  /// The loops must have been divided out.
  void sweep(Slice slice, const Doubles* b, const Doubles& x, Doubles& y) const;

 private:
  [[nodiscard]] bool is_local() const;

  const Model& model_;
  Slices slices_;
  WeightedRows model_rows_;
  LongVector<Slice> rows_;  // By state: its cells.
  LongVector<State> next_;  // By cell.
  Doubles cells_;
  bool sweeps_both_ways_ = false;
  Doubles scales_;  // By state. Empty until the loops are divided out.
};

}  // namespace exactmdp::bounded
