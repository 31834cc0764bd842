/// \file
/// Inexact policy iteration in doubles, for chains that mix fast. It reads the rows where they lie,
/// on all threads. Nothing here is trusted: the checker's pass decides.
#pragma once

#include <cstdint>
#include <optional>

#include "oracle/numeric/evaluator.hpp"

namespace exactmdp::oracle {

/// Maximises over a model's rows and discount, for any rewards. The arguments must outlive it.
class FloatIteration {
 public:
  /// `policy` is the start, and each solve() leaves its answer there.
  FloatIteration(const Model& model, Policy& policy, const WorkMonitor& monitor);

  /// Values whose Bellman residual is at most `goal`, or as small as doubles get it.
  /// At discount 1 they are relative values, and that holds for half the span of the residual.
  /// `rewards` are by choice, and 0 at terminal states. Nothing if that would take long.
  std::optional<Doubles> solve(Rewards rewards, double goal);

  /// Of the latest solve(). It is below 1 if a little more work would prove the policy optimal.
  [[nodiscard]] double share_of_goal() const { return share_of_goal_; }

  /// What the sweeps of one solve() keep, by state.
  struct Progress {
    Doubles values;
    Doubles residuals = Doubles(values.size());
    Doubles best_until =
        Doubles(values.size());  ///< The drift up to which its choice stays the best.
  };

  /// What a sweep over all choices found.
  struct Improvement {
    Extent residual;
    double largest_value = 0;
    double lead = HUGE_VAL;     ///< The least by which a state's choice beats its others.
    std::uint64_t changes = 0;  ///< Of the policy.

    void merge(const Improvement& part);
  };

  /// One sweep: makes the policy greedy for the values, and takes their residual.
  /// `drift` sums the spans of the changes to the values since they were 0. A choice whose lead is
  /// more than the drift since it was made is still the best, so the others are passed over.
  Improvement improve(Rewards rewards, Progress& progress, double drift = HUGE_VAL);

 private:
  struct Greedy {
    Choice choice;
    double worth;
    double lead;
  };

  [[nodiscard]] double mean(std::uint32_t row, const Doubles& values) const;
  [[nodiscard]] Greedy look_ahead(Rewards rewards, const Doubles& values, State state,
                                  bool are_zero) const;

  const Model& model_;
  const DoubleRows& rows_;
  double discount_;
  Policy& policy_;
  const WorkMonitor& monitor_;
  Slices slices_;
  Evaluator evaluator_;
  double share_of_goal_ = 1;
  Doubles shared_means_;  // By shared row, if there are any: the mean of the values.
};

}  // namespace exactmdp::oracle
