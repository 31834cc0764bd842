#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "audit/book_traps.hpp"
#include "audit/family.hpp"
#include "audit/shapes.hpp"
#include "audit/step_inputs.hpp"
#include "exactmdp/audit/cases.hpp"

namespace exactmdp {
namespace {

using Traps = std::vector<AuditCase>;

Rational tenths(int count) {
  return fraction(count, 10);
}

Traps basic_traps() {
  const Rational usual = tenths(9);
  return {
      {"one state", draft_from("1>0", tenths(5))},
      {"negative values", draft_from("-2>0, -1>0", usual)},
      {"no rewards", draft_from("0>0, 0>1; 0>1, 0>0", usual)},
      {"smallest discount", draft_from("1>0, 0>1; 5>1, 9>1", 0)},
      {"delayed reward", draft_from("1>0, 0>1; 2>1, 0>0", usual)},
      {"constant rewards", draft_from("1>0:0.3 + 1:0.7; 1>0", usual)},
      {"alternating rewards", draft_from("1>1; -1>0", usual)},
      {"repeated outcomes", draft_from("1>0:0.5 + 0:0.5", usual)},
      {"rewards that depend on the outcome", draft_from("10>0:0.2 + 1:0.8; 0>1", usual), true},
      {"rare outcome", draft_from("0>1:0.000001 + 0:0.999999; -1000>1", usual)},
      {"tie between different actions", draft_from("9>1, 0>2; 0>1, 0>1; 1>2, 1>2", usual)},
  };
}

Traps precision_traps(const AuditOptions& options) {
  const Rational& high = options.max_discount;
  const Rational usual = fraction(99, 100);
  // A power of 10, so small that only its sum over time exceeds the tolerance.
  Rational hair = 1;
  while (hair > least_error(options) / 2) hair /= 10;
  return {
      {"largest discount", draft_from("1>0", high)},
      {"slow and fast states together", draft_from("0>0; -1>1; 1>0", high)},
      {"near tie", draft_of(usual, {{sure_move(1, 0), sure_move(1 + hair, 0), sure_move(1, 0)}})},
      {"tiny rewards", draft_of(usual, {{sure_move(0, 0), sure_move(hair, 0)}})},
      {"large values", draft_from("100000>1; 1>0", tenths(9))},
      {"late payoff that barely wins",
       draft_of(usual, {{sure_move(99 - 100 * hair, 1), sure_move(0, 2)},
                        {sure_move(0, 1), sure_move(0, 1)},
                        {sure_move(1, 2), sure_move(1, 2)}})},
      {"long corridor", corridor(40, true, fraction(1, 100), 1, usual)},
      {"long corridor, backwards", corridor(40, false, fraction(1, 100), 1, usual)},
  };
}

/// A test of equality within a threshold is not transitive. The thresholds of solvers are mostly
/// powers of 10, or a share of the tolerance.
Traps tie_traps(const AuditOptions& options) {
  const Rational discount = allowed_discount(tenths(9), options);
  const Rational slack = least_error(options) * (discount < 1 ? 1 - discount : tenths(1));
  Traps traps;
  for (const int exponent : {-4, -7, -10}) {
    std::vector<std::vector<DraftAction>> states;
    for (State state = 0; state < 3; ++state) {
      const Rational threshold = power(10, exponent - static_cast<int>(state));
      states.push_back({sure_move(1, state), sure_move(1 + tenths(9) * threshold, state),
                        sure_move(1 + tenths(15) * threshold, state)});
    }
    traps.push_back(
        {fmt::format("chains of near ties, from 1e{} down", exponent), draft_of(discount, states)});
  }

  std::vector<DraftAction> chain(12);
  for (int link = 0; DraftAction & action : chain) action = sure_move(link++ * slack / 4, 0);
  traps.push_back({"long chain of near ties", draft_of(discount, {chain})});
  std::ranges::reverse(chain);
  traps.push_back({"long chain of near ties, falling", draft_of(discount, {chain})});

  // A threshold that grows with the values is widest where they are as large as is fair.
  const Rational high =
      tolerance_of(options) == 0
          ? 100
          : min(Rational(100),
                round_to_digits(largest_fair_reward(discount, options), 3, Rounding::down));
  traps.push_back(
      {"near tie between large values",
       draft_of(discount, {{sure_move(high - tenths(25) * slack, 0), sure_move(high, 0)}})});
  return traps;
}

Traps widened_traps(const AuditOptions& options) {
  const Rational usual = tenths(9);
  Traps traps;
  const auto add_if = [&](bool wanted, const char* name, ModelDraft draft) {
    if (wanted) traps.push_back({name, std::move(draft)});
  };
  const bool ends = family_of(options).terminal_states;
  add_if(ends, "terminal state", draft_from("-1>0, -3>1; terminal", usual));
  add_if(ends, "ended episode", draft_from("1>end:0.5 + 0:0.5", usual));
  add_if(options.uneven_actions, "missing action", draft_from("-1>0; -1>0, -2>1", usual));
  add_if(options.minimize, "costs", draft_from("2>0, 1>0", usual, Objective::min));
  add_if(options.beyond_doubles, "tie that doubles cannot break",
         draft_from("1e20>0, 100000000000000000001>0", usual));
  add_if(options.criterion == Criterion::average, "cycle of three states",
         draft_from("3>1; 0>2; 0>0", 1));

  const Undiscounted kind = undiscounted_of(options);
  add_if(kind >= Undiscounted::proper, "slow end", draft_from("1>1:0.001 + 0:0.999; terminal", 1));
  add_if(kind >= Undiscounted::finite, "free loop", draft_from("0>0, 1>1, 0>0; terminal", 1));
  add_if(kind >= Undiscounted::finite, "first policy never ends",
         draft_from("-1>0, -5>1; terminal", 1));
  add_if(kind >= Undiscounted::any, "infinite values", draft_from("1>0; -1>1", 1));
  return traps;
}

}  // namespace

std::vector<AuditCase> trap_cases(const AuditOptions& options) {
  Traps traps;
  rc::Random random(rc::Random::Key{0, 0, 2, 0});
  for (const Traps& group :
       {basic_traps(), precision_traps(options), tie_traps(options), widened_traps(options)}) {
    for (const AuditCase& trap : group) {
      AuditCase allowed = made_allowed(trap, options);
      traps.push_back(with_plain_inputs(allowed, options));
      if (!options.step) continue;
      allowed.name += ", with other inputs";
      traps.push_back(with_drawn_inputs(std::move(allowed), options, random));
    }
  }
  std::ranges::move(book_traps(options), std::back_inserter(traps));
  return traps;
}

}  // namespace exactmdp
