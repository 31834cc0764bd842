/// \file
/// The findings on an answer under one reading of the model.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "exactmdp/judge/parts.hpp"
#include "judge/comparison.hpp"
#include "judge/trial.hpp"

namespace exactmdp {

/// A verdict, and what it takes to look for more causes.
struct Findings {
  Verdict verdict;
  std::map<AnswerParts, std::vector<Failure>> failures;
  Reference reference;
};

/// The findings against the reference for the question as it was `asked`. Nothing if that is too
/// coarse to decide, or gives the answer's policy no value.
std::optional<Findings> find(const Trial& trial, const Question& asked, Reference reference);

/// Findings that pass and fail just what exact values would, or nothing if bounds leave that open.
std::optional<Findings> find_by_bounds(const Trial& trial, const References& references);

/// The findings by bounds or, where those leave it open, by exact values. If the answer `may_prove`
/// itself by its residual, that is tried first.
Findings find_decided(const Trial& trial, const References& references, bool may_prove = false);

}  // namespace exactmdp
