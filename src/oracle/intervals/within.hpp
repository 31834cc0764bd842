/// \file
/// From intervals to the values and the bounds that a solution states.
#pragma once

#include "exactmdp/question/solution.hpp"

namespace exactmdp::oracle {

/// The solution whose values are short decimals in or near the intervals. Its bounds may be
/// above the question's tolerance. Nothing if doubles have overflowed.
std::optional<Solution> solution_within(Intervals intervals, Policy policy,
                                        const Question& question);

/// Whether such a solution is as close as the question asks.
bool meets_tolerance(const Solution& solution, const Question& question);

}  // namespace exactmdp::oracle
