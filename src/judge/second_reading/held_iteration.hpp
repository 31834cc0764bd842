/// \file
/// The second reading where backing up values need not converge: at discount 1, and about a target.
#pragma once

#include <optional>

#include "judge/reference.hpp"
#include "judge/second_reading/held_model.hpp"

namespace exactmdp {

/// Where a Markov chain is still on its way: not at an end, nor in a class that it never leaves.
StateSet transient_states(const Model& chain, const std::vector<bool>& ends);

/// The exact solution of the held Bellman equation that policy iteration reaches from the policy of
/// the `first` reading, or else the sought policy's values. Nothing if a policy on the way has no value.
/// A policy has one if its rewards stop, and its rows lose mass faster than they gain it: some weights
/// must scale them to a chain in which the same states are transient. Mass that a short row loses does
/// not count as reaching a target. If a value is infinite, `first` must be exact. It keeps the question
/// and the options.
std::optional<Reference> iterated_held_reference(const HeldModel& held, const Question& question,
                                                 const Reference& first, const SoughtValues& sought,
                                                 const OracleOptions& options);

}  // namespace exactmdp
