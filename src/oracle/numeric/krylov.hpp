/// \file
/// Evaluates policies on a part by BiCGSTAB (van der Vorst 1992), with an elimination as its preconditioner.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include "oracle/numeric/state_elimination.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// Values solve x = b + Mx, and visits solve the transposed equations x = b + xM.
enum class Unknowns { values, visits };

/// It starts with an elimination that drops most moves, and keeps more whenever the steps are too many.
/// The arguments must outlive this object.
class KrylovSolver {
 public:
  KrylovSolver(const Part& part, const WorkMonitor& monitor, Unknowns unknowns = Unknowns::values);

  /// Adds to the values an x for which the equations hold to this share of the largest entry of b.
  /// Returns false if no elimination that fits in memory gives one. It ends early with an x that has
  /// gone far above the `limit`.
  bool correct(Doubles& values, const PartPolicy& policy, const Doubles& b, double share,
               double limit = HUGE_VAL);

 private:
  /// Inner products, and the largest entry of the residual.
  struct Sums;

  bool iterate(const PartPolicy& policy, const Doubles& b, double share, double limit,
               int most_steps);
  Sums apply(const PartPolicy& policy, const Doubles& right_side, Doubles& image);
  Sums advance(double step, const Doubles& image);

  const Part& part_;
  const WorkMonitor& monitor_;
  Unknowns unknowns_;
  std::size_t grade_;  // Of the drop tolerance.
  Elimination elimination_;
  PartPolicy eliminated_;  // The policy that it is for, or none.
  // The method's vectors, for a b whose largest entry is 1.
  Doubles x_, residual_, shadow_, direction_, preconditioned_, direction_image_, residual_image_;
};

/// Solves the equations of a part with one option at each node, nearly as well as doubles can.
std::optional<Doubles> solve_chain(const Part& part, const Doubles& b, Unknowns unknowns,
                                   const WorkMonitor& monitor);

}  // namespace exactmdp::oracle
