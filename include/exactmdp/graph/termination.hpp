/// \file
/// Which policies reach a terminal state. Only the graph of a model matters here.
///
/// A policy is *proper* if it reaches a terminal state with probability 1 from every state.
#pragma once

#include <optional>

#include "exactmdp/model/model.hpp"
#include "exactmdp/model/policy.hpp"

namespace exactmdp {

/// A state from which the policy never reaches a terminal state, or nothing if it is proper.
std::optional<State> trapped_state(const Model& model, const Policy& policy);

/// A state from which some policy never reaches a terminal state, or nothing if all are proper.
std::optional<State> state_with_endless_policy(const Model& model);

/// A proper policy, or nothing if there is none.
std::optional<Policy> proper_policy(const Model& model);

}  // namespace exactmdp
