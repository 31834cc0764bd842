/// \file
/// Recognising why an answer failed. A cause decides nothing, so doubles serve.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "judge/findings.hpp"

namespace exactmdp {

/// The patterns in values or Q-values that have failed. `of_policy` are the true values of the given
/// policy if that has failed too, and otherwise empty.
std::vector<Cause> causes_of_wrong_values(const Trial& trial, const Claims& claims,
                                          const Balls& of_policy, const ToleranceRule& tolerance);

/// A set of states that a failed policy can enter from its worst state and never leaves, in which
/// it fails, and which the oracle's policy does leave.
std::optional<Cause> find_trap(const Trial& trial, const Reference& optimum,
                               const StepPolicy& policy, const Comparison& failed);

/// Gives a cause to each part that has failed, if `explains` holds of all its failures.
void blame(Findings& found, CauseKind kind, const std::string& description,
           const std::function<bool(const Failure&)>& explains);

}  // namespace exactmdp
