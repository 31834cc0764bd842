#include "exactmdp/question/question.hpp"

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {

void require_fits(const Model& model, const Question& question) {
  if (question.tolerance && *question.tolerance <= 0) {
    throw InputError("the tolerance must be above 0");
  }
  if (!question.target) return;
  const Target& target = *question.target;
  if (target.states.size() != model.state_count() ||
      (model.table().has_end_state && target.states.back())) {
    throw InputError("the target is not a set of the model's states");
  }
  for (const State state : model.states()) {
    if (target.measure != Measure::reward || target.states[state]) continue;
    for (const Choice choice : model.choices(state)) {
      if (model.reward(choice).sign() >= 0) continue;
      throw InputError(fmt::format(
          "state {}, action {}: the reward is {}, but a reward until a target may not be negative",
          quote(model.state_name(state)), quote(model.action_name(choice)),
          to_decimal(model.reward(choice), 12)));
    }
  }
}

std::vector<bool> final_states(const Model& model, const Question& question) {
  std::vector<bool> ends = model.table().terminal;
  for (const State state : model.states()) {
    if (question.target && question.target->states[state]) ends[state] = true;
  }
  return ends;
}

}  // namespace exactmdp
