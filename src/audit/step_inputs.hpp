/// \file
/// The values or the policy that go with a model when one step is audited.
///
/// A function that takes options and a case expects one that is allowed. If the options name no
/// step, it adds nothing.
#pragma once

#include <functional>
#include <vector>

#include <rapidcheck/Random.h>

#include "exactmdp/audit/cases.hpp"

namespace exactmdp {

/// The inputs for these values, which the step must take, at this tolerance.
StepInputs inputs_with_values(Step step, const Model& model, std::vector<Rational> values,
                              const Rational& tolerance);

/// What the step gets for a case, whose model is given. The options must name a step.
StepInputs inputs_of(const AuditCase& audit_case, const Model& model, const AuditOptions& options);

/// The case with its own values V and its own policy, which is by position, in the form in which
/// they shrink. Missing entries are 0.
AuditCase with_own_inputs(AuditCase audit_case, const AuditOptions& options);

/// The case with the optimal values, and with each state's first action.
AuditCase with_plain_inputs(AuditCase audit_case, const AuditOptions& options);

/// The case with hostile inputs. For a greedy choice, it may get a near tie too.
AuditCase with_drawn_inputs(AuditCase audit_case, const AuditOptions& options, rc::Random& random);

/// The case with a small change to its model or to its inputs.
AuditCase varied(AuditCase audit_case, const AuditOptions& options, rc::Random& random);

/// The steps that make the inputs simpler.
std::vector<std::function<void(AuditCase&)>> simpler_inputs(const AuditCase& audit_case);

}  // namespace exactmdp
