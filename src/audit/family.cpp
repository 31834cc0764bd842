#include "audit/family.hpp"

#include <algorithm>

#include "audit/rounding.hpp"
#include "audit/state_rewards.hpp"
#include "exactmdp/dp/bellman.hpp"
#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/dp/certifier.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/graph/termination.hpp"
#include "exactmdp/model/rounded_model.hpp"
#include "exactmdp/number/parse.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp {
namespace {

/// Stands for H at discount 1. Where every policy must end, none takes more steps on average.
constexpr int undiscounted_horizon = 1000;

/// A backup and a greedy choice do not iterate, so their rounding allowance serves at any scale.
bool must_be_fair(const AuditOptions& options) {
  return !options.beyond_doubles && tolerance_of(options) > 0 && options.step != Step::backup &&
         options.step != Step::greedy;
}

/// 64 u H², the error that the floats may need for each unit of reward. `duration` stands for H at
/// discount 1.
Rational rounding_per_reward(const Rational& discount, const AuditOptions& options,
                             const Rational& duration = undiscounted_horizon) {
  Rational steps = discount < 1 ? horizon(discount) : duration;
  if (options.horizon) steps = min(steps, Rational(*options.horizon));
  return 64 * unit_roundoff_of(terms_of(options)) * steps * steps;
}

/// Whether the error that the floats may need is within the tolerance.
bool is_fair(const AuditCase& audit_case, const AuditOptions& options) {
  if (!must_be_fair(options)) return true;
  const PosedModel posed = pose(audit_case);
  const Model& model = posed.model;
  // With a duration of 1000, single precision would leave no reward above the tolerance.
  const bool needs_own_duration = options.precision == Precision::float32 &&
                                  model.discount() == 1 && !options.horizon &&
                                  !state_with_endless_policy(model);
  const Rational duration =
      needs_own_duration ? largest(longest_durations(model)) : undiscounted_horizon;
  const Rational scale = options.relative ? smallest_optimal_size(model, options) : 1;
  return scale > 0 &&
         rounding_per_reward(model.discount(), options, duration) * largest_listed_reward(posed) <=
             tolerance_of(options) * scale;
}

/// A rare outcome or a near tie can make any iterative method for the average need millions of
/// sweeps. Such a model would turn a correct solver into one that hangs.
bool gains_are_found_soon(const Model& model, const Rational& tolerance) {
  const DefaultFloatEnvironment environment;
  constexpr int most_sweeps = 2000;
  const std::vector<double> gains =
      solve(model, Question{.criterion = Criterion::average}).values.nearest_doubles();
  const RoundedModel<double> in_doubles(model);
  const double near = nearest<double>(tolerance) / 100;
  std::vector<double> h(model.state_count());
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    const std::vector<double> step = difference(optimal_operator(in_doubles, h), h);
    if (sup_distance(step, gains) <= near) return true;
    for (const State state : model.states()) h[state] += step[state] / 2;
  }
  return false;
}

bool is_of_kind(const ModelDraft& draft, const AuditOptions& options) {
  const Undiscounted kind = undiscounted_of(options);
  if (draft.discount < 1 || options.horizon || kind == Undiscounted::any) return true;
  const Model model = to_model(draft);
  if (options.criterion == Criterion::average) {
    const Rational scale = options.relative ? smallest_optimal_size(model, options) : 1;
    return (!options.unichain || has_common_recurrent_state(model)) &&
           (!must_be_fair(options) || gains_are_found_soon(model, scale * tolerance_of(options)));
  }
  if (kind == Undiscounted::finite) {
    return std::ranges::all_of(solve(model).values, &Extended::is_finite);
  }
  return !state_with_endless_policy(model) &&
         largest(longest_durations(model)) <= undiscounted_horizon;
}

void leave_one_time_in_ten(DraftAction& action, State next) {
  for (Successor& outcome : action.outcomes) outcome.probability *= fraction(9, 10);
  action.outcomes.push_back({next, fraction(1, 10)});
}

/// If no step gains and some policy ends, every optimal value is finite.
void make_values_finite(ModelDraft& draft) {
  const int loss = draft.objective == Objective::max ? -1 : 1;
  for_each_draft_action(draft,
                        [&](DraftAction& action) { action.reward = loss * abs(action.reward); });
  for (DraftState& state : draft.states) {
    if (!state.actions.empty()) leave_one_time_in_ten(state.actions.back(), end_of_episode);
  }
}

void make_of_kind(ModelDraft& draft, const AuditOptions& options) {
  if (options.undiscounted == Undiscounted::finite) return make_values_finite(draft);
  const State next = family_of(options).terminal_states ? end_of_episode : 0;
  for_each_draft_action(draft, [&](DraftAction& action) { leave_one_time_in_ten(action, next); });
}

bool has_discount_one_alone(const AuditOptions& options) {
  return options.criterion == Criterion::average || options.min_discount == 1;
}

std::vector<Rational> discounts_of(const AuditOptions& options) {
  if (has_discount_one_alone(options)) return {1};
  std::vector<Rational> discounts;
  for (const Rational& discount :
       {fraction(1, 2), fraction(9, 10), options.min_discount, fraction(95, 100), fraction(99, 100),
        fraction(999, 1000), options.max_discount}) {
    const bool in_range = options.min_discount <= discount && discount <= options.max_discount;
    if (in_range && discount < 1 && std::ranges::count(discounts, discount) == 0) {
      discounts.push_back(discount);
    }
  }
  if (options.undiscounted != Undiscounted::none) discounts.emplace_back(1);
  if (options.horizon && options.max_discount >= AuditOptions{}.max_discount) {
    discounts.emplace(discounts.begin(), 1);  // Over a horizon it is the simplest.
  }
  return discounts;
}

/// Moves all rewards to one side of 0, and within a factor of 3 of each other. Then no value is
/// small by cancellation. At discount 1 they become losses, so that finite values stay finite.
void move_rewards_from_zero(AuditCase& audit_case) {
  ModelDraft& draft = audit_case.draft;
  const Rational size = largest_listed_reward(pose(audit_case));
  const bool become_negative = draft.discount == 1
                                   ? draft.objective == Objective::max
                                   : draft.states.front().actions.front().reward < 0;
  const Rational shift = size == 0 ? 1 : round_to_digits(2 * size, 1, Rounding::up);
  for_each_draft_action(
      draft, [&](DraftAction& action) { action.reward += become_negative ? -shift : shift; });
}

/// Smaller rewards make a model fair to an absolute tolerance, and a lower discount to a relative one.
void make_fair(AuditCase& audit_case, const AuditOptions& options) {
  if (!options.relative) {
    while (!is_fair(audit_case, options)) scale_case(audit_case, fraction(1, 10));
    return;
  }
  if (is_fair(audit_case, options)) return;
  move_rewards_from_zero(audit_case);
  std::vector<Rational> discounts = discounts_of(options);
  std::ranges::sort(discounts, std::greater());
  for (const Rational& discount : discounts) {
    if (discount >= audit_case.draft.discount) continue;
    if (is_fair(audit_case, options)) return;
    audit_case.draft.discount = discount;
  }
}

}  // namespace

Rational round_to_digits(const Rational& x, unsigned digits, Rounding rounding) {
  return parse_number(to_decimal(x, digits, rounding));
}

void scale_case(AuditCase& audit_case, const Rational& factor) {
  for_each_draft_action(audit_case.draft, [&](DraftAction& action) { action.reward *= factor; });
  for (Rational& value : audit_case.values) value *= factor;
}

Rational smallest_optimal_size(const Model& model, const AuditOptions& options) {
  const Solution best = solve(model, question_of(options));
  Extended least = Extended::infinity();
  for (const State state : model.visible_states()) {
    if (!model.is_terminal(state)) least = std::min(least, magnitude(best.values[state]));
  }
  return least.is_finite() ? least.finite() : Rational(1);
}

Rational largest_fair_reward(const Rational& discount, const AuditOptions& options) {
  return tolerance_of(options) / rounding_per_reward(discount, options);
}

Rational least_relative_tolerance(const AuditOptions& options) {
  // After move_rewards_from_zero(), no listed reward is above 6 times the smallest value.
  return 6 * rounding_per_reward(allowed_discount(fraction(1, 2), options), options);
}

Rational allowed_discount(const Rational& discount, const AuditOptions& options) {
  if (has_discount_one_alone(options) || discount == 1) return 1;
  return std::clamp(discount, options.min_discount, options.max_discount);
}

Undiscounted undiscounted_of(const AuditOptions& options) {
  const bool is_implied =
      options.min_discount == 1 && options.criterion == Criterion::total && !options.horizon;
  return is_implied ? std::max(options.undiscounted, Undiscounted::proper) : options.undiscounted;
}

ModelFamily family_of(const AuditOptions& options) {
  ModelFamily family{
      .max_states = 8,
      .max_actions = 4,
      .discounts = discounts_of(options),
      .terminal_states = options.terminal_states || undiscounted_of(options) != Undiscounted::none,
      .uneven_actions = options.uneven_actions,
      .decimal_probabilities = !options.beyond_doubles};
  if (!options.minimize) family.objective = Objective::max;
  return family;
}

bool has_common_recurrent_state(const Model& model) {
  const ChoiceGraph graph(model);
  return std::ranges::any_of(model.states(), [&](State root) {
    return !has_any(
        graph.avoiding_region(graph.states_where([&](State state) { return state == root; }))
            .states);
  });
}

bool is_allowed(const AuditCase& audit_case, const AuditOptions& options) {
  return is_fair(audit_case, options) && is_of_kind(audit_case.draft, options);
}

AuditCase made_allowed(AuditCase audit_case, const AuditOptions& options) {
  ModelDraft& draft = audit_case.draft;
  draft.discount = allowed_discount(draft.discount, options);
  if (options.state_rewards) make_rewards_depend_on_states(audit_case);
  // In these two cases the kind depends on the rewards that make the model fair.
  if (options.relative || options.criterion == Criterion::average) make_fair(audit_case, options);
  if (!is_of_kind(draft, options)) make_of_kind(draft, options);
  make_fair(audit_case, options);
  return audit_case;
}

}  // namespace exactmdp
