/// \file
/// Evaluates a policy in doubles, only as closely as asked, by the cheapest method that works.
#pragma once

#include <optional>

#include "oracle/blocks.hpp"
#include "oracle/bounded/chain.hpp"
#include "oracle/bounded/krylov.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::bounded {

/// Follows one policy as it changes. The arguments must outlive this object.
class Evaluator {
 public:
  Evaluator(const Model& model, const Policy& policy, const oracle::WorkMonitor& monitor);

  /// To be called for each state where the policy has changed. Calls may run at once.
  void update(State state) { chain_.set_row(state, policy_[state]); }

  /// Adds to the values what shrinks their residual under the policy, as a rule to about `goal`.
  /// `extent` is that of the residual, which is used up. Returns false if every method failed.
  bool correct(Doubles& values, Doubles& residual, Extent extent, double goal);

  /// Whether every chain so far forgot its start within a few steps.
  [[nodiscard]] bool mixes_fast() const { return mixes_fast_; }
  [[nodiscard]] const WeightedRows& model_rows() const { return chain_.model_rows(); }

 private:
  bool extrapolate(Doubles& values, const Doubles& residual, Extent extent, double goal);
  void expect_slow_mixing();
  bool solve_by_sweeps(const Doubles& b, double goal);
  bool solve_by_components(const Doubles& b, double goal);

  const Model& model_;
  const Policy& policy_;
  const oracle::WorkMonitor& monitor_;
  Slices slices_;
  Chain chain_;
  double horizon_;  // 1 / (1 - discount).
  bool mixes_fast_ = true;
  LongVector<float> term_;
  LongVector<float> next_term_;
  // The rest is for chains that mix slowly.
  std::optional<BiCgStab> krylov_;
  std::optional<oracle::BlockFinder> graph_;
  Doubles x_;
};

}  // namespace exactmdp::bounded
