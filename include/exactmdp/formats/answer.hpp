/// \file
/// Files that hold another solver's values or policy.
#pragma once

#include <iosfwd>
#include <vector>

#include "exactmdp/errors.hpp"
#include "exactmdp/judge/answer.hpp"
#include "exactmdp/judge/parts.hpp"
#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// A file is well formed, but its states or actions are not the model's.
class MisfitError : public InputError {
 public:
  using InputError::InputError;
};

/// Reads `values`, `policy` or both, each an object by state name or an array in state order.
/// Keys match in any letter case, and `V`, `sigma` and `pi` are understood too.
/// A policy's entry is an action's name or an object of action probabilities. It is ignored at a
/// terminal state and at the states that `ends` marks, such as a target's.
/// A value may be `NaN`, `null`, `Infinity` or `-Infinity`. A solution is an answer too.
/// If `parts` names one part, the other is not looked at.
Answer read_json_answer(std::istream& in, const Model& model, const std::vector<bool>& ends = {},
                        AnswerParts parts = AnswerParts::given);

}  // namespace exactmdp
