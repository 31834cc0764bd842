#include "exactmdp/judge/parts.hpp"

#include <utility>

#include "exactmdp/errors.hpp"

namespace exactmdp {

AnswerParts parse_answer_parts(std::string_view name) {
  if (name == "given") return AnswerParts::given;
  if (name == "values") return AnswerParts::values;
  if (name == "policy") return AnswerParts::policy;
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
