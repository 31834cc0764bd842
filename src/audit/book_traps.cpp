#include "audit/book_traps.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "audit/family.hpp"
#include "audit/shapes.hpp"
#include "audit/step_inputs.hpp"
#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/generators/book_cases.hpp"

namespace exactmdp {
namespace {

struct NamedBookCase {
  std::string name;
  BookCase original;
};

/// The witness of the stopping rule loses its bound only if the rule stops at the first sweep from 0.
/// In this fork the worse way looks better for hundreds of sweeps, so the start does not matter.
BookCase slow_fork(const Rational& discount) {
  constexpr int lead = 10;
  const Rational lure = round_to_digits(2 * discount * horizon(discount), 6, Rounding::down) - lead;
  return {.draft = fork_draft(0, lure, discount), .policy = {1, 0, 0}, .harm = lead};
}

/// Beside states that pay nothing, a mean of the changes hides the one that matters.
BookCase among_idle_states(BookCase witness) {
  std::vector<DraftState>& states = witness.draft.states;
  for (auto state = static_cast<State>(states.size()); state < 10; ++state)
    states.push_back({.id = state, .actions = {sure_move(0, state)}});
  return witness;
}

void add_witnesses(const Rational& discount, std::vector<NamedBookCase>& cases) {
  const auto add = [&](const char* page, BookCase original) {
    cases.push_back({fmt::format("witness of {} at discount {}", page, to_decimal(discount, 6)),
                     std::move(original)});
  };
  add("contraction_optimal", book_cases::contraction_optimal(discount));
  add("a_posteriori_bound", book_cases::a_posteriori_bound(discount));
  add("a_posteriori_bound, among idle states,",
      among_idle_states(book_cases::a_posteriori_bound(discount)));
  add("greedy_loss_value", book_cases::greedy_loss_value(discount));
  add("greedy_loss_residual", book_cases::greedy_loss_residual(discount));
  add("epsilon_optimal_stopping", book_cases::epsilon_optimal_stopping(discount));
  add("epsilon_optimal_stopping, drawn out,", slow_fork(discount));
  add("policy_improvement", book_cases::policy_improvement(discount));
}

void add_counterexamples(const AuditOptions& options, std::vector<NamedBookCase>& cases) {
  const auto add = [&](const char* page, BookCase original) {
    cases.push_back({fmt::format("counterexample of {}", page), std::move(original)});
  };
  add("monotonicity", book_cases::monotonicity());
  add("constant_shift", book_cases::constant_shift());
  add("stopping_index", book_cases::stopping_index());
  add("error_below_threshold", book_cases::error_below_threshold(fraction(3, 4)));
  add("async_skip", book_cases::async_skip());
  add("in_place_bracket", book_cases::in_place_bracket());
  add("span_stop_in_place", book_cases::span_stop_in_place());
  add("stable_policy_optimal", book_cases::stable_policy_optimal());
  add("greedy_improves_with_k", book_cases::greedy_improves_with_k());
  add("same_policy", book_cases::same_policy());
  add("pi_any_ties", book_cases::pi_any_ties());
  add("pi_inexact_evaluation", book_cases::pi_inexact_evaluation());
  add("truncation_cold_start", book_cases::truncation_cold_start(10));
  if (undiscounted_of(options) >= Undiscounted::finite) {
    add("improvement_undiscounted", book_cases::improvement_undiscounted(true));
    add("improvement_undiscounted, with a cost", book_cases::improvement_undiscounted(false));
  }
  if (options.criterion == Criterion::average)
    add("relative_iteration_periodic", book_cases::relative_iteration_periodic());
}

/// Gives all states as many actions as any has. Unless episodes may end, a loop that pays nothing
/// takes the place of the end.
void fit_to_family(ModelDraft& draft, const ModelFamily& family) {
  const auto loop = static_cast<State>(draft.states.size());
  bool needs_loop = false;
  std::size_t most_actions = 0;
  for (DraftState& state : draft.states) {
    most_actions = std::max(most_actions, state.actions.size());
    for (DraftAction& action : state.actions) {
      State& next = action.outcomes.front().next;  // The book's moves are all sure.
      if (next != end_of_episode || family.terminal_states) continue;
      next = loop;
      needs_loop = true;
    }
  }
  if (needs_loop) draft.states.push_back({.id = loop, .actions = {sure_move(0, loop)}});
  for (DraftState& state : draft.states)
    state.actions.resize(most_actions, DraftAction(state.actions.back()));
}

AuditCase trap_of(const NamedBookCase& named, const AuditOptions& options) {
  const auto& [draft, values, policy, harm] = named.original;
  AuditCase trap{.name = named.name, .draft = draft, .values = values, .policy = policy};
  // A witness has a tie, which the book breaks the wrong way. A solver breaks it as it likes, so the
  // wrong action gets a little more, which takes at most a hundredth from the harm.
  for (std::size_t state = 0; state < policy.size(); ++state) {
    std::vector<DraftAction>& actions = trap.draft.states[state].actions;
    if (actions.size() > 1) actions[policy[state]].reward += harm * (1 - draft.discount) / 100;
  }
  if (harm > 0)
    scale_case(trap,
               round_to_digits(fraction(105, 100) * least_error(options) / harm, 3, Rounding::up));
  for_each_draft_action(
      trap.draft, [](DraftAction& action) { action.reward = round_to_digits(action.reward, 12); });
  fit_to_family(trap.draft, family_of(options));
  return with_own_inputs(made_allowed(std::move(trap), options), options);
}

}  // namespace

std::vector<AuditCase> book_traps(const AuditOptions& options) {
  // The stopping rule has a factor γ to spare, so a whole solver gets the witnesses near discount 1.
  std::vector<Rational> discounts;
  for (const int percent : {99, 90, 50, 10}) {
    const Rational discount = allowed_discount(fraction(percent, 100), options);
    if (discount == 0 || discount == 1 || std::ranges::count(discounts, discount) > 0) continue;
    if (options.step || discounts.empty()) discounts.push_back(discount);
  }
  std::vector<NamedBookCase> cases;
  for (const Rational& discount : discounts) add_witnesses(discount, cases);
  add_counterexamples(options, cases);

  std::vector<AuditCase> traps;
  traps.reserve(cases.size());
  for (const NamedBookCase& named : cases) traps.push_back(trap_of(named, options));
  return traps;
}

}  // namespace exactmdp
