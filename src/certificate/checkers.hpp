/// \file
/// The checkers behind verify(). Each may assume that the solution's vectors fit the model.
#pragma once

#include <optional>

#include "exactmdp/certificate/verify.hpp"

namespace exactmdp {

/// What is wrong, or nothing.
using Objection = std::optional<Rejection>;

/// Exact values of the total reward. docs/certificates.md proves that what it accepts is right.
Objection check_exact_total(const Model& model, const Solution& solution);

/// Bounds on the total reward, from the Bellman residual. docs/bounds.md has the proof.
Objection check_bounded_total(const Model& model, const Solution& solution);

/// Exact values about a target. docs/reachability.md has the proof.
Objection check_exact_target(const Model& model, const Target& target, const Solution& solution);

}  // namespace exactmdp
