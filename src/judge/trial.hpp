/// \file
/// What is judged, and how.
#pragma once

#include <string_view>

#include "exactmdp/graph/detail/components.hpp"
#include "exactmdp/judge/judge.hpp"

namespace exactmdp {

/// The answer is fitted().
struct Trial {
  const Model& model;
  const Question& question;
  const Answer& answer;
  const JudgeOptions& options;
  const StateSet& judged;
};

/// Tells the caller something while the work goes on.
inline void note(const Trial& trial, std::string_view sentence) {
  if (trial.options.oracle.on_note) trial.options.oracle.on_note(sentence);
}

}  // namespace exactmdp
