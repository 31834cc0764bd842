/// \file
/// What a Q-value is, for each question.
#pragma once

#include <vector>

#include "exactmdp/question/question.hpp"
#include "exactmdp/question/solution.hpp"

namespace exactmdp {

/// By choice: r + discount P V, where V are the values one step `ahead`. At discount 1 with Laurent
/// `terms` it is the limit of that: infinite where P g is not 0, and otherwise r + P h. At a final
/// state it is the state's own value. Without terms, the infinite values must have one sign. The
/// model is as_asked(). The hidden end counts as what it is worth, whatever `ahead` says.
std::vector<Extended> action_values(const Model& model, const Question& question,
                                    const Rational& discount, std::vector<Extended> ahead,
                                    const LaurentTerms* terms = nullptr);

/// The same without terms, for any values in the balls.
Balls enclosed_action_values(const Model& model, const Question& question, const Rational& discount,
                             Balls ahead);

}  // namespace exactmdp
