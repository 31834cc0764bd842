/// \file
/// Gaussian elimination on a policy's chain that forgets unlikely moves, to stay sparse.
#pragma once

#include <cstddef>
#include <functional>
#include <queue>
#include <vector>

#include "oracle/numeric/doubles.hpp"
#include "oracle/numeric/part.hpp"

namespace exactmdp::oracle {

/// How much an elimination keeps.
struct DropTolerance {
  double least_weight;     ///< Of a move. With infinity it is a symmetric Gauss-Seidel sweep.
  std::size_t most_moves;  ///< From a node to later ones.
};

/// Factors of I - M, up to the moves that were forgotten. Those of one policy after the other take
/// the same memory, since fresh pages cost as much as the arithmetic.
class Elimination {
 public:
  /// The part must outlive this object.
  explicit Elimination(const Part& part) : part_(part) {}

  /// Eliminates the nodes in their order. Returns false if that takes more than so many cells.
  bool factor(const PartPolicy& policy, DropTolerance drop, double most_cells);

  /// Sets x to about the solution of x = b + Mx.
  void solve(const Doubles& b, Doubles& x) const;
  /// Replaces b by about the x with x = b + xM.
  void solve_transposed(Doubles& b) const;

 private:
  void split_node(std::uint32_t option);
  void eliminate_node(std::uint32_t option);
  void add_move(std::uint32_t node, double weight);
  void pass_on(std::uint32_t node, double visits);
  void keep_later_moves(double leak);

  const Part& part_;
  DropTolerance drop_{};
  SparseRows<double> earlier_;  // By node: its expected visits to those before it.
  SparseRows<double> later_;    // By node: where it first arrives among those after it.
  Doubles returns_;             // By node: its expected visits to itself until then.
  Doubles leaks_;               // By node: the chance that it arrives at no later one.
  // The node at hand, the weights of its moves by node, and the nodes that have one.
  std::uint32_t own_ = 0;
  double lost_ = 0;
  Doubles weights_;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> behind_;
  std::vector<std::uint32_t> ahead_;
};

}  // namespace exactmdp::oracle
