#include "audit/step_inputs.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "audit/family.hpp"
#include "audit/rounding.hpp"
#include "audit/state_rewards.hpp"
#include "audit/step_checks.hpp"
#include "exactmdp/dp/greedy.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/generators/models.hpp"
#include "exactmdp/generators/search.hpp"
#include "exactmdp/generators/shrink.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp {
namespace {

bool takes_policy(Step step) {
  return step == Step::evaluation || step == Step::improvement;
}

/// One of the entries, each as likely as any other.
auto any_of_these(const auto& entries, rc::Random& random) {
  return entries[random.next() % entries.size()];
}

/// Makes each id a position, and gives the step's input an entry for each state. Copies of a state
/// share their id, and so their entry.
void number_by_position(AuditCase& audit_case, Step step) {
  const std::vector<Rational> values = std::exchange(audit_case.values, {});
  const std::vector<unsigned> policy = std::exchange(audit_case.policy, {});
  for (unsigned position = 0; DraftState & state : audit_case.draft.states) {
    const unsigned id = std::exchange(state.id, position++);
    if (takes_policy(step)) {
      audit_case.policy.push_back(id < policy.size() ? policy[id] : 0);
    } else {
      audit_case.values.push_back(id < values.size() ? values[id] : 0);
    }
    for (unsigned number = 0; DraftAction & action : state.actions) action.id = number++;
  }
}

/// Random multiples of `size`: the same everywhere, in one state alone, of either sign, or of any
/// size below it.
std::vector<Rational> draw_offsets(std::size_t count, const Rational& size, rc::Random& random) {
  const std::uint64_t pattern = random.next() % 4;
  const std::size_t chosen = random.next() % count;
  const Rational offset = random.next() % 2 == 0 ? size : -size;
  std::vector<Rational> offsets(count, offset);
  for (std::size_t state = 0; state < count; ++state) {
    if (pattern == 1 && state != chosen) offsets[state] = 0;
    if (pattern == 2 && random.next() % 2 == 0) offsets[state] = -offset;
    if (pattern == 3) offsets[state] *= fraction(random.next() % 21, 10) - 1;
  }
  return offsets;
}

/// The errors of an iterate near the point at which value iteration should stop.
void draw_errors(AuditCase& audit_case, const AuditOptions& options, rc::Random& random) {
  const Model model = to_model(audit_case.draft);
  const Rational scale =
      options.relative ? round_to_digits(smallest_optimal_size(model, options), 2) : 1;
  constexpr std::array tenths{3, 6, 12, 15, 25, 100, 1000, 100'000};
  const Rational size = scale * tolerance_of(options) * fraction(any_of_these(tenths, random), 10);
  audit_case.values = draw_offsets(audit_case.values.size(), size, random);
}

void draw_values(AuditCase& audit_case, const AuditOptions& options, rc::Random& random) {
  std::vector<Rational>& values = audit_case.values;
  const std::uint64_t style = random.next() % 4;
  if (style == 0) {
    audit_case = with_plain_inputs(audit_case, options);
  } else if (style == 1) {
    values = draw_offsets(values.size(), power(10, static_cast<int>(random.next() % 4)), random);
  } else {
    const rc::Gen<Rational> numbers = hostile_numbers(style == 2 ? 1 : 6);
    for (Rational& value : values)
      value = numbers(rc::Random(random.next()), rc::kNominalSize).value();
  }
}

/// Any policy, or one that is optimal in all states but one.
void draw_policy(AuditCase& audit_case, rc::Random& random) {
  const Model model = to_model(audit_case.draft);
  const Policy optimal = solve(model).policy;
  const bool is_near_optimal = random.next() % 2 == 0;
  const State odd_state = some_acting_state(audit_case.draft, random);
  for (const State state : model.visible_states()) {
    const auto choices = model.choices(state);
    const bool is_drawn = !is_near_optimal || state == odd_state;
    audit_case.policy[state] =
        (is_drawn ? any_of_these(choices, random) : optimal[state]) - choices.front();
  }
}

/// Changes an action's reward so that it trails the best one by a little more than a greedy choice may.
void plant_narrow_gap(AuditCase& audit_case, const AuditOptions& options, rc::Random& random) {
  const PosedModel posed = pose(audit_case, options);
  const Model& model = posed.model;
  const std::vector<Rational>& values = posed.inputs->values;
  const State state = some_acting_state(audit_case.draft, random);
  const Choice rival = any_of_these(model.choices(state), random);
  const Choice best = greedy_choices(model, state, values).front();
  if (rival == best) return;
  const Rational rounding = backup_rounding(posed, sup_norm(values), terms_of(options));
  const Rational slack = least_error(options) * (1 - model.discount()) + 2 * rounding;
  const Rational gap = round_to_digits(slack * any_of_these(std::array{2, 2, 3, 30}, random), 2);
  audit_case.draft.states[state].actions[rival - model.choices(state).front()].reward +=
      q_value(model, best, values) - q_value(model, rival, values) - gap;
}

}  // namespace

StepInputs inputs_with_values(Step step, const Model& model, std::vector<Rational> values,
                              const Rational& tolerance) {
  values.resize(model.state_count());
  for (const State state : model.states()) {
    if (model.is_terminal(state)) values[state] = 0;
  }
  if (step != Step::stopping) return {.step = step, .values = std::move(values)};
  return {.step = step,
          .values = values,
          .next_values = optimal_operator(model, values),
          .epsilon = tolerance};
}

StepInputs inputs_of(const AuditCase& audit_case, const Model& model, const AuditOptions& options) {
  const Step step = *options.step;
  const std::vector<DraftState>& states = audit_case.draft.states;
  if (takes_policy(step)) {
    Policy policy = first_choices(model);  // Also where shrinking has removed the action.
    for (const State state : model.visible_states()) {
      const std::vector<DraftAction>& actions = states[state].actions;
      const auto action =
          std::ranges::find(actions, audit_case.policy.at(states[state].id), &DraftAction::id);
      if (action != actions.end()) policy[state] += static_cast<Choice>(action - actions.begin());
    }
    return {.step = step, .policy = std::move(policy)};
  }
  std::vector<Rational> values;
  values.reserve(states.size());
  for (const DraftState& state : states) values.push_back(audit_case.values.at(state.id));
  if (step == Step::stopping) {
    // They must be decimals. This unit is far below the change at which a rule should stop.
    const Rational unit =
        power(10, decimal_exponent(tolerance_of(options) * (1 - model.discount())) - 4);
    const std::vector<Rational> optimum = finite_values(solve(model).values);
    for (const State state : model.visible_states())
      values[state] = round_to_unit(optimum[state] + values[state], unit);
  }
  return inputs_with_values(step, model, std::move(values), tolerance_of(options));
}

AuditCase with_own_inputs(AuditCase audit_case, const AuditOptions& options) {
  if (!options.step) return audit_case;
  number_by_position(audit_case, *options.step);
  if (options.step == Step::stopping)
    audit_case.values =
        difference(audit_case.values, finite_values(solve(to_model(audit_case.draft)).values));
  return audit_case;
}

AuditCase with_plain_inputs(AuditCase audit_case, const AuditOptions& options) {
  if (!options.step) return audit_case;
  audit_case.values.clear();
  audit_case.policy.clear();
  number_by_position(audit_case, *options.step);
  if (options.step == Step::backup || options.step == Step::greedy) {
    const std::vector<Rational> optimum = finite_values(solve(to_model(audit_case.draft)).values);
    for (std::size_t state = 0; state < audit_case.values.size(); ++state)
      audit_case.values[state] = round_to_digits(optimum[state], 12);
  }
  return audit_case;
}

AuditCase with_drawn_inputs(AuditCase audit_case, const AuditOptions& options, rc::Random& random) {
  if (!options.step) return audit_case;
  const Step step = *options.step;
  number_by_position(audit_case, step);
  if (takes_policy(step)) {
    draw_policy(audit_case, random);
  } else if (step == Step::stopping) {
    draw_errors(audit_case, options, random);
  } else {
    draw_values(audit_case, options, random);
  }
  if (step == Step::greedy && !options.state_rewards && random.next() % 2 == 0)
    plant_narrow_gap(audit_case, options, random);
  return audit_case;
}

AuditCase varied(AuditCase audit_case, const AuditOptions& options, rc::Random& random) {
  const std::uint64_t change = random.next() % 3;
  const State state = some_acting_state(audit_case.draft, random);
  if (change == 0) {
    audit_case.draft = varied(std::move(audit_case.draft), random);
    if (options.state_rewards) copy_first_rewards(audit_case.draft);
  } else if (takes_policy(*options.step)) {
    audit_case.policy[state] = any_of_these(audit_case.draft.states[state].actions, random).id;
  } else if (change == 1) {
    const Rational growth = 1 + fraction(1 + random.next() % 10, 10);
    for (Rational& value : audit_case.values) value = round_to_digits(growth * value, 6);
  } else {
    audit_case.values[state] *= fraction(random.next() % 41, 10) - 2;
  }
  return made_allowed(std::move(audit_case), options);
}

std::vector<std::function<void(AuditCase&)>> simpler_inputs(const AuditCase& audit_case) {
  std::vector<std::function<void(AuditCase&)>> edits;
  for (const DraftState& state : audit_case.draft.states) {
    const unsigned id = state.id;
    if (!audit_case.policy.empty() && audit_case.policy[id] != 0)
      edits.emplace_back([=](AuditCase& edited) { edited.policy[id] = 0; });
    if (audit_case.values.empty()) continue;
    const Rational& value = audit_case.values[id];
    std::vector<Rational> simpler = simpler_numbers(value);
    for (const unsigned digits : {1U, 2U, 3U}) simpler.push_back(round_to_digits(value, digits));
    for (const Rational& number : simpler) {
      if (number != value)
        edits.emplace_back([=](AuditCase& edited) { edited.values[id] = number; });
    }
  }
  return edits;
}

}  // namespace exactmdp
