#include "tests/support/claims.hpp"

#include <algorithm>
#include <utility>

#include "exactmdp/dp/greedy.hpp"
#include "exactmdp/generators/models.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/laurent.hpp"

namespace exactmdp::test {
namespace {

ModelDraft with_signs_as_rewards(ModelDraft draft, bool free_loops) {
  for (State state = 0; state < draft.states.size(); ++state) {
    for (DraftAction& action : draft.states[state].actions) {
      const bool stays = std::ranges::all_of(
          action.outcomes, [&](const Successor& outcome) { return outcome.next == state; });
      action.reward = stays && free_loops ? 0 : action.reward.sign();
    }
  }
  return draft;
}

Solution discounted_claim(const Model& model, const Policy& policy,
                          const std::vector<Rational>& values) {
  Solution claim{.values = packed(values), .policy = policy};
  for (const State state : model.states()) {
    claim.greedy.push_back(greedy_choices(model, state, values));
  }
  return claim;
}

}  // namespace

rc::Gen<ModelDraft> undiscounted_drafts(ModelFamily family) {
  family.discounts = {1};
  return rc::gen::apply(
      [](ModelDraft draft, bool signs_only, bool free_loops) {
        return signs_only ? with_signs_as_rewards(std::move(draft), free_loops) : draft;
      },
      model_drafts(family), rc::gen::arbitrary<bool>(), rc::gen::arbitrary<bool>());
}

Solution claim_for(const Model& model, const Policy& policy) {
  if (model.discount() == 1) return claim_for(model, policy, true_terms(model, policy));
  return discounted_claim(model, policy, true_value(model, policy));
}

Solution claim_for(const Model& model, const Policy& policy, const LaurentTerms& terms) {
  Solution claim{.values = limit_of(terms), .policy = policy, .certificate = terms};
  const int sign = model.objective() == Objective::max ? 1 : -1;
  const auto rank = [&](Choice choice) {
    return std::pair(sign * expected_value(model, choice, terms.gain),
                     sign * q_value(model, choice, terms.bias));
  };
  for (const State state : model.states()) {
    std::vector<Choice>& greedy = claim.greedy.emplace_back();
    if (!claim.values[state].is_finite()) continue;
    auto best = rank(model.choices(state).front());
    for (const Choice choice : model.choices(state)) best = std::max(best, rank(choice));
    for (const Choice choice : model.choices(state)) {
      if (rank(choice) == best) greedy.push_back(choice);
    }
  }
  return claim;
}

Truth::Truth(Model model)
    : model_(std::move(model)),
      optimum_(model_.discount() == 1 ? claim_for(model_, {}, true_optimal_terms(model_))
                                      : discounted_claim(model_, {}, true_optimum(model_))) {}

bool Truth::confirms(const Solution& solution) const {
  if (solution.values != optimum_.values || solution.greedy != optimum_.greedy) return false;
  const LaurentTerms* terms = solution.laurent_terms();
  const LaurentTerms* best = optimum_.laurent_terms();
  if (terms != nullptr && best != nullptr &&
      (terms->gain != best->gain || terms->bias != best->bias)) {
    return false;
  }
  const auto is_own = [&](State state) {
    const Choice choice = solution.policy[state];
    return choice < model_.choice_count() && model_.state_of(choice) == state;
  };
  return solution.policy.size() == model_.state_count() &&
         std::ranges::all_of(model_.states(), is_own) &&
         claim_for(model_, solution.policy).values == optimum_.values;
}

}  // namespace exactmdp::test
