/// \file
/// Solves a block's equations exactly, by the method that suits them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "oracle/exact/integer_system.hpp"

namespace exactmdp::oracle {

/// The most unknowns of a system that is too small to repay more than plain elimination.
inline constexpr std::uint32_t small_system = 8;

/// The x with x = b + Mx. M is not negative, has no diagonal, its rows sum to at most 1, and its
/// powers vanish. `width` is Block::width. Throws LimitError if the work would not fit in memory.
std::vector<Rational> solve_exactly(const SparseRows<Rational>& m, std::vector<Rational> b,
                                    std::uint32_t width, const WorkMonitor& monitor);

/// The usual method: iterative refinement with exact residuals, checked against the equations.
/// Nothing if they are too ill-conditioned for doubles.
std::optional<CommonFractions> solve_by_refinement(const IntegerSystem& system, std::uint32_t width,
                                                   const WorkMonitor& monitor);

}  // namespace exactmdp::oracle
