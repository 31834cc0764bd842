/// \file
/// Evaluates a policy in doubles by Jacobi sweeps, only as closely as asked.
#pragma once

#include "oracle/numeric/chain.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// Follows one policy as it changes. The arguments must outlive this object.
class Evaluator {
 public:
  Evaluator(const Model& model, const Policy& policy, const WorkMonitor& monitor);

  /// To be called for each state where the policy has changed. Calls may run at once.
  void update(State state) { chain_.set_row(state, policy_[state]); }

  /// Adds to the values what shrinks their residual under the policy, as a rule to about `goal`.
  /// `extent` is that of the residual. Returns false if that would take too many sweeps.
  bool correct(Doubles& values, const Doubles& residual, Extent extent, double goal);

 private:
  [[nodiscard]] Extent as_extrapolated(Extent extent) const;

  const Policy& policy_;
  const WorkMonitor& monitor_;
  Slices slices_;
  Chain chain_;
  double horizon_;  // 1 / (1 - discount), which is infinite for relative values.
  bool has_terminal_state_;
  bool can_wait_;  // Whether sweeps are cheap even if only the discount makes the terms fade.
  LongVector<float> term_;
  LongVector<float> next_term_;
};

}  // namespace exactmdp::oracle
