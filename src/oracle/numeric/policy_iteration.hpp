/// \file
/// The one policy iteration in doubles for discounted models. Nothing here is trusted.
#pragma once

#include <deque>
#include <optional>

#include "oracle/numeric/float_iteration.hpp"
#include "oracle/numeric/part_iteration.hpp"

namespace exactmdp::oracle {

/// It sweeps the rows where they lie, until the chains prove to mix slowly. From then on it solves
/// one component after the other. The arguments must outlive this object.
class PolicyIteration {
 public:
  /// The discount must be below 1.
  PolicyIteration(const Model& model, const WorkMonitor& monitor);

  /// The largest values for any rewards by choice, with a Bellman residual of at most `goal`, or as
  /// small as doubles get it. Nothing if doubles make no headway.
  std::optional<Doubles> solve(Rewards rewards, double goal);

  /// That of the latest call, from which the next one starts.
  [[nodiscard]] const Policy& policy() const { return policy_; }
  /// The share of its goal that the latest call aimed at, so as to prove the policy optimal.
  [[nodiscard]] double share_of_goal() const {
    return by_sweeps_ ? by_sweeps_->share_of_goal() : 1;
  }

 private:
  std::optional<Doubles> solve_by_components(Rewards rewards, double goal);

  const Model& model_;
  const WorkMonitor& monitor_;
  Policy policy_;
  std::optional<FloatIteration> by_sweeps_;
  Components components_;
  std::deque<PartIteration> parts_;  // For the components of several states, in their order.
};

}  // namespace exactmdp::oracle
