/// \file
/// Turns a question about a target into one about total reward at discount 1.
#pragma once

#include <vector>

#include "exactmdp/certificate/detail/target_equations.hpp"
#include "exactmdp/question/solution.hpp"

namespace exactmdp {

/// The reduced model has the same states. Those whose value the graph decides become terminal.
/// A probability becomes a reward of 1 for entering the target.
///
/// For the least reward, only the choices that keep the target almost sure remain, and each
/// zero-reward end component is collapsed into one of its states. Otherwise a policy that loops
/// there for free would win without ever arriving.
class TargetReduction {
 public:
  /// The question must outlive this object.
  explicit TargetReduction(const TargetEquations& question);

  [[nodiscard]] const Model& model() const { return reduced_; }

  /// The solution of the question, from that of model().
  [[nodiscard]] Solution lift(const Solution& reduced) const;

 private:
  /// What the graph decides before any number is computed.
  struct Plan {
    StateSet missed;                    // Where the value is that of missing the target.
    Policy policy;                      // Attains that value there.
    ChoiceSet kept;                     // The choices of the reduced model.
    ChoiceSet free_moves;               // Those within a zero-reward end component.
    std::vector<State> representative;  // The state that stands for each.
  };

  static Plan make_plan(const TargetEquations& question);
  Model build();

  const TargetEquations& question_;
  Plan plan_;
  std::vector<Choice> origin_;  // By choice of the reduced model.
  Model reduced_;
};

}  // namespace exactmdp
