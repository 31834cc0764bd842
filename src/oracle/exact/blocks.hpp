/// \file
/// The components of a policy's chain, as matrices.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "exactmdp/graph/detail/components.hpp"
#include "oracle/numeric/sparse_rows.hpp"

namespace exactmdp::oracle {

/// A policy's moves between different states of one component of its chain.
struct Block {
  std::vector<State> states;   ///< Breadth first from the lowest. They number the rows and columns.
  SparseRows<NumberId> moves;  ///< Probabilities. Staying in place and leaving are left out.
  /// The most states at one distance from the first. Elimination fills about width^2 cells.
  std::uint32_t width = 0;
};

/// Each call takes time linear in the part of the model that it looks at.
class BlockFinder {
 public:
  explicit BlockFinder(const Model& model) : model_(model), mark_(model.state_count(), outside) {}

  /// The block of one component of the policy's chain.
  Block block(States component, const Policy& policy);
  /// Whether the policy never leaves the given states.
  bool is_closed(States states, const Policy& policy);

 private:
  static constexpr std::uint32_t outside = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::uint32_t unvisited = outside - 1;

  const Model& model_;
  std::vector<std::uint32_t> mark_;  // By state. All are `outside` between calls.
};

}  // namespace exactmdp::oracle
