/// \file
/// Passing a large answer in doubles without making a fraction of each value.
#pragma once

#include <optional>

#include "exactmdp/judge/judge.hpp"

namespace exactmdp {

/// A verdict that passes, if the checker's bounds prove one. Otherwise nothing, which says nothing
/// of the answer. It serves Answer::float_values and one Policy, for the total below discount 1.
std::optional<Verdict> quick_pass(const Model& model, const Question& question,
                                  const Answer& answer, const JudgeOptions& options);

}  // namespace exactmdp
