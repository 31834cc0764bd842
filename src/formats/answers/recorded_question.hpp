/// \file
/// The question that a solution file says it answers.
#pragma once

#include "exactmdp/question/question.hpp"
#include "formats/json/tree.hpp"

namespace exactmdp {

/// Throws MisfitError if the document records a part of a question, and this one differs there.
/// Labels are compared by their states.
void require_recorded_question(const JsonValue& root, const Model& model, const Question& question,
                               std::optional<std::string_view> reward_name);

}  // namespace exactmdp
