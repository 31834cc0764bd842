#include <sstream>

#include "audit/json_parts.hpp"
#include "audit/step_checks.hpp"
#include "audit/step_inputs.hpp"
#include "exactmdp/audit/cases.hpp"
#include "exactmdp/formats/json_model.hpp"

namespace exactmdp {
namespace {

/// With rewards r(1 + p₁) and r(1 - p₀) on the first two outcomes, the mean is still r.
Rational reward_of_outcome(const DraftAction& action, std::size_t outcome) {
  if (action.outcomes.size() < 2 || outcome > 1) return action.reward;
  const Rational& other = action.outcomes[1 - outcome].probability;
  return action.reward * (outcome == 0 ? 1 + other : 1 - other);
}

}  // namespace

PosedModel pose(const AuditCase& audit_case, const AuditOptions& options) {
  PosedModel posed{.model = to_model(audit_case.draft),
                   .question = question_of(options),
                   .parts = options.parts,
                   .states = options.states};
  if (options.states != JudgedStates::all) posed.model = posed.model.starting_at({0});
  if (options.step) {
    posed.inputs = inputs_of(audit_case, posed.model, options);
    if (options.step != Step::stopping) posed.parts = answered_part(*options.step);
  }
  const State end = posed.model.visible_state_count();
  for (const State state : posed.model.visible_states()) {
    Choice choice = posed.model.choices(state).front();
    for (const DraftAction& action : audit_case.draft.states[state].actions) {
      for (std::size_t i = 0; i < action.outcomes.size(); ++i) {
        const auto& [next, probability] = action.outcomes[i];
        posed.outcomes.push_back(
            {choice, next == end_of_episode ? end : next, probability,
             audit_case.rewards_by_outcome ? reward_of_outcome(action, i) : action.reward});
      }
      ++choice;
    }
  }
  return posed;
}

std::string to_json_line(const PosedModel& posed) {
  std::ostringstream line;
  JsonWriter json(line);
  write_json_model_line(json, posed.model, posed.outcomes, posed.question);
  if (!posed.inputs) return std::move(line).str();

  // The members of the two objects make one.
  std::ostringstream more;
  JsonWriter inputs(more);
  write_step_inputs(inputs, posed.model, *posed.inputs);
  return line.str().substr(0, line.str().rfind('}')) + ", " + more.str().substr(1);
}

}  // namespace exactmdp
