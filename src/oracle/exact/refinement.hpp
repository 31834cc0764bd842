/// \file
/// Exact solutions from a solver in doubles, by iterative refinement with exact residuals.
#pragma once

#include <cstdint>
#include <optional>

#include "oracle/exact/integer_system.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// The solution, checked against the equations, or nothing if they are too ill-conditioned for
/// doubles. `width` is Block::width. Throws LimitError if the digits would not fit in memory.
std::optional<CommonFractions> solve_by_refinement(const IntegerSystem& system, std::uint32_t width,
                                                   const WorkMonitor& monitor);

}  // namespace exactmdp::oracle
