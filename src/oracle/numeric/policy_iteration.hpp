/// \file
/// The one policy iteration in doubles for discounted models. Nothing here is trusted.
#pragma once

#include <optional>

#include "oracle/numeric/component_iteration.hpp"
#include "oracle/numeric/float_iteration.hpp"

namespace exactmdp::oracle {

/// It sweeps the rows where they lie, until the chains prove to mix slowly. From then on it solves
/// one component after the other. The arguments must outlive this object.
class PolicyIteration {
 public:
  /// The discount must be below 1.
  PolicyIteration(const Model& model, const WorkMonitor& monitor)
      : model_(model),
        monitor_(monitor),
        policy_(first_choices(model)),
        by_sweeps_(std::in_place, model, policy_, monitor) {}

  /// The largest values for any rewards by choice, with a Bellman residual of at most `goal`, or as
  /// small as doubles get it. Nothing if doubles make no headway.
  std::optional<Doubles> solve(const Doubles& rewards, double goal) {
    if (by_sweeps_) {
      if (std::optional<Doubles> values = by_sweeps_->solve(rewards, goal)) return values;
      by_sweeps_.reset();
      by_components_.emplace(model_, policy_, monitor_);
    }
    return by_components_->solve(rewards, goal);
  }

  /// That of the latest call, from which the next one starts.
  [[nodiscard]] const Policy& policy() const { return policy_; }

 private:
  const Model& model_;
  const WorkMonitor& monitor_;
  Policy policy_;
  std::optional<FloatIteration> by_sweeps_;
  std::optional<ComponentIteration> by_components_;
};

}  // namespace exactmdp::oracle
