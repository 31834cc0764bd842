#include "audit/family.hpp"

#include <algorithm>
#include <utility>

#include "exactmdp/dp/bellman.hpp"
#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/dp/certifier.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/graph/termination.hpp"
#include "exactmdp/model/rounded_model.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp {
namespace {

/// Stands for H at discount 1. Where every policy must end, none takes more steps on average.
constexpr int undiscounted_horizon = 1000;

bool must_be_fair(const AuditOptions& options) {
  return !options.beyond_doubles && tolerance_of(options) > 0;
}

/// The error that doubles may need, as a multiple of the tolerance. Fair is at most 1.
Rational unfairness(const AuditCase& audit_case, const AuditOptions& options) {
  if (!must_be_fair(options)) return 0;
  Rational largest_reward;
  for (const ListedOutcome& outcome : pose(audit_case).outcomes) {
    largest_reward = max(largest_reward, abs(outcome.reward));
  }
  const Rational& discount = audit_case.draft.discount;
  Rational steps = discount < 1 ? horizon(discount) : Rational(undiscounted_horizon);
  if (options.horizon) steps = min(steps, Rational(*options.horizon));
  return 64 * power(2, -53) * largest_reward * steps * steps / tolerance_of(options);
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
    return (!options.unichain || has_common_recurrent_state(model)) &&
           (!must_be_fair(options) || gains_are_found_soon(model, tolerance_of(options)));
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

void make_fair(AuditCase& audit_case, const AuditOptions& options) {
  const Rational excess = unfairness(audit_case, options);
  Rational divisor = 1;
  while (divisor < excess) divisor *= 10;
  for_each_draft_action(audit_case.draft, [&](DraftAction& action) { action.reward /= divisor; });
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

}  // namespace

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
  return unfairness(audit_case, options) <= 1 && is_of_kind(audit_case.draft, options);
}

AuditCase made_allowed(AuditCase audit_case, const AuditOptions& options) {
  ModelDraft& draft = audit_case.draft;
  if (has_discount_one_alone(options)) {
    draft.discount = 1;
  } else if (draft.discount < 1) {
    draft.discount = std::clamp(draft.discount, options.min_discount, options.max_discount);
  }
  make_fair(audit_case, options);
  if (is_of_kind(draft, options)) return audit_case;
  if (options.undiscounted == Undiscounted::finite) {
    make_values_finite(draft);
  } else {
    const State next = family_of(options).terminal_states ? end_of_episode : 0;
    for_each_draft_action(draft, [&](DraftAction& action) { leave_one_time_in_ten(action, next); });
  }
  make_fair(audit_case, options);  // The outcomes' own rewards depend on their probabilities.
  return audit_case;
}

}  // namespace exactmdp
