#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "audit/family.hpp"
#include "audit/shapes.hpp"
#include "audit/step_inputs.hpp"
#include "exactmdp/audit/cases.hpp"
#include "exactmdp/generators/models.hpp"
#include "exactmdp/generators/search.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp {
namespace {

/// At such a discount value iteration takes tens of thousands of sweeps. Its models are kept small,
/// so that a solver in an interpreted language is not mistaken for one that hangs.
bool is_slow(const Rational& discount) {
  return fraction(99, 100) < discount && discount < 1;
}

/// Turns a draft of the general generator, which plants ties of its own, into a special one.
struct Twist {
  const char* name;
  void (*apply)(ModelDraft& draft, rc::Random& random);
};

void leave_as_drawn(ModelDraft& /*draft*/, rc::Random& /*random*/) {}

void make_rewards_constant(ModelDraft& draft, rc::Random& random) {
  const Rational reward = random.next() % 2 == 0 ? 1 : -7;
  for_each_draft_action(draft, [&](DraftAction& action) { action.reward = reward; });
}

void make_rewards_negative(ModelDraft& draft, rc::Random& /*random*/) {
  for_each_draft_action(draft,
                        [](DraftAction& action) { action.reward = -1 - abs(action.reward); });
}

/// Splits each action's first outcome in two, which then do not stand side by side.
void repeat_outcomes(ModelDraft& draft, rc::Random& random) {
  for_each_draft_action(draft, [&](DraftAction& action) {
    Successor part = action.outcomes.front();
    part.probability *= fraction(1 + random.next() % 9, 10);
    action.outcomes.front().probability -= part.probability;
    action.outcomes.push_back(std::move(part));
  });
}

/// Gives each state's actions the row of an optimal one, and rewards that differ by a hair.
void tie_every_action(ModelDraft& draft, rc::Random& random) {
  const Model model = to_model(draft);
  const Policy optimal = solve(model).policy;
  const Rational hair = power(10, -3 - static_cast<int>(random.next() % 7));
  for (const State state : model.visible_states()) {
    std::vector<DraftAction>& actions = draft.states[state].actions;
    if (actions.empty()) continue;
    const DraftAction best = actions[optimal[state] - model.choices(state).front()];
    for (DraftAction& action : actions) {
      action.outcomes = best.outcomes;
      action.reward = best.reward + hair * (random.next() % 3);
    }
  }
}

void replace_by_corridor(ModelDraft& draft, rc::Random& random) {
  const auto length = static_cast<State>(5 + random.next() % 20);
  const bool forwards = random.next() % 2 == 0;
  const Rational lure = fraction(random.next() % 10, 10);
  const Rational prize = 1 + random.next() % 9;
  draft = corridor(length, forwards, lure, prize,
                   is_slow(draft.discount) ? fraction(99, 100) : draft.discount);
}

void replace_by_plain(ModelDraft& draft, rc::Random& random) {
  const auto states = static_cast<State>(2 + random.next() % (is_slow(draft.discount) ? 3 : 7));
  draft.states = plain_states(states, 2 + random.next() % 3, random);
}

void replace_by_large(ModelDraft& draft, rc::Random& random) {
  const auto states = static_cast<State>(33 + random.next() % 8);
  draft.states = plain_states(states, 12 + random.next() % 25, random);
  if (draft.discount < 1) draft.discount = fraction(9, 10);
}

constexpr std::array twists{
    Twist{"mixed", leave_as_drawn},   Twist{"near ties", tie_every_action},
    Twist{"mixed", leave_as_drawn},   Twist{"negative values", make_rewards_negative},
    Twist{"mixed", leave_as_drawn},   Twist{"repeated outcomes", repeat_outcomes},
    Twist{"mixed", leave_as_drawn},   Twist{"constant rewards", make_rewards_constant},
    Twist{"mixed", leave_as_drawn},   Twist{"corridor", replace_by_corridor},
    Twist{"plain", replace_by_plain}, Twist{"plain", replace_by_plain}};

/// One model in 40 is large, unless the options would make it take long.
Twist twist_of(const AuditOptions& options, std::uint32_t index) {
  const bool is_quick = !is_slow(options.min_discount) && options.horizon.value_or(0) <= 20;
  return is_quick && index % 40 == 39 ? Twist{"large", replace_by_large}
                                      : twists[index % twists.size()];
}

}  // namespace

AuditCase random_case(const AuditOptions& options, std::uint32_t index) {
  rc::Random random(rc::Random::Key{options.seed, index, 0, 0});
  const rc::Random for_draft = random.split();
  ModelFamily family = family_of(options);
  family.largest_exponent = 1 + static_cast<int>(random.next() % (options.beyond_doubles ? 20 : 6));
  const bool at_discount_one =
      std::ranges::count(family.discounts, 1) > 0 && random.next() % 3 == 0;
  const Rational discount =
      at_discount_one ? Rational(1) : family.discounts[random.next() % family.discounts.size()];
  family.discounts = {discount};
  if (is_slow(discount)) family.max_states = 4;

  const Twist twist = twist_of(options, index);
  AuditCase drawn{.name = fmt::format("random model {}, {}", index + 1, twist.name),
                  .draft = model_drafts(family)(for_draft, rc::kNominalSize).value(),
                  .rewards_by_outcome = random.next() % 3 == 0};
  twist.apply(drawn.draft, random);
  return with_drawn_inputs(made_allowed(std::move(drawn), options), options, random);
}

}  // namespace exactmdp
