#include "exactmdp/certificate/verify.hpp"

#include <gmock/gmock.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/generators/models.hpp"
#include "exactmdp/generators/shrink.hpp"
#include "exactmdp/model/rebuild.hpp"
#include "exactmdp/number/detail/fraction_sum.hpp"
#include "tests/certificate/both_ways.hpp"
#include "tests/support/claims.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string verdict_on(const Model& model, const Solution& solution) {
  const Verification verification = verify_both_ways(model, solution);
  return verification.accepted() ? "accepted" : describe(model, *verification.rejection);
}

TEST(FractionSum, AgreesWithReducedFractionsHoweverOftenItIsReused) {
  check_property([] {
    FractionSum sum;
    for (int use = 0; use < 4; ++use) {
      sum.clear();
      Rational expected;
      for (int term = 0; term < 4; ++term) {
        const Rational weight = *hostile_numbers(30);
        const Rational x = *hostile_numbers(30) / power(7, *rc::gen::element(0, 1, 90, 91));
        sum.add(weight, x);
        expected += weight * x;
        if (term == use) {
          sum.multiply(weight);
          sum.subtract(x);
          expected = expected * weight - x;
        }
        RC_ASSERT(sum.value() == expected);
        RC_ASSERT(sum.sign() == expected.sign());
      }
    }
  });
}

TEST(Verify, NamesTheStateAndTheCauseBelowDiscountOne) {
  const Model model = model_from("1>1, 0>0, 1>1; 1>1", fraction(1, 2));
  const Solution right = claim_for(model, first_choices(model));
  const auto verdict_after = [&](const auto& change) {
    Solution solution = right;
    change(solution);
    return verdict_on(model, solution);
  };
  EXPECT_EQ(verdict_on(model, right), "accepted");
  EXPECT_THAT(verdict_after([](Solution& s) { s.values[0] = 2 - power(10, -40); }),
              HasSubstr("does better than the stated value"));
  EXPECT_THAT(verdict_after([](Solution& s) { s.values[0] = 2 + power(10, -40); }),
              HasSubstr("does not attain the stated value"));
  EXPECT_THAT(verdict_after([](Solution& s) { s.values[1] = Extended::infinity(); }),
              StartsWith("at state " + quote("1") + ", the value is infinite"));
  EXPECT_THAT(verdict_after([](Solution& s) { s.values.edit().pop_back(); }),
              HasSubstr("one entry for each state"));
  EXPECT_THAT(verdict_after([](Solution& s) { s.policy[0] = 3; }), HasSubstr("none of this state"));
  EXPECT_THAT(verdict_after([](Solution& s) { s.greedy[0] = {0}; }), HasSubstr("is not listed"));
  EXPECT_THAT(verdict_after([](Solution& s) { s.greedy[0] = {0, 1, 2}; }),
              HasSubstr("is listed as greedy, but is not"));
  EXPECT_THAT(verdict_after([](Solution& s) { s.greedy[0] = {0, 2, 2}; }), HasSubstr("once each"));
  EXPECT_THAT(verdict_after([](Solution& s) {
                const std::vector<Rational> zeros(s.values.size());
                s.certificate = LaurentTerms{zeros, zeros, zeros};
              }),
              HasSubstr("is for discount 1"));
}

TEST(Verify, RejectsAGreedyPolicyThatLoops) {
  const Model model = model_from("0>0, 1>1; terminal", 1);
  Solution solution = claim_for(model, policy_from(model, {1}));
  ASSERT_EQ(verdict_on(model, solution), "accepted");
  ASSERT_EQ(solution.greedy[0], (std::vector<Choice>{0, 1}));
  solution.policy[0] = 0;
  EXPECT_THAT(verdict_on(model, solution), HasSubstr("does not attain the stated next term"));
}

TEST(Verify, RejectsAFixedPointThatIsNotTheValueAtDiscountOne) {
  // Every V(0) from -1 upwards solves the Bellman equation, and the value is 0.
  const Model model = model_from("0>0, -1>1; terminal", 1);
  for (const auto& [action, value] : {std::pair(0U, 5), std::pair(0U, -1), std::pair(1U, -1)}) {
    const LaurentTerms terms{{0, 0}, {value, 0}, {-value, 0}};
    const Solution claim = claim_for(model, policy_from(model, {action}), terms);
    EXPECT_THAT(verdict_on(model, claim), HasSubstr("next term"));
  }
}

TEST(Verify, NeedsAWholeCertificateAtDiscountOne) {
  const Model model = model_from("1>0", 1);
  Solution solution = claim_for(model, first_choices(model));
  ASSERT_EQ(verdict_on(model, solution), "accepted");
  solution.values[0] = Extended::infinity(-1);
  EXPECT_THAT(verdict_on(model, solution), HasSubstr("the infinity of its sign"));
  std::get<LaurentTerms>(solution.certificate).next_term.clear();
  EXPECT_THAT(verdict_on(model, solution), HasSubstr("certificate does not have one entry"));
  solution.certificate = {};
  EXPECT_THAT(verdict_on(model, solution), HasSubstr("needs gain, bias and the next term"));
}

rc::Gen<ModelDraft> drafts_at_any_discount() {
  return rc::gen::oneOf(undiscounted_drafts(), model_drafts());
}

/// The first claim that the checker accepts. There must be one, so this tests its completeness.
Solution accepted_claim(const Model& model) {
  for (const Policy& policy : all_policies(model)) {
    Solution claim = claim_for(model, policy);
    if (verify_both_ways(model, claim).accepted()) return claim;
  }
  RC_FAIL("no policy's claim is accepted");
}

/// Changes to one state's entries. At discount 1, some keep the rest in step, as a forger would.
std::vector<Solution> forgeries(const Model& model, const Solution& right, State state,
                                const Rational& amount) {
  std::vector<Solution> result;
  const auto copy = [&]() -> Solution& { return result.emplace_back(right); };
  copy().values[state] = right.values[state] - Extended(amount);
  copy().values[state] = Extended::infinity(amount.sign());
  copy().values[state] = amount;
  copy().values.edit().pop_back();
  copy().policy.pop_back();
  copy().greedy.pop_back();
  for (Choice choice = 0; choice <= model.choice_count(); ++choice) {
    copy().policy[state] = choice;
    std::vector<Choice>& greedy = copy().greedy[state];
    if (std::erase(greedy, choice) == 0)
      greedy.insert(std::ranges::lower_bound(greedy, choice), choice);
  }
  if (right.laurent_terms() == nullptr) return result;
  for (const auto term : {&LaurentTerms::gain, &LaurentTerms::bias, &LaurentTerms::next_term}) {
    LaurentTerms terms = *right.laurent_terms();
    (terms.*term)[state] += amount;
    result.push_back(claim_for(model, right.policy, terms));
    for (const State other : model.states()) (terms.*term)[other] += other == state ? 0 : amount;
    result.push_back(claim_for(model, right.policy, terms));
  }
  return result;
}

TEST(Verify, AcceptsNoFalseClaimForAnyPolicy) {
  check_property([] {
    const Model model = to_model(*drafts_at_any_discount());
    const Truth truth(model);
    const Solution right = accepted_claim(model);
    for (const Policy& policy : all_policies(model)) {
      Solution borrowed = right;
      borrowed.policy = policy;
      for (const Solution& claim : {claim_for(model, policy), borrowed}) {
        if (verify_both_ways(model, claim).accepted()) RC_ASSERT(truth.confirms(claim));
      }
    }
  });
}

TEST(Verify, RejectsEveryChangeThatMakesASolutionFalse) {
  check_property([] {
    const Model model = to_model(*drafts_at_any_discount());
    const Rational amount = *rc::gen::element(1, -1) * power(10, *rc::gen::element(0, -40));
    const Truth truth(model);
    const Solution right = accepted_claim(model);
    for (const State state : model.states()) {
      for (const Solution& forgery : forgeries(model, right, state, amount)) {
        if (verify_both_ways(model, forgery).accepted()) RC_ASSERT(truth.confirms(forgery));
      }
    }
  });
}

TEST(Verify, RejectsASolutionWithEveryModelForWhichItIsFalse) {
  check_property([] {
    const ModelDraft draft = *drafts_at_any_discount();
    const Model model = to_model(draft);
    const Solution right = accepted_claim(model);

    std::vector<Model> others = {model.with_objective(Objective::max),
                                 model.with_objective(Objective::min), model.with_discount(1),
                                 model.with_discount(model.discount() * (1 - power(10, -40)))};
    const Rational nudge = *rc::gen::element(1, -1) * power(10, -40);
    const Choice nudged = *rc::gen::inRange<Choice>(0, model.choice_count());
    others.push_back(with_rewards(model, [&](Choice choice) {
      return model.reward(choice) + (choice == nudged ? nudge : 0);
    }));
    const std::vector<ModelDraft> simpler = simpler_drafts(draft, {.discounts = {draft.discount}});
    for (int count = 0; count < 3 && !simpler.empty(); ++count) {
      others.push_back(to_model(*rc::gen::elementOf(simpler)));
    }
    for (const Model& other : others) {
      if (other != model && verify_both_ways(other, right).accepted()) {
        RC_ASSERT(Truth(other).confirms(right));
      }
    }
  });
}

}  // namespace
}  // namespace exactmdp::test
