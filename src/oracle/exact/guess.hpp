/// \file
/// Guesses in doubles. A wrong one costs time, and changes no value.
#pragma once

#include "exactmdp/model/model.hpp"
#include "exactmdp/model/policy.hpp"
#include "oracle/exact/blocks.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// A policy that fits the model and is usually optimal.
Policy guess_policy(const Model& model, const WorkMonitor& monitor);

/// A state of a recurrent class that its chain comes back to often. It depends on the block alone.
State guess_busiest_state(const Model& model, const Block& block);

}  // namespace exactmdp::oracle
