/// \file
/// Splits a model, or a policy's chain, into the parts that can be solved one after the other.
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
  explicit BlockFinder(const Model& model);

  /// The components under all choices. At discount 0 no state depends on another.
  Components components();
  /// The components of a policy's chain among the given states.
  Components components(States states, const Policy& policy) {
    return search_.under(policy, states);
  }
  /// The block of one component of the policy's chain.
  Block block(States component, const Policy& policy);
  /// Whether the policy never leaves the given states.
  bool is_closed(States states, const Policy& policy);

 private:
  static constexpr std::uint32_t outside = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::uint32_t unvisited = outside - 1;

  const Model& model_;
  ComponentSearch search_;
  std::vector<std::uint32_t> mark_;  // By state. All are `outside` between calls.
};

/// The probability that a choice stays in its state, or null if that is 0.
inline const Rational* staying(const Model& model, State state, Choice choice) {
  for (const auto& [next, probability] : model.transitions(choice)) {
    if (next == state) return &probability;
  }
  return nullptr;
}

}  // namespace exactmdp::oracle
