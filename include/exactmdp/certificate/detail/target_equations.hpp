/// \file
/// What the graph and the Bellman equation say about a target. The checker rests on this alone.
#pragma once

#include <optional>
#include <vector>

#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/number/extended.hpp"
#include "exactmdp/question/question.hpp"

namespace exactmdp {

/// A model and a target that fit each other. Both must outlive it.
struct TargetEquations {
  TargetEquations(const Model& asked_model, const Target& asked_target);

  const Model& model;
  const Target& target;
  ChoiceGraph graph;
  ChoiceSet outside;  ///< The choices of the states outside the target.

  [[nodiscard]] bool wants_reward() const { return target.measure == Measure::reward; }
  [[nodiscard]] bool maximises() const { return model.objective() == Objective::max; }
  [[nodiscard]] Extended value_in_target() const { return Rational(wants_reward() ? 0 : 1); }
  [[nodiscard]] Extended value_if_never_reached() const {
    return wants_reward() ? Extended::infinity() : Extended();
  }
};

/// The choices of a state that attain its finite value in one Bellman step, rising, or nothing if
/// some choice beats that value. In the target all choices do.
std::optional<std::vector<Choice>> attaining_choices(const TargetEquations& question, State state,
                                                     const std::vector<Extended>& values);

}  // namespace exactmdp
