/// \file
/// Solves a block's equations exactly, by the method that suits them.
#pragma once

#include <cstdint>
#include <vector>

#include "exactmdp/number/rational.hpp"
#include "oracle/numeric/sparse_rows.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// The x with x = b + Mx. M is not negative, has no diagonal, its rows sum to at most 1, and its
/// powers vanish. `width` is Block::width. Throws LimitError if the work would not fit in memory.
std::vector<Rational> solve_exactly(const SparseRows<Rational>& m, std::vector<Rational> b,
                                    std::uint32_t width, const WorkMonitor& monitor);

}  // namespace exactmdp::oracle
