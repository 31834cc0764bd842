/// \file
/// The bounds that a Bellman residual proves, however the values were computed. See \ref bounds.
#pragma once

#include <optional>

#include "exactmdp/model/policy.hpp"
#include "exactmdp/question/packed_values.hpp"

namespace exactmdp {

/// What is proved of a vector V and a policy.
struct Guarantee {
  Rational error_bound;        ///< \f$\|V - V^*\|\f$ is at most this.
  Rational policy_loss_bound;  ///< \f$\|V^\pi - V^*\|\f$ is at most this; 0 if proved optimal.
};

/// The least bounds that verify() accepts for these values and this policy, which must fit the
/// model, or nothing if it accepts none.
///
/// They need a bound H on the expected discounted number of steps. Below discount 1 that is
/// \f$1/(1-\gamma)\f$. At discount 1 it follows from the Durations or, without those, if
/// every step costs more than the residual.
std::optional<Guarantee> proved_bounds(const Model& model, const PackedValues& values,
                                       const Policy& policy,
                                       const std::optional<PackedValues>& durations);

/// At discount 1: whether values like these have bounds once their residual is small enough.
bool step_costs_can_bound(const Model& model, const PackedValues& values);

/// What is proved of the long-run reward per step.
struct GainBounds {
  Rational lower;              ///< No state's optimal gain is below this,
  Rational upper;              ///< and none is above this.
  Rational policy_loss_bound;  ///< In no state is the policy's gain further than this from it.
};

/// Odoni's bounds, from the least and the largest entry of \f$Th - h\f$ at discount 1. They hold for
/// any finite vector h on any model, and can be close only if all states have the same gain.
GainBounds proved_gain_bounds(const Model& model, const PackedValues& relative_values,
                              const Policy& policy);

}  // namespace exactmdp
