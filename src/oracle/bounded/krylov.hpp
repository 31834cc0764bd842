/// \file
/// BiCGSTAB (van der Vorst 1992), to speed up Gauss-Seidel sweeps.
#pragma once

#include "oracle/bounded/chain.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::bounded {

/// If Chain::sweep() maps x to Gx + c, this solves (I - G) x = c. That takes far fewer sweeps than
/// repeating them where the eigenvalues of G are nearly real. Elsewhere it can break down.
class BiCgStab {
 public:
  /// The arguments must outlive this object.
  BiCgStab(const Slices& slices, State size, const Chain& chain,
           const oracle::WorkMonitor& monitor);

  /// Sets x so that x = b + Mx holds to about `goal`. Returns false if progress stops before that.
  bool solve(const Doubles& b, Doubles& x, double goal);

 private:
  struct Products;

  Products apply(const Doubles& x, Doubles& image, const Doubles& other) const;
  Products advance(Doubles& x, double step, const Doubles& direction, const Doubles& image);

  const Slices& slices_;
  const Chain& chain_;
  const oracle::WorkMonitor& monitor_;
  Doubles residual_;
  Doubles shadow_;  // The first residual.
  Doubles direction_;
  Doubles direction_image_;
  Doubles residual_image_;
};

}  // namespace exactmdp::bounded
