/// \file
/// Models for solvers whose rewards are R(s).
#pragma once

#include "exactmdp/audit/cases.hpp"

namespace exactmdp {

/// Gives each action of a state the reward of the first.
void copy_first_rewards(ModelDraft& draft);

/// Makes every reward depend on the state alone. A small model keeps its ties and gaps: an action
/// leads to a copy of its successor, which pays the action's reward. That delays every reward by a
/// step, so each old state is worth γ times as much. A larger model gets copy_first_rewards().
void make_rewards_depend_on_states(AuditCase& audit_case);

}  // namespace exactmdp
