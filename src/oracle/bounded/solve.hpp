/// \file
/// Bounds on the total reward, from refinement in doubles.
#pragma once

#include <optional>

#include "exactmdp/question/solution.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::bounded {

/// Nothing at discount 1 if some policy never ends, and wherever doubles make no headway.
std::optional<Solution> solve_in_doubles(const Model& model, const Rational& tolerance,
                                         const oracle::WorkMonitor& monitor);

}  // namespace exactmdp::bounded
