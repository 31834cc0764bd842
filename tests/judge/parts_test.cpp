// An answer's numbers and parts, before they are judged.
#include "exactmdp/judge/parts.hpp"

#include <gmock/gmock.h>

#include "exactmdp/exactmdp.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test::parts {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

TEST(GivenValues, DoublesAndFractionsSayTheSame) {
  const std::vector<GivenValue> exact{fraction(1, 10), std::nullopt, Extended::infinity(-1)};
  for (GivenValues given :
       {GivenValues(exact), GivenValues(std::vector<double>{0.1, NAN, -HUGE_VAL})}) {
    const GivenValues& fixed = given;
    EXPECT_EQ(std::vector<GivenValue>(fixed.begin(), fixed.end()), exact);
    EXPECT_THAT(given.nearest_doubles(), ElementsAre(0.1, IsNan(), -HUGE_VAL));
    const Balls balls = given.enclosures();
    EXPECT_GE(exact_value(balls[0].radius), abs(exact_value(balls[0].center) - fraction(1, 10)));
    EXPECT_TRUE(balls[1].is_no_real_number() && std::isnan(balls[1].center));
    EXPECT_TRUE(balls[2].is_no_real_number() && balls[2].center < 0);
    given.emplace_back(Extended());
    EXPECT_THAT(given.edit(), ElementsAre(exact[0], exact[1], exact[2], Extended()));
  }
  EXPECT_EQ(given_value(0.1F), exact[0]);
  EXPECT_EQ(given_value(NAN), exact[1]);
  EXPECT_EQ(given_value(-HUGE_VALF), exact[2]);
}

Answer whole_answer() {
  return {.values = GivenValues(1),
          .policy = StochasticPolicy<Rational>{{1}},
          .policy_undefined_at = 0,
          .policies = {Policy{0}},
          .q_values = GivenValues(1),
          .omitted = {.actions = {{true}}, .undefined_actions = {{true}}},
          .error_bound = Extended(),
          .policy_loss_bound = Extended(),
          .later_values = {GivenValues(1)}};
}

TEST(Parts, OnlyTheJudgedOneRemains) {
  using enum AnswerParts;
  for (const AnswerParts part : {given, values, policy, q_values}) {
    for (const bool of_policy : {false, true}) {
      const Answer kept =
          of_policy ? only_parts(whole_answer(), part, true) : only_parts(whole_answer(), part);
      const auto all_are = [](bool expected, const std::vector<bool>& present) {
        EXPECT_THAT(present, testing::Each(expected));
      };
      all_are(part == given, {kept.error_bound.has_value(), kept.policy_loss_bound.has_value()});
      all_are(part == given || part == values,
              {kept.values.has_value(), !kept.later_values.empty()});
      all_are(part == given || part == q_values, {kept.q_values.has_value()});
      all_are(
          part == given || part == policy || of_policy,
          {kept.policy.has_value(), !kept.policies.empty(), kept.policy_undefined_at.has_value(),
           !kept.omitted.actions.empty(), !kept.omitted.undefined_actions.empty()});
    }
  }
}

TEST(Parts, TheJudgedOneMustBeThere) {
  const Answer whole = whole_answer();
  for (const auto& [answer, key] : {std::pair(Answer{.values = whole.values}, "values"),
                                    std::pair(Answer{.policy = whole.policy}, "policy"),
                                    std::pair(Answer{.policies = whole.policies}, "policy"),
                                    std::pair(Answer{.q_values = whole.q_values}, "q_values")}) {
    for (const std::string asked : {"values", "policy", "q_values"}) {
      EXPECT_THAT(refusal([&, &answer = answer] { only_parts(answer, parse_answer_parts(asked)); }),
                  HasSubstr(asked == key ? "nothing was refused" : "no " + asked));
    }
  }
}

TEST(Parts, TheyAndTheJudgedStatesHaveNames) {
  EXPECT_EQ(parse_answer_parts("given"), AnswerParts::given);
  EXPECT_EQ(parse_answer_parts("q-values"), AnswerParts::q_values);
  EXPECT_THAT(refusal([] { parse_answer_parts("bounds"); }), HasSubstr("no part"));
  EXPECT_EQ(parse_judged_states("all"), JudgedStates::all);
  EXPECT_EQ(parse_judged_states("reachable"), JudgedStates::reachable);
  EXPECT_EQ(parse_judged_states("start"), JudgedStates::start);
  EXPECT_THAT(refusal([] { parse_judged_states("some"); }), HasSubstr("no states"));
}

TEST(Parts, AnOrderOfStatesIsNotedOnceUnlessItIsTheirNumbers) {
  const auto notes_on = [](const Model& model) {
    Answer answer;
    note_state_order(answer, model);
    note_state_order(answer, model);
    return answer.notes;
  };
  const auto named = [](const std::vector<std::string>& names) {
    RowBuilder rows(names);
    for (std::size_t i = 0; i < names.size(); ++i) rows.add_terminal_state();
    return std::move(rows).build(1);
  };
  EXPECT_THAT(notes_on(named({"0", "2", "1"})), ElementsAre(HasSubstr(R"("0", "2", "1")")));
  EXPECT_THAT(notes_on(named({"0", "1"})), ElementsAre());
  EXPECT_THAT(notes_on(model_from("0>0", 1)), ElementsAre());
}

TEST(IndifferentStates, AreAllThatTheGraphShows) {
  // State 0 is the target. State 1 never arrives, 2 may or may not, 3 surely does, and 4 by chance.
  const Model model = model_from("0>1; 0>1; 0>0, 0>1; 0>0, 0>0:1/2 + 3:1/2; 0>0:1/2 + 1:1/2", 1);
  const Model least = model.with_objective(Objective::min);
  const Target target{{true, false, false, false, false}};
  const auto members = [](const Model& of, const Question& question) {
    std::string text;
    const std::vector<bool> indifferent = indifferent_states(of, question);
    for (const State state : of.states()) text += indifferent[state] ? std::to_string(state) : "";
    return text;
  };
  EXPECT_EQ(members(model, {}), "");
  EXPECT_EQ(members(model, {.target = target, .occupancy = true}), "");
  EXPECT_EQ(members(model, {target}), "1");
  EXPECT_EQ(members(least, {.target = target, .horizon = 2}), "1");
  EXPECT_EQ(members(least, {target}), "013");
  EXPECT_EQ(members(least, {Target{target.states, Measure::reward}}), "14");
}

}  // namespace
}  // namespace exactmdp::test::parts
