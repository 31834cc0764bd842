// The moves that the gridworld and the grid workload share.
#pragma once

#include <functional>

#include "exactmdp/problems/gridworld.hpp"

namespace exactmdp {

/// What the first and the last cell are.
enum class Corners { ordinary, exits };

/// The grid's model. `next_reward` is called once for each choice, in order.
Model slippery_grid(const GridworldOptions& grid, Corners corners,
                    const std::function<int()>& next_reward);

}  // namespace exactmdp
