/// \file
/// The Q-values of a solution.
#pragma once

#include "exactmdp/question/solution.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// Sets the Q-values and their bound, from values one step `ahead` that are within an `error` of the
/// true ones. Those also lie in the `balls`, unless they are exact. The model is as_asked().
/// Returns false if the Q-values would not keep their digits.
bool set_q_values(Solution& solution, const Model& model, const Question& question,
                  const PackedValues& ahead, const Rational& error, Balls balls,
                  const WorkMonitor& monitor);

}  // namespace exactmdp::oracle
