/// \file
/// Bounds for every question without a horizon, as Intervals. See \ref intervals.
#pragma once

#include <optional>

#include "exactmdp/question/solution.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// A solution within the question's tolerance that verify() has accepted, without Q-values.
/// Nothing if only the whole exact solution can give one. The model is as_asked().
std::optional<Solution> solve_by_intervals(const Model& model, const Question& question,
                                           WorkMonitor& monitor);

}  // namespace exactmdp::oracle
