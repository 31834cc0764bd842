#include <gmock/gmock.h>

#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/generators/models.hpp"
#include "exactmdp/model/rebuild.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/laurent.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

/// A model whose rewards are mostly 0, so that free loops are common, and a target in it.
struct DrawnQuestion {
  Model model;
  Target target;
};

DrawnQuestion draw_question() {
  const Model drawn = to_model(*model_drafts({.max_states = 5, .max_actions = 2}));
  DrawnQuestion question{
      with_rewards(drawn, [](Choice) { return Rational(*rc::gen::element(0, 0, 0, 1, 2)); }),
      {std::vector<bool>(drawn.state_count()),
       *rc::gen::element(Measure::reward, Measure::probability)}};
  for (const State state : drawn.visible_states()) {
    question.target.states[state] = *rc::gen::element(false, false, true);
  }
  if (*rc::gen::arbitrary<bool>()) return question;
  for ([[maybe_unused]] const State state : drawn.states()) {
    question.target.avoid.push_back(*rc::gen::element(false, false, false, true));
  }
  return question;
}

/// A policy's value by the definition, from two total rewards in which the target ends the episode.
std::vector<Extended> defined_value(const DrawnQuestion& question, const Policy& policy) {
  const Model& model = question.model;
  const std::vector<bool>& target = question.target.states;
  const auto total = [&](Measure measure) {
    RowBuilder rows(model.state_count());
    for (const State state : model.states()) {
      rows.add_state();
      Action step = action_of(model, policy[state]);
      if (measure == Measure::probability) step.reward = 0;
      if (!question.target.avoid.empty() && question.target.avoid[state])
        step = {"", 0, {{state, 1}}};
      if (target[state])
        step = {"", measure == Measure::probability ? 1 : 0, {{end_of_episode, 1}}};
      rows.add_choice("", step.reward, step.successors);
    }
    const Model chain = std::move(rows).build(1);
    std::vector<Extended> values = limit_of(true_terms(chain, first_choices(chain)));
    values.resize(model.state_count());
    return values;
  };
  const std::vector<Extended> probability = total(Measure::probability);
  std::vector<Extended> values = total(question.target.measure);
  for (const State state : model.states()) {
    if (question.target.measure == Measure::reward && probability[state] != Extended(1)) {
      values[state] = Extended::infinity();
    }
  }
  return values;
}

std::vector<Extended> defined_optimum(const DrawnQuestion& question) {
  std::vector<Extended> best = defined_value(question, first_choices(question.model));
  for (const Policy& policy : all_policies(question.model)) {
    const std::vector<Extended> values = defined_value(question, policy);
    for (const State state : question.model.states()) {
      best[state] = question.model.objective() == Objective::max
                        ? std::max(best[state], values[state])
                        : std::min(best[state], values[state]);
    }
  }
  return best;
}

/// The values and the policy with the greedy sets that go with them, so that only those two can
/// make the claim false.
Solution target_claim(const DrawnQuestion& question, const std::vector<Extended>& values,
                      const Policy& policy) {
  const Model model = as_asked(question.model, Question{question.target});
  Solution claim{values, policy, std::vector<std::vector<Choice>>(model.state_count())};
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    const State state = model.state_of(choice);
    bool finite = values[state].is_finite();
    Rational q = question.target.measure == Measure::reward ? model.reward(choice) : 0;
    for (const auto& [next, probability] : model.transitions(choice)) {
      finite = finite && values[next].is_finite();
      if (finite) q += probability * values[next].finite();
    }
    if (question.target.states[state] || (finite && Extended(q) == values[state])) {
      claim.greedy[state].push_back(choice);
    }
  }
  return claim;
}

TEST(Reachability, AgreesWithTheEnumerationOfAllPolicies) {
  check_property(
      [] {
        const DrawnQuestion question = draw_question();
        const Solution solution = solve(question.model, Question{question.target});
        RC_ASSERT(solution.values == defined_optimum(question));
        RC_ASSERT(defined_value(question, solution.policy) == solution.values);
        const Policy any = *rc::gen::elementOf(all_policies(question.model));
        RC_ASSERT(
            evaluate(question.model, Question{question.target}, as_stochastic(question.model, any))
                .values == defined_value(question, any));
      },
      300);
}

TEST(Reachability, TheCheckerAcceptsExactlyTheTrueClaims) {
  check_property(
      [] {
        const DrawnQuestion question = draw_question();
        const std::vector<Extended> optimum = defined_optimum(question);
        const State changed = *rc::gen::inRange(State{0}, question.model.visible_state_count());
        std::vector<Extended> altered = optimum;
        altered[changed] = *rc::gen::element<Extended>(Rational(0), Rational(1), Rational(-1),
                                                       Extended::infinity());
        for (const Policy& policy : all_policies(question.model)) {
          const std::vector<Extended> attained = defined_value(question, policy);
          for (const std::vector<Extended>& values : {attained, optimum, altered}) {
            const Solution claim = target_claim(question, values, policy);
            RC_ASSERT(verify(question.model, Question{question.target}, claim).accepted() ==
                      (values == optimum && attained == optimum));
          }
        }
      },
      300);
}

TEST(Reachability, RewardsMayBeNegativeExactlyWhereEveryPolicyArrives) {
  int answered = 0;
  check_property(
      [&] {
        DrawnQuestion question = draw_question();
        question.target.measure = Measure::reward;
        const std::vector<Extended> most =
            defined_optimum({question.model.with_objective(Objective::max), question.target});
        bool may_pay_for_ever = false;
        bool has_negative = false;
        question.model = with_rewards(question.model, [&, model = question.model](Choice choice) {
          const State state = model.state_of(choice);
          const auto& [target, measure, avoid] = question.target;
          const bool counts = !target[state] && (avoid.empty() || !avoid[state]);
          const int reward = most[state].is_finite() || *rc::gen::element(false, false, false, true)
                                 ? *rc::gen::element(-3, 0, 1)
                                 : 1;
          has_negative = has_negative || (counts && reward < 0);
          may_pay_for_ever = may_pay_for_ever || (counts && reward < 0 && !most[state].is_finite());
          return Rational(reward);
        });
        if (may_pay_for_ever) {
          RC_ASSERT_THROWS_AS(solve(question.model, Question{question.target}), InputError);
          return;
        }
        answered += has_negative ? 1 : 0;
        RC_ASSERT(solve(question.model, Question{question.target}).values ==
                  defined_optimum(question));
      },
      300);
  EXPECT_GT(answered, 10);
}

TEST(Reachability, AFreeLoopIsLeftByItsCheapestExit) {
  const Model model = model_from("0>1, 9>3; 0>0, 0>2; 0>0, 4>3; 0>3", 1, Objective::min);
  const Solution solution =
      solve(model, Question{Target{{false, false, false, true}, Measure::reward}});
  EXPECT_EQ(solution.values[0], Extended(4));
  EXPECT_EQ(solution.policy, policy_from(model, {0, 1, 1}));
}

TEST(Reachability, TheCheckerRejectsFixedPointsThatAreNoValues) {
  const Model model = model_from("0>0, 4>1:1/2 + 2:1/2; 0>1; 0>2", 1);
  const auto accepts = [](const DrawnQuestion& question, const std::vector<Extended>& values) {
    const Solution claim = target_claim(question, values, first_choices(question.model));
    return verify(question.model, Question{question.target}, claim).accepted();
  };
  const Extended zero;
  const Extended one(1);
  EXPECT_FALSE(accepts({model, {{false, true, false}}}, {one, one, zero}));
  EXPECT_FALSE(
      accepts({model.with_objective(Objective::min), {{false, true, false}}}, {one, one, one}));
  EXPECT_FALSE(accepts({model, {{false, true, true}, Measure::reward}}, {Extended(4), zero, zero}));
  EXPECT_FALSE(
      accepts({model.with_objective(Objective::min), {{false, true, true}, Measure::reward}},
              {zero, zero, zero}));
}

}  // namespace
}  // namespace exactmdp::test
