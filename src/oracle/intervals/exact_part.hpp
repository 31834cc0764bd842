/// \file
/// Solves some states exactly, as a model of their own, where doubles cannot.
#pragma once

#include <functional>

#include "exactmdp/question/solution.hpp"
#include "oracle/intervals/problem.hpp"

namespace exactmdp::oracle {

/// The exact solution over the usable choices of some states, if each other state is worth
/// `value_outside`. Entry i is that of member i, and the policy has the model's own choices.
/// `criterion` is the question's, or the average for an end component.
Solution solve_part_exactly(const Problem& problem, States members, Criterion criterion,
                            const std::function<bool(Choice)>& is_usable,
                            const std::function<Rational(State)>& value_outside);

}  // namespace exactmdp::oracle
