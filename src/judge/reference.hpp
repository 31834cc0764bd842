/// \file
/// The truth that an answer is held against, under one reading of the model's rows.
#pragma once

#include <functional>
#include <optional>

#include "exactmdp/oracle/solve.hpp"

namespace exactmdp {

/// The optimum, and the way to the values of any policies. Both may be known only within bounds.
struct Reference {
  Solution optimum;
  /// Gives nothing if the policies have no value under this reading.
  std::function<std::optional<Solution>(const PolicySequence&)> evaluate;
};

/// The oracle's answers to the question, within its tolerance. The options must outlive them.
inline Reference oracle_reference(const Model& model, Question question,
                                  const OracleOptions& options) {
  Solution optimum = unrounded(solve(model, question, options));
  if (optimum.accuracy == Accuracy::exact) question.tolerance.reset();
  question.q_values = false;
  return {std::move(optimum), [model, question, &options](const PolicySequence& policies) {
            return unrounded(evaluate(model, question, policies, options));
          }};
}

}  // namespace exactmdp
