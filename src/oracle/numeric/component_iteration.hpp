/// \file
/// Solves a discounted model in doubles, one strongly connected component after the other.
#pragma once

#include <deque>
#include <optional>

#include "oracle/numeric/doubles.hpp"
#include "oracle/numeric/part_iteration.hpp"

namespace exactmdp::oracle {

/// The twin of FloatIteration for chains that mix slowly. The arguments must outlive it.
class ComponentIteration {
 public:
  /// Each solve() leaves its answer in `policy`.
  ComponentIteration(const Model& model, Policy& policy, const WorkMonitor& monitor);

  /// Values whose Bellman residual is at most `goal`, or nearly as small as doubles get it.
  /// `rewards` are by choice. Nothing if doubles make no headway.
  std::optional<Doubles> solve(const Doubles& rewards, double goal);

 private:
  const Model& model_;
  Policy& policy_;
  const WorkMonitor& monitor_;
  const DoubleRows& rows_;
  double discount_;
  double one_minus_discount_;
  ChoiceGraph graph_;
  Quotient quotient_;
  Components components_;
  std::deque<PartIteration> parts_;  // For the components of several states, in their order.
};

}  // namespace exactmdp::oracle
