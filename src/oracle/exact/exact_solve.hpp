/// \file
/// Exact solutions of the questions without a horizon.
#pragma once

#include <cstddef>
#include <string_view>

#include "exactmdp/question/solution.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// The solution without its Q-values, accepted by verify(). The model is as_asked().
Solution solve_exactly(const Model& model, const Question& question, WorkMonitor& monitor);

/// Says why so many states are about to be solved exactly, unless they are few.
void announce_exact_work(std::size_t states, std::string_view reason, const WorkMonitor& monitor);

}  // namespace exactmdp::oracle
