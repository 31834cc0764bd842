#include "exactmdp/judge/parts.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "exactmdp/errors.hpp"

namespace exactmdp {

std::span<const AnswerPart> answer_parts() {
  static constexpr std::array parts{
      AnswerPart{AnswerParts::values, "values", &Verdict::values, "Values", "error",
                 "the given value is", "the right one is"},
      AnswerPart{AnswerParts::policy, "policy", &Verdict::policy, "Policy", "loss",
                 "the policy is worth", "the optimum is"}};
  return parts;
}

bool Verdict::passed() const {
  return std::ranges::all_of(answer_parts(), [this](const AnswerPart& part) {
    return !(this->*part.finding) || (this->*part.finding)->passed;
  });
}

AnswerParts parse_answer_parts(std::string_view name) {
  if (name == "given") return AnswerParts::given;
  for (const AnswerPart& part : answer_parts()) {
    if (part.key == name) return part.id;
  }
  throw InputError(quote(name) + " is no part of an answer: those are values and policy");
}

Answer only_parts(Answer answer, AnswerParts parts) {
  if (parts == AnswerParts::values) {
    if (!answer.values) throw InputError("the answer has no values");
    return {.values = std::move(answer.values), .notes = std::move(answer.notes)};
  }
  if (parts == AnswerParts::policy) {
    if (!answer.policy) throw InputError("the answer has no policy");
    answer.values.reset();
  }
  return answer;
}

}  // namespace exactmdp
