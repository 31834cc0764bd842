/// \file
/// The second reading of a model: as a solver holds it. docs/verdicts.md says when it is tried.
#pragma once

#include "judge/findings.hpp"

namespace exactmdp {

/// Whether a verdict is to say that it is for the exact rows: where rows were repaired, or numbers
/// came in single precision.
bool has_noticeable_rounding(const Model& model);

/// Takes the findings of a failed answer. Returns its verdict under the second reading if it passes
/// there. Otherwise it adds the cause `rounded-rows` where that fits, and returns nothing.
std::optional<Verdict> try_second_reading(const Trial& trial, Findings& first);

}  // namespace exactmdp
