// Which entries an answer needs, and what is said of those that are not judged.
#include "judge/scope.hpp"

#include <set>

#include <gmock/gmock.h>

#include "tests/judge/cases.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::scope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

GivenValues zeros(std::size_t count) {
  return std::vector(count, 0.0);
}

/// Whether the policies, as they are judged, may act in a state by their entry of this index.
bool is_played(const Trial& trial, std::size_t index, State state) {
  const Model& model = trial.model;
  const PolicySequence policies = trial.answer.played();
  const std::vector<bool> is_final = final_states(model, trial.question);
  std::set<State> current;
  for (std::size_t step = 0; step < trial.question.horizon.value_or(model.state_count()); ++step) {
    for (const State start : model.states()) {
      if (trial.judged[start] && step <= trial.answer.later_values.size()) current.insert(start);
    }
    std::erase_if(current, [&](State s) { return is_final[s]; });
    if (step % policies.size() == index && current.contains(state)) return true;
    const bool takes_any = step == 0 && trial.options.of_policy && trial.answer.q_values;
    for (const State from : std::exchange(current, {})) {
      for (const Choice choice : model.choices(from)) {
        if (!takes_any && !may_take(policies[step % policies.size()], from, choice)) continue;
        for (const auto& [next, probability] : model.transitions(choice)) current.insert(next);
      }
    }
  }
  return false;
}

TEST(Scope, APolicyNeedsAnActionJustWhereItIsPlayed) {
  check_property(
      [] {
        Dice dice;
        Model model = draw_asked(6).model;
        Question question{.horizon = dice.pick<std::optional<std::uint64_t>>({{}, 1, 2, 3})};
        Answer answer{.values = zeros(model.visible_state_count())};
        answer.policies.resize(dice.one_in(2) ? 1 : question.horizon.value_or(1));
        for (StepPolicy& policy : answer.policies) policy = dice.policy_of(model);
        answer.later_values.assign(dice.below(question.horizon.value_or(0) + 1), *answer.values);
        if (dice.one_in(2)) answer.q_values = zeros(model.choice_count());
        const JudgeOptions options{.of_policy = dice.one_in(2)};
        StateSet judged(model.state_count());
        judged[dice.below(model.visible_state_count())] = true;
        const Trial trial{model, question, answer, options, judged};
        for (std::size_t index = 0; index < answer.policies.size(); ++index) {
          for (const State state : model.visible_states()) {
            std::vector<StateSet> gaps(answer.policies.size(), StateSet(model.state_count()));
            gaps[index][state] = true;
            const bool is_needed = is_played(trial, index, state);
            answer.omitted = {.actions = gaps};
            RC_ASSERT((refusal([&] { fitted(trial); }).find("no action") != std::string::npos) ==
                      is_needed);
            if (options.of_policy) continue;
            answer.omitted.undefined_actions = gaps;
            if (dice.one_in(2)) answer.omitted.actions.clear();
            answer.policy_undefined_at = state;
            RC_ASSERT(fitted(trial).policy_undefined_at.has_value() == is_needed);
            answer.policy_undefined_at.reset();
          }
        }
      },
      300);
}

/// Episodes start in state 1, which may move on to 2. Nothing leads to 0, and 3 is terminal.
const Model model =
    model_from("0>1; 0>3, 0>2; 0>2, 0>3; terminal", fraction(1, 2)).starting_at({1, 3});
const Policy leaving = first_choices(model);
const JudgeOptions at_start{.states = JudgedStates::start};

std::string why(const Answer& answer, const JudgeOptions& options = {},
                const Question& question = {}) {
  return refusal([&] { judge(model, question, answer, options); });
}

std::vector<bool> only(std::size_t member) {
  std::vector<bool> set(member + 1);
  set.back() = true;
  return set;
}

TEST(Scope, WhatDoesNotFitIsRefused) {
  const Question two_steps{.horizon = 2};
  EXPECT_THAT(why({.values = zeros(4), .later_values = {zeros(3)}}, {}, two_steps),
              HasSubstr("3 values"));
  EXPECT_THAT(why({.policies = {leaving}, .later_values = {zeros(4)}}, {}, two_steps),
              HasSubstr("later steps"));
  EXPECT_THAT(why({.q_values = zeros(5)}), HasSubstr("5 Q-values"));
  EXPECT_THAT(why({.policy_undefined_at = 4, .policies = {leaving}}), HasSubstr("lacks"));
  EXPECT_THAT(why({.policy = uniform_policy(model), .policies = {leaving}}), HasSubstr("first"));
  EXPECT_THAT(why({.policy = as_stochastic(model, leaving), .policies = {leaving}}),
              HasSubstr("nothing was refused"));
  EXPECT_THAT(why({.policies = {leaving, leaving}}), HasSubstr("horizon"));
  StochasticPolicy<Rational> halved = as_stochastic(model, leaving);
  halved.probability[1] /= 2;
  EXPECT_THROW(judge(model, {.policy = halved}), InputError);
  EXPECT_THAT(why({.values = zeros(4)}, {}, {.horizon = 1, .final_values = {1}}),
              HasSubstr("final values"));
  EXPECT_THAT(why({.values = zeros(4)}, {}, {Target{{true}}}), HasSubstr("target"));
  EXPECT_THAT(refusal([] { judge(model_from("0>0", 1), {zeros(1)}, at_start); }),
              HasSubstr("where episodes start"));
  EXPECT_THAT(refusal([] { judge(model.starting_at({3}), {.q_values = zeros(6)}, at_start); }),
              HasSubstr("nothing can be judged"));
}

TEST(Scope, ThePolicysOwnValuesNeedAPolicyAndNumbers) {
  const JudgeOptions options{.of_policy = true};
  EXPECT_THAT(why({.values = zeros(4)}, options), HasSubstr("needs a policy"));
  EXPECT_THAT(why({.policies = {leaving}}, options), HasSubstr("needs a policy"));
  EXPECT_THAT(why({.values = zeros(4), .policy_undefined_at = 1, .policies = {leaving}}, options),
              HasSubstr("NaN"));
}

TEST(Scope, NumbersAreNeededJustInTheJudgedStates) {
  for (const State state : model.states()) {
    EXPECT_THAT(why({.values = zeros(4), .omitted = {.values = only(state)}}, at_start),
                HasSubstr(state % 2 == 1 ? "no value" : "nothing was refused"));
  }
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    EXPECT_THAT(why({.q_values = zeros(6), .omitted = {.q_values = only(choice)}}, at_start),
                HasSubstr(model.state_of(choice) == 1 ? "no Q-value" : "nothing was refused"));
  }
  EXPECT_TRUE(
      judge(model, {.policies = {leaving}, .omitted = {.values = only(1), .q_values = only(1)}})
          .passed());
}

TEST(Scope, AGapThatIsNotPlayedHidesNoOtherFault) {
  const auto with = [](Omissions omitted, std::optional<State> undefined_at = {}) {
    return Answer{
        .policy_undefined_at = undefined_at, .policies = {leaving}, .omitted = std::move(omitted)};
  };
  EXPECT_THAT(why(with({.actions = {{true, true}}}), at_start), HasSubstr("no action"));
  EXPECT_THAT(why(with({.actions = {only(1)}, .undefined_actions = {only(0)}}, 0), at_start),
              HasSubstr("no action"));
  EXPECT_FALSE(judge(model, with({.actions = {only(0)}}, 1), at_start).passed());
  // A set may be shorter than the states, whatever its memory held before.
  Answer shortened = with({.actions = {only(1)}});
  shortened.omitted.actions[0].pop_back();
  EXPECT_TRUE(judge(model, shortened, at_start).passed());
  // A step that is never played has none.
  EXPECT_TRUE(judge(model, with({.actions = {only(0), only(1)}}), at_start).passed());
}

TEST(Scope, SoftQValuesHaveNoGreedyPolicyAndAChainHasExactValues) {
  const Question soft{.temperature = 1};
  EXPECT_FALSE(judge(model, soft, {.q_values = zeros(6)}).greedy_policy);
  EXPECT_TRUE(judge(model_from("1>0", fraction(1, 4)), soft, {GivenValues{fraction(4, 3)}},
                    {.tolerance = 0})
                  .passed());
}

TEST(Scope, AnUndefinedPolicyFails) {
  const Verdict verdict = judge(model, {.policy_undefined_at = 2, .policies = {leaving}});
  EXPECT_FALSE(verdict.passed());
  EXPECT_EQ(verdict.policy->worst_state, 2U);
  EXPECT_EQ(verdict.policy->causes.at(0).kind, CauseKind::not_a_number);
  const auto none = testing::IsNan();
  EXPECT_THAT(verdict.policy->errors, ElementsAre(none, none, HUGE_VAL, none));
}

TEST(Scope, TheGreedyPolicyNeedsTheQValuesOfTheStatesThatItVisits) {
  const auto has_greedy_policy = [](double moving_on, double in_state_2, bool is_omitted) {
    Answer answer{.q_values = std::vector{0.0, 0.0, moving_on, 0.0, in_state_2, 0.0}};
    if (is_omitted) answer.omitted.q_values = only(4);
    return judge(model, answer, at_start).greedy_policy.has_value();
  };
  EXPECT_TRUE(has_greedy_policy(1, 0, false));
  EXPECT_TRUE(has_greedy_policy(0, NAN, true));
  EXPECT_FALSE(has_greedy_policy(1, NAN, false));
  EXPECT_FALSE(has_greedy_policy(1, 0, true));
}

TEST(Scope, TheGreedyPolicyTellsApartWhatDoublesCannot) {
  const Answer answer{.q_values = {{Rational(1), 1 + power(10, -30)}}};
  EXPECT_EQ(judge(model_from("0>0, 1>0", 0), answer).greedy_policy->error, Extended());
}

TEST(Scope, WhatIsPassedOverIsNoted) {
  const auto notes = [](Answer answer, const JudgeOptions& options = {},
                        const Question& question = {}) {
    answer.error_bound = answer.policy_loss_bound = Extended();
    return judge(model.starting_at({3}), question, answer, options).notes;
  };
  const auto without_values = HasSubstr("error_bound was not");
  const auto without_policy = HasSubstr("policy_loss_bound was not");
  const auto without_actions = HasSubstr("Q-values were not");
  EXPECT_THAT(judge(model, {.q_values = zeros(6)}).notes, ElementsAre());
  EXPECT_THAT(notes({.values = zeros(4), .policies = {leaving}}, at_start), ElementsAre());
  EXPECT_THAT(notes({.values = zeros(4), .q_values = zeros(6)}, at_start),
              ElementsAre(without_policy, without_actions));
  EXPECT_THAT(notes({.policies = {leaving}, .q_values = zeros(6)}, at_start),
              ElementsAre(without_values, without_actions));
  EXPECT_THAT(notes({.policy = uniform_policy(model), .q_values = zeros(6)}, at_start),
              ElementsAre(without_values, without_actions));
  EXPECT_THAT(notes({.values = zeros(4), .later_values = {zeros(4)}}, {}, {.horizon = 2}),
              ElementsAre(without_policy, HasSubstr("steps 0 to 1")));
  const Answer both{.values = zeros(4), .policies = {leaving}};
  EXPECT_THAT(judge(model, both, {.of_policy = true}).notes,
              ElementsAre(HasSubstr("given policy")));
  EXPECT_THAT(notes(both, {.of_policy = true}),
              ElementsAre(HasSubstr("given policy"), HasSubstr("policy_loss_bound")));
}

}  // namespace
}  // namespace exactmdp::test::scope
