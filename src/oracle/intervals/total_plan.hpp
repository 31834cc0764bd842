/// \file
/// What the graph decides about the total reward.
#pragma once

#include <optional>

#include "oracle/intervals/offsets.hpp"
#include "oracle/intervals/problem.hpp"

namespace exactmdp::oracle {

/// A plan in which every loop of options loses, apart from those through `cancels`.
struct TotalPlan {
  GraphPlan plan;
  StateSet cancels;  ///< Where the best loop has rewards of both signs, and earns exactly 0.
};

/// Sets the potentials that prove the infinite values. Nothing if chance decides between earning
/// for ever and losing for ever, since the value then depends on the exact gains.
std::optional<TotalPlan> plan_total(const Problem& problem, Offsets& potentials);

}  // namespace exactmdp::oracle
