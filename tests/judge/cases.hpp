/// \file
/// Random questions about small models, and the exact answers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "exactmdp/exactmdp.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/questions.hpp"

namespace exactmdp::test {

/// Any question without a temperature, on a model with any discount.
inline Asked draw_any_question(Dice& dice) {
  auto [model, question] = draw_asked(4);
  if (dice.one_in(3)) model = model.with_discount(dice.pick({fraction(1, 2), fraction(9, 10)}));
  const bool is_probability = !question.pays_rewards();
  if (is_probability && dice.one_in(2)) {
    question.target->avoid.resize(model.state_count());
    question.target->avoid[dice.below(model.visible_state_count())] = true;
  }
  if ((is_probability || question.is_discounted()) && dice.one_in(4))
    question.horizon = 1 + dice.below(3);
  if (question.horizon && !question.target && dice.one_in(2)) {
    for (const State state : model.visible_states())
      question.final_values.push_back(model.is_terminal(state) ? 0 : fraction(dice.below(9), 7));
  }
  return {model, question};
}

/// The exact values before a step: those of the policies or, without any, the optimal ones.
inline std::vector<Extended> values_before(std::size_t step, const Model& model, Question question,
                                           PolicySequence policies) {
  if (step == question.horizon) {
    std::vector<Extended> last(question.final_values.begin(), question.final_values.end());
    last.resize(model.state_count());
    for (const State state : model.states()) {
      if (question.target && question.target->states[state]) last[state] = Rational(1);
    }
    return last;
  }
  question.q_values = false;
  if (question.horizon) *question.horizon -= step;
  if (policies.size() > 1)
    policies.erase(policies.begin(), policies.begin() + static_cast<std::ptrdiff_t>(step));
  return (policies.empty() ? solve(model, question) : evaluate(model, question, policies)).values;
}

/// By step, then by state or by choice.
using StepTable = std::vector<std::vector<Extended>>;

/// The same before each of the first steps.
inline StepTable values_of_steps(std::size_t count, const Model& model, const Question& question,
                                 const PolicySequence& policies) {
  StepTable table;
  for (std::size_t step = 0; step < count; ++step)
    table.push_back(values_before(step, model, question, policies));
  return table;
}

/// The exact Q-values of the policies or, without any, the optimal ones.
inline std::vector<Extended> true_q_values(const Model& model, Question question,
                                           const PolicySequence& policies) {
  question.q_values = true;
  return *(policies.empty() ? solve(model, question) : evaluate(model, question, policies))
              .q_values;
}

/// An optimal policy, any other, one that draws its actions, or one for each step.
inline PolicySequence draw_policies(Dice& dice, const Model& model, const Question& question) {
  if (dice.one_in(3)) return solve(model, question).played();
  if (dice.one_in(5)) return {uniform_policy(model)};
  PolicySequence policies(dice.one_in(2) ? question.horizon.value_or(1) : 1);
  for (StepPolicy& policy : policies) policy = dice.policy_of(model);
  return policies;
}

/// Whether two numbers are equal, or finite and no further apart than this.
inline bool is_within(const Extended& a, const Extended& b, const Rational& distance) {
  return magnitude(a - b) <= Extended(distance);
}

}  // namespace exactmdp::test
