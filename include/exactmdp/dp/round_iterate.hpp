/// \file
/// A run's result as a solution that verify() can check.
#pragma once

#include "exactmdp/dp/run.hpp"
#include "exactmdp/question/solution.hpp"

namespace exactmdp {

/// The last iterate in decimals, certified again. If the run proved bounds within a positive
/// tolerance, it keeps as many digits as it takes to stay within it.
Solution round_iterate(const Model& model, const RunResult<Rational>& run, const Rational& tolerance);

}  // namespace exactmdp
