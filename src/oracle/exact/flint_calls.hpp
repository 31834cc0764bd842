/// \file
/// What the exact path takes from FLINT, whose headers define macros such as `ulong`.
#pragma once

#include "exactmdp/number/rational.hpp"
#include "oracle/exact/integer_system.hpp"

namespace exactmdp::oracle {

/// Solves a system as a dense matrix, whatever its condition.
CommonFractions solve_dense(const IntegerSystem& system);

/// The fraction of least denominator from low / bottom to high / bottom. bottom must be positive.
Rational simplest_between(const Integer& low, const Integer& high, const Integer& bottom);

}  // namespace exactmdp::oracle
