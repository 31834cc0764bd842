#include "judge/exact_zeros.hpp"

#include <algorithm>

namespace exactmdp {

ExactZeros exact_zeros(const Model& model, const Question& question,
                       const PolicySequence& policies) {
  ExactZeros zeros{StateSet(model.state_count()), std::vector<bool>(model.choice_count())};
  for (const State state : model.states()) {
    zeros.values[state] = question.target ? question.horizon && !question.target->states[state]
                                          : model.is_terminal(state);
  }
  if (!question.target || !question.horizon) return zeros;

  const StateSet is_final = final_states(model, question);
  const bool one_choice_suffices = policies.empty() && model.objective() == Objective::min;
  for (std::uint64_t step = *question.horizon; step-- > 0;) {
    const StateSet ahead = zeros.values;
    for (const State state : model.states()) {
      if (is_final[state]) continue;
      bool all = true;
      bool any = false;
      for (const Choice choice : model.choices(state)) {
        if (!policies.empty() &&
            !may_take(policies[policies.size() == 1 ? 0 : step], state, choice))
          continue;
        const bool is_zero = std::ranges::all_of(
            model.table().row(choice), [&](const Entry& entry) { return ahead[entry.next]; });
        zeros.q_values[choice] = is_zero;
        all = all && is_zero;
        any = any || is_zero;
      }
      zeros.values[state] = one_choice_suffices ? any : all;
    }
    if (policies.size() <= 1 && zeros.values == ahead) break;  // Each further step is the same.
  }
  return zeros;
}

}  // namespace exactmdp
