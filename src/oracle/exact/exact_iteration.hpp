/// \file
/// Exact policy iteration, one component of the model after the other.
#pragma once

#include "exactmdp/question/question.hpp"
#include "exactmdp/question/solution.hpp"
#include "oracle/exact/blocks.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// The solution that policy iteration reaches from any first policy, not yet verified.
/// `components` are those of the model. The average needs discount 1.
Solution iterate_exactly(const Model& model, Policy policy, BlockFinder& graph,
                         const Components& components, WorkMonitor& monitor,
                         Criterion criterion = Criterion::total);

}  // namespace exactmdp::oracle
