/// \file
/// One pass over the components of a plan, successors first, which gives each state its interval.
#pragma once

#include "oracle/intervals/working_bounds.hpp"

namespace exactmdp::oracle {

/// Fills the bounds in. A component with a state that `cancels` is solved exactly, and so is one in
/// which doubles fail. That sets its potentials too.
void bound_components(const Problem& problem, const GraphPlan& plan, const StateSet& cancels,
                      WorkingBounds& bounds, Offsets& potentials);

}  // namespace exactmdp::oracle
