#include "exactmdp/audit/answers.hpp"

#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"

namespace exactmdp {
namespace {

void require_entry_per_state(const Model& model, std::size_t count, std::string_view entries) {
  if (count == model.visible_state_count() || count == model.state_count()) return;
  throw InputError(fmt::format("the model has {} states, and the number of {} is {}",
                               model.visible_state_count(), entries, count));
}

}  // namespace

Answer answer_of_given_values(const Model& model, std::vector<GivenValue> values) {
  require_entry_per_state(model, values.size(), "values");
  values.resize(model.visible_state_count());
  Answer answer{.values = std::move(values)};
  note_state_order(answer, model);
  return answer;
}

Policy policy_of_positions(const Model& model, const std::vector<std::int64_t>& positions) {
  require_entry_per_state(model, positions.size(), "actions in the policy");
  Policy policy = first_choices(model);
  for (const State state : model.visible_states()) {
    if (model.is_terminal(state)) continue;
    if (positions[state] < 0 || positions[state] >= std::ssize(model.choices(state))) {
      throw InputError(fmt::format("state {} has no action at position {}",
                                   quote(model.state_name(state)), positions[state]));
    }
    policy[state] += static_cast<Choice>(positions[state]);
  }
  return policy;
}

std::vector<std::size_t> positions_of(const Model& model, const Policy& policy) {
  std::vector<std::size_t> positions(model.state_count());
  for (const State state : model.states())
    positions[state] = policy[state] - model.choices(state).front();
  return positions;
}

}  // namespace exactmdp
