/// \file
/// Turns a question about a target into one about total reward at discount 1.
#pragma once

#include <vector>

#include "exactmdp/certificate/detail/target_equations.hpp"
#include "exactmdp/question/solution.hpp"
#include "oracle/plan.hpp"

namespace exactmdp {

/// The reduced model has the same states. Those whose value the graph decides become terminal.
/// A probability becomes a reward of 1 for entering a state of value 1. The choices are the options
/// of plan_target(), each under the representative of its node.
class TargetReduction {
 public:
  /// The question must outlive this object.
  explicit TargetReduction(const TargetEquations& question);

  [[nodiscard]] const Model& model() const { return reduced_; }

  /// The solution of the question, from that of model().
  [[nodiscard]] Solution lift(const Solution& reduced) const;

 private:
  Model build();

  const TargetEquations& question_;
  oracle::GraphPlan plan_;
  std::vector<Choice> origin_;  // By choice of the reduced model.
  Model reduced_;
};

}  // namespace exactmdp
