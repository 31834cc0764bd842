/// \file
/// The findings on an answer against one reference.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "exactmdp/judge/parts.hpp"
#include "judge/comparison.hpp"
#include "judge/reference.hpp"

namespace exactmdp {

/// A verdict, and what it takes to ask whether rounding explains it.
struct Findings {
  Verdict verdict;
  std::map<AnswerParts, std::vector<Failure>> failures;
  Solution optimum;
};

/// Nothing if the reference is too coarse to decide. The answer must fit the model.
std::optional<Findings> find(const Model& model, const Question& question, Reference reference,
                             const Answer& answer, const JudgeOptions& options);

/// find() against the oracle's answer within an accuracy, or its exact one.
std::optional<Findings> find_within(const std::optional<Rational>& accuracy, const Model& model,
                                    Question question, const Answer& answer,
                                    const JudgeOptions& options);

/// Findings that pass and fail just what exact values would, or nothing if bounds leave that open.
std::optional<Findings> find_by_bounds(const Model& model, const Question& question,
                                       const Answer& answer, const JudgeOptions& options);

}  // namespace exactmdp
