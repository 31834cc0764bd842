/// \file
/// Howard's taxicab. See \ref taxicab.
#pragma once

#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// The state is the town A, B or C, and the action is how the driver looks for the next fare:
/// `cruise`, `stand` or, outside B, `radio`. Throws InputError unless the discount is from 0 to 1.
Model taxicab(const Rational& discount = 1);

}  // namespace exactmdp
