#include "audit/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "audit/family.hpp"
#include "audit/shapes.hpp"
#include "exactmdp/dp/bellman.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/model/rounded_model.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp {
namespace {

Lead lead_of(AuditCase audit_case, const std::vector<double>& values) {
  const Model model = to_model(audit_case.draft);
  Lead lead{std::move(audit_case), std::vector<double>(model.visible_state_count())};
  const bool are_usable = values.size() == model.visible_state_count() &&
                          std::ranges::all_of(values, [](double x) { return std::abs(x) < 1e100; });
  if (!are_usable) return lead;
  const Solution best = solve(model);
  const std::vector<double> right = best.values.nearest_doubles();
  std::vector<double> errors(model.state_count());
  for (const State state : model.visible_states()) errors[state] = values[state] - right[state];
  const RoundedModel<double> in_doubles(model);
  const double discount = in_doubles.discount();
  for (const State state : model.visible_states()) {
    lead.tilts[state] =
        discount * (errors[state] - expected_value(in_doubles, best.policy[state], errors));
  }
  lead.promise = sup_norm(lead.tilts) / (1 - discount);
  return lead;
}

/// The first state of a draft is never terminal.
State some_acting_state(const ModelDraft& draft, rc::Random& random) {
  const auto state = static_cast<State>(random.next() % draft.states.size());
  return draft.states[state].actions.empty() ? 0 : state;
}

/// The draft with one action's reward or outcomes drawn anew.
ModelDraft varied(ModelDraft draft, rc::Random& random) {
  std::vector<DraftAction>& actions = draft.states[some_acting_state(draft, random)].actions;
  DraftAction& action = actions[random.next() % actions.size()];
  const DraftAction drawn = plain_action(static_cast<State>(draft.states.size()), random);
  if (random.next() % 2 == 0) {
    action.reward = drawn.reward;
  } else {
    action.outcomes = drawn.outcomes;
  }
  return draft;
}

/// Adds a rival to the best action of the state with the largest tilt. The rival stays there, and
/// would tie if it paid (1 - γ)V. Its reward leans against the tilt, by less.
/// Half of the rivals are placed by chance, since a new action can change the solver's errors.
ModelDraft with_rival(const Lead& lead, const Rational& tolerance, rc::Random& random) {
  ModelDraft draft = lead.audit_case.draft;
  const Model model = to_model(draft);
  const auto size_of_tilt = [&](State state) { return std::abs(lead.tilts[state]); };
  const bool is_aimed = lead.promise > 0 && random.next() % 2 == 0;
  const State state = is_aimed ? std::ranges::max(model.visible_states(), {}, size_of_tilt)
                               : some_acting_state(draft, random);
  const double tilt = is_aimed ? lead.tilts[state] : 0;

  // Even if it is lost at every step, a narrower gap than this is no failure.
  const Rational least_gap = tolerance * (1 - model.discount());
  const int multiple = random.next() % 4 == 0 ? 20 : 2;
  const int divisor = 2 << (random.next() % 4);
  const Rational gap = max(least_gap * multiple, exact_value(std::abs(tilt)) / divisor);
  const bool looks_higher = is_aimed ? tilt > 0 : random.next() % 2 == 0;
  const Rational tie = (1 - model.discount()) * solve(model).values[state].finite();
  const Rational reward =
      round_to_unit(looks_higher ? tie - gap : tie + gap, power(10, decimal_exponent(gap / 4)));

  for (DraftState& other : draft.states) {  // They keep their equal numbers of actions.
    if (!other.actions.empty()) other.actions.push_back(other.actions.front());
  }
  draft.states[state].actions.back() = sure_move(reward, state);
  return draft;
}

}  // namespace

SteeredSearch::SteeredSearch(const AuditOptions& options) : options_(options) {
  // Errors cost the most at high discounts, but past 0.99 value iteration is slow.
  const Rational discount = max(options.min_discount, min(options.max_discount, fraction(99, 100)));
  const bool is_total = options.criterion == Criterion::total && !options.horizon;
  if (is_total && 0 < discount && discount < 1) discount_ = discount;
}

void SteeredSearch::consider(const AuditCase& audit_case, const std::vector<double>& values) {
  constexpr std::size_t most_leads = 10;
  const ModelDraft& draft = audit_case.draft;
  if (rounds() == 0 || draft.states.size() > 5 || draft.discount == 0 ||
      draft.discount > *discount_)
    return;
  Lead lead = lead_of(audit_case, values);
  if (lead.promise == 0) return;
  const auto place = std::ranges::upper_bound(leads_, lead.promise, std::greater(), &Lead::promise);
  leads_.insert(place, std::move(lead));
  if (leads_.size() > most_leads) leads_.pop_back();
}

void SteeredSearch::run(std::uint32_t round, const Probe& probe) const {
  constexpr int steps = 5;
  rc::Random random(rc::Random::Key{options_.seed, round, 1, 0});
  const auto try_draft = [&](ModelDraft draft, const char* purpose) {
    AuditCase next = made_allowed(
        {fmt::format("search {}, {}", round + 1, purpose), std::move(draft)}, options_);
    const std::vector<double> values = probe(next);
    return lead_of(std::move(next), values);
  };
  const auto fresh_draft = [&] {
    const auto states = static_cast<State>(2 + random.next() % 3);
    return ModelDraft{plain_states(states, 1 + random.next() % 2, random), *discount_};
  };

  const bool is_fresh = round % 2 == 1 || round / 2 >= leads_.size();
  Lead lead = is_fresh ? try_draft(fresh_draft(), "fresh start") : leads_[round / 2];
  for (int step = is_fresh ? 1 : 0; step < steps; ++step) {
    Lead other = try_draft(varied(lead.audit_case.draft, random), "towards larger errors");
    if (other.promise > lead.promise) lead = std::move(other);
  }
  for (int step = 0; step < steps; ++step) {
    try_draft(with_rival(lead, least_error(options_), random), "narrow gap");
  }
}

}  // namespace exactmdp
