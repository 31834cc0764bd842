/// \file
/// Guesses in doubles. A wrong one costs time, and changes no value.
#pragma once

#include "blocks.hpp"
#include "exactmdp/model/model.hpp"
#include "exactmdp/model/policy.hpp"
#include "work_monitor.hpp"

namespace exactmdp::oracle {

/// A policy that fits the model and is usually optimal. `components` are those of the model.
Policy guess_policy(const Model& model, BlockFinder& graph, const Components& components,
                    const WorkMonitor& monitor);

/// A state of a recurrent class that its chain comes back to often. It depends on the block alone.
State guess_busiest_state(const Model& model, const Block& block);

}  // namespace exactmdp::oracle
