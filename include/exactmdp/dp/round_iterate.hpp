/// \file
/// A run's result as a solution that verify() can check.
#pragma once

#include "exactmdp/dp/average_run.hpp"
#include "exactmdp/dp/run.hpp"
#include "exactmdp/question/solution.hpp"

namespace exactmdp {

/// The last iterate in decimals, certified again. If the run proved bounds within a positive
/// tolerance, it keeps as many digits as it takes to stay within it.
Solution round_iterate(const Model& model, const RunResult<Rational>& run,
                       const Rational& tolerance);

/// The same for gains. The run must have a guarantee. One that is exact keeps its exact values.
Solution round_iterate(const Model& model, const AverageRun<Rational>& result,
                       const Rational& tolerance);

}  // namespace exactmdp
