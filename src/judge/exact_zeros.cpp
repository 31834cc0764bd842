#include "judge/exact_zeros.hpp"

#include <algorithm>

namespace exactmdp {
namespace {

/// Turns the zeros after a step into those before it. Without a policy they are the optimum's.
void step_back(const Model& model, const StateSet& is_final, const StepPolicy* policy,
               ExactZeros& zeros) {
  const StateSet ahead = zeros.values;
  const auto leads_to_zero = [&](const Entry& entry) { return ahead[entry.next]; };
  const bool one_choice_suffices = policy == nullptr && model.objective() == Objective::min;
  for (const State state : model.states()) {
    if (is_final[state]) continue;
    for (const Choice choice : model.choices(state))
      zeros.q_values[choice] = std::ranges::all_of(model.table().row(choice), leads_to_zero);
    const auto adds_nothing = [&](Choice choice) {
      return zeros.q_values[choice] || (policy != nullptr && !may_take(*policy, state, choice));
    };
    zeros.values[state] = one_choice_suffices
                              ? std::ranges::any_of(model.choices(state), adds_nothing)
                              : std::ranges::all_of(model.choices(state), adds_nothing);
  }
}

}  // namespace

ExactZeros exact_zeros(const Model& model, const Question& question,
                       const PolicySequence& policies) {
  ExactZeros zeros{StateSet(model.state_count()), std::vector<bool>(model.choice_count())};
  if (!question.target) zeros.values = model.shape().terminal;
  if (!question.target || !question.horizon) return zeros;

  zeros.values = question.target->states;
  zeros.values.flip();
  const StateSet is_final = final_states(model, question);
  for (std::uint64_t step = *question.horizon; step-- > 0;) {
    const StateSet ahead = zeros.values;
    step_back(
        model, is_final,
        policies.empty() ? nullptr : &policies[std::min<std::size_t>(step, policies.size() - 1)],
        zeros);
    if (policies.size() <= 1 && zeros.values == ahead) break;  // Each further step is the same.
  }
  return zeros;
}

}  // namespace exactmdp
