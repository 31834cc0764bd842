#include "audit/family.hpp"

#include <algorithm>
#include <utility>

#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/dp/certifier.hpp"
#include "exactmdp/graph/termination.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp {
namespace {

/// Stands for H at discount 1. Where every policy must end, none takes more steps on average.
constexpr int undiscounted_horizon = 1000;

/// The error that doubles may need, as a multiple of the tolerance. Fair is at most 1.
Rational unfairness(const AuditCase& audit_case, const AuditOptions& options) {
  if (options.beyond_doubles || options.tolerance == 0) return 0;
  Rational largest_reward;
  for (const ListedOutcome& outcome : pose(audit_case).outcomes) {
    largest_reward = max(largest_reward, abs(outcome.reward));
  }
  const Rational& discount = audit_case.draft.discount;
  const Rational steps = discount < 1 ? horizon(discount) : Rational(undiscounted_horizon);
  return 64 * power(2, -53) * largest_reward * steps * steps / options.tolerance;
}

bool is_of_kind(const ModelDraft& draft, Undiscounted kind) {
  if (draft.discount < 1 || kind == Undiscounted::any) return true;
  const Model model = to_model(draft);
  if (kind == Undiscounted::finite) {
    return std::ranges::all_of(solve(model).values, &Extended::is_finite);
  }
  return !state_with_endless_policy(model) &&
         largest(longest_durations(model)) <= undiscounted_horizon;
}

void end_one_time_in_ten(DraftAction& action) {
  for (Successor& outcome : action.outcomes) outcome.probability *= fraction(9, 10);
  action.outcomes.push_back({end_of_episode, fraction(1, 10)});
}

/// If no step gains and some policy ends, every optimal value is finite.
void make_values_finite(ModelDraft& draft) {
  const int loss = draft.objective == Objective::max ? -1 : 1;
  for_each_draft_action(draft,
                        [&](DraftAction& action) { action.reward = loss * abs(action.reward); });
  for (DraftState& state : draft.states) {
    if (!state.actions.empty()) end_one_time_in_ten(state.actions.back());
  }
}

}  // namespace

ModelFamily family_of(const AuditOptions& options) {
  const bool undiscounted = options.undiscounted != Undiscounted::none;
  ModelFamily family{.max_states = 8,
                     .max_actions = 4,
                     .discounts = {},
                     .terminal_states = options.terminal_states || undiscounted,
                     .uneven_actions = options.uneven_actions,
                     .decimal_probabilities = !options.beyond_doubles};
  if (!options.minimize) family.objective = Objective::max;
  for (const Rational& discount :
       {fraction(1, 2), fraction(9, 10), options.min_discount, fraction(95, 100), fraction(99, 100),
        fraction(999, 1000), options.max_discount}) {
    const bool in_range = options.min_discount <= discount && discount <= options.max_discount;
    if (in_range && std::ranges::count(family.discounts, discount) == 0) {
      family.discounts.push_back(discount);
    }
  }
  if (undiscounted) family.discounts.emplace_back(1);
  return family;
}

bool is_allowed(const AuditCase& audit_case, const AuditOptions& options) {
  return unfairness(audit_case, options) <= 1 && is_of_kind(audit_case.draft, options.undiscounted);
}

AuditCase made_allowed(AuditCase audit_case, const AuditOptions& options) {
  ModelDraft& draft = audit_case.draft;
  if (draft.discount < 1) {
    draft.discount = std::clamp(draft.discount, options.min_discount, options.max_discount);
  }
  if (!is_of_kind(draft, options.undiscounted)) {
    if (options.undiscounted == Undiscounted::finite) {
      make_values_finite(draft);
    } else {
      for_each_draft_action(draft, end_one_time_in_ten);
    }
  }
  const Rational excess = unfairness(audit_case, options);
  Rational divisor = 1;
  while (divisor < excess) divisor *= 10;
  for_each_draft_action(draft, [&](DraftAction& action) { action.reward /= divisor; });
  return audit_case;
}

}  // namespace exactmdp
