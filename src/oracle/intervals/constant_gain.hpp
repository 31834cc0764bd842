/// \file
/// Bounds on the gain where chains mix fast, so that it is the same in all states.
#pragma once

#include <optional>

#include "exactmdp/question/solution.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// Odoni's bounds as intervals, with no search of the graph. Nothing unless sweeps soon bring them
/// within the question's tolerance. The model is as_asked().
std::optional<Solution> solve_constant_gain(const Model& model, const Question& question,
                                            const WorkMonitor& monitor);

}  // namespace exactmdp::oracle
