/// \file
/// The verdict on one step. Each is an inequality between exact numbers, whose limit includes an
/// allowance for rounding: a stated multiple of backup_rounding(), which is called δ.
#pragma once

#include <vector>

#include "audit/inequality.hpp"

namespace exactmdp {

/// The part of an Answer that a step gives. A stopping rule gives none.
AnswerParts answered_part(Step step);

/// Values that are all finite.
std::vector<Rational> finite_values(const std::vector<Extended>& values);

/// What a textbook gives for the inputs. Either may be empty. For a stopping rule, these are the
/// optimal values, and the worst of the policies that are greedy for the next values.
struct RightStep {
  std::vector<Rational> values;
  Policy policy;
};

RightStep right_step(const Model& model, const StepInputs& inputs);

/// One promise of a step, as the reply kept or broke it.
struct StepCheck {
  AnswerParts part;
  std::string failure;  ///< A sentence on what it means if it broke.
  BookPage theorem;
  Inequality inequality;
  std::string cause;  ///< Tells it from another promise of the same part.
};

/// Holds a reply against each promise that applies. The reply has the step's part, and that fits the model.
std::vector<StepCheck> check_step(const PosedModel& posed, const SolverReply& reply,
                                  const AuditTerms& terms);

}  // namespace exactmdp
