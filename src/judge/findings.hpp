/// \file
/// The findings on an answer against one reference.
#pragma once

#include <optional>
#include <vector>

#include "exactmdp/judge/judge.hpp"
#include "judge/comparison.hpp"
#include "judge/reference.hpp"

namespace exactmdp {

/// A verdict, and what it takes to ask whether rounding explains it.
struct Findings {
  Verdict verdict;
  std::vector<Failure> failing_values;
  std::vector<Failure> failing_policy;
  Solution optimum;
};

/// Nothing if the reference is too coarse to decide. The answer must fit the model, and `ends`
/// are those of ends_of().
std::optional<Findings> find(const Model& model, const std::vector<bool>& ends, Reference reference,
                             const Answer& answer, const JudgeOptions& options);

}  // namespace exactmdp
