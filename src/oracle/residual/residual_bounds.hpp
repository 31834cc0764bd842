/// \file
/// Bounds on the total reward below discount 1, from refinement in doubles.
#pragma once

#include <optional>

#include "exactmdp/question/solution.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// Whether rounds in doubles are likely to reach this tolerance sooner than the exact path does.
bool suits_doubles(const Model& model, const Rational& tolerance);

/// Nothing wherever doubles make no headway.
std::optional<Solution> solve_in_doubles(const Model& model, const Question& question,
                                         const WorkMonitor& monitor);

}  // namespace exactmdp::oracle
