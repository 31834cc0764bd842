/// \file
/// What is judged, and how.
#pragma once

#include <string_view>

#include "exactmdp/graph/detail/components.hpp"
#include "exactmdp/judge/judge.hpp"
#include "judge/reference.hpp"

namespace exactmdp {

/// Everything but fitted() takes one whose answer that function has returned.
struct Trial {
  const Model& model;
  const Question& question;
  const Answer& answer;
  const JudgeOptions& options;
  const StateSet& judged;  ///< They include the starts.
};

/// The values that the answer is held against.
inline SoughtValues sought_values(const Trial& trial) {
  return {trial.options.of_policy ? trial.answer.played() : PolicySequence(),
          !trial.answer.later_values.empty()};
}

/// Tells the caller something while the work goes on.
inline void note(const Trial& trial, std::string_view sentence) {
  if (trial.options.oracle.on_note) trial.options.oracle.on_note(sentence);
}

}  // namespace exactmdp
