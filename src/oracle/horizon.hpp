/// \file
/// Backward induction, in the cheapest arithmetic that is close enough.
#pragma once

#include "exactmdp/certificate/detail/stages.hpp"
#include "exactmdp/question/solution.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// The solution over the question's horizon or, if `played` is set, the values of those policies.
/// The model is as_asked().
Solution solve_horizon(const Model& model, const Question& question, const PolicySequence* played,
                       const WorkMonitor& monitor);

}  // namespace exactmdp::oracle
