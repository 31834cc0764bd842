/// \file
/// Evaluates a policy in doubles by Jacobi sweeps, only as closely as asked.
#pragma once

#include <array>

#include "exactmdp/model/policy.hpp"
#include "oracle/numeric/doubles.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// Follows one policy as it changes. The model and the monitor must outlive this object.
class Evaluator {
 public:
  /// Room for two terms of a series, which calls share so that none pays for fresh pages.
  using Terms = std::array<UnfilledVector<float>, 2>;

  /// Each state then needs its set_row().
  Evaluator(const Model& model, const WorkMonitor& monitor);

  /// Changes the policy in one state. Calls for different states may run at once.
  void set_row(State state, Choice choice);

  /// discount P x for a state's row.
  [[nodiscard, gnu::always_inline]] double ahead(State state, const Doubles& x) const {
    double sum = 0;
    for (const std::size_t cell : rows_[state].each()) sum += weights_[cell] * x[cells_[cell].next];
    return sum;
  }

  /// Adds to the values what shrinks their residual under the policy, as a rule to about `goal`.
  /// `extent` is that of the residual. Returns a bound on the span of what it added, or nothing if
  /// that would take too many sweeps.
  std::optional<double> correct(Doubles& values, Terms& terms, const Doubles& residual,
                                Extent extent, double goal);

 private:
  struct Cell {
    State next;
    float weight;
  };

  [[nodiscard]] Extent as_extrapolated(Extent extent) const;
  void prefetch(State state, const UnfilledVector<float>& term) const;

  const DoubleRows& model_rows_;
  const WorkMonitor& monitor_;
  Slices slices_{0, 0};
  double discount_;
  double horizon_;  // 1 / (1 - discount), which is infinite for relative values.
  bool has_terminal_state_;
  bool can_wait_;  // Whether sweeps are cheap even if only the discount makes the terms fade.
  // The matrix M = discount * P of the policy, copied together so that a sweep reads nothing else.
  // Each state has room for its longest row, so a change of policy rewrites only what changed.
  LongVector<Slice> rows_;  // By state: its cells.
  UnfilledVector<Cell> cells_;
  UnfilledVector<double> weights_;  // By cell, in full.
};

}  // namespace exactmdp::oracle
