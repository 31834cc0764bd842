// The causes that the judge finds by a second verdict, and the numbers in a cause's words.
#include <gmock/gmock.h>

#include "exactmdp/exactmdp.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test::causes {
namespace {

using enum CauseKind;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Doubles = std::vector<double>;

std::vector<CauseKind> kinds(const std::optional<Finding>& finding) {
  std::vector<CauseKind> result;
  for (const Cause& cause : finding.value().causes) result.push_back(cause.kind);
  return result;
}

std::string words(const std::optional<Finding>& finding) {
  return finding.value().causes.empty() ? "" : finding->causes.back().description;
}

TEST(Causes, AFalseBoundIsGivenBesideTheTruth) {
  const Model model = model_from("2/3>end, 0>end", 1);
  const Extended third(fraction(1, 3));
  const Answer values{.values = Doubles{0}, .error_bound = third};
  const Answer policy{.policies = {policy_from(model, {1})}, .policy_loss_bound = third};
  EXPECT_THAT(words(judge(model, values).bounds),
              AllOf(HasSubstr("error_bound is 0.333333,"), HasSubstr("error is 0.666667")));
  EXPECT_THAT(words(judge(model, policy).bounds),
              AllOf(HasSubstr("policy_loss_bound is 0.333333,"), HasSubstr("loss is 0.666667")));
}

TEST(Causes, ALowerGainIsGivenBesideTheBest) {
  const auto words_on = [](std::string_view notation, Objective objective,
                           const Question& question = {}) {
    const Model model = model_from(notation, 1, objective);
    return words(judge(model, question, {.policies = {first_choices(model)}}).policy);
  };
  EXPECT_THAT(words_on("1/3>0, 2>0", Objective::max),
              HasSubstr("reward per step is 0.333333333333 and the best is 2"));
  std::string large = "1>0, 2>0";
  for (int state = 0; state < 100; ++state) large += "; 1/3>end";
  EXPECT_THAT(words_on(large, Objective::max), HasSubstr(" and the best is "));
  EXPECT_THAT(words_on("0>0, 2>0", Objective::max), HasSubstr("is below the best"));
  EXPECT_THAT(words_on("3>0, 0>0", Objective::min), HasSubstr("is above the best"));
  // A value that bounds miss has the judge take exact ones, and with them all the gains.
  EXPECT_THAT(words_on("0>0, 2>0; 1/3>end", Objective::max), HasSubstr("is 0 and the best is 2"));
  EXPECT_THAT(words_on("3>0, 0>0; 1/3>end", Objective::min),
              HasSubstr("cost per step is 3 and the best is 0"));
  EXPECT_THAT(words_on("1>0, 1>1; 0>1", Objective::min, {Target{{false, true}, Measure::reward}}),
              Not(HasSubstr("per step")));
}

TEST(Causes, AShortfallInTheGainIsWorseThanAnyFiniteLoss) {
  const Model model = model_from("0>end, 5>end; 1>1, 2>1", 1);
  const Finding finding = *judge(model, {.policies = {first_choices(model)}}).policy;
  EXPECT_EQ(finding.worst_state, 1U);
  EXPECT_EQ(finding.error, Extended::infinity());
  EXPECT_EQ(finding.given, Extended::infinity());
  EXPECT_THAT(kinds(finding), ElementsAre(lower_gain));
  // A loss that is plainly infinite comes before those, and then the largest shortfall.
  for (const char* notation : {"1>0, 2>0; 0>1, 1>1; 1>2, 2>2", "1>0, 2>0; 1>1, 5>1; 1>2, 2>2"}) {
    const Model several = model_from(notation, 1);
    EXPECT_EQ(judge(several, {.policies = {first_choices(several)}}).policy->worst_state, 1U);
  }
}

TEST(Causes, ValuesAreCalledThePolicysOnlyIfThatFails) {
  const Model model = model_from("0>end, 1>end", 1);
  const auto kinds_at = [&](const Rational& tolerance) {
    return kinds(
        judge(model, {.values = Doubles{-0.5}, .policies = {first_choices(model)}}, {tolerance})
            .values);
  };
  EXPECT_THAT(kinds_at(fraction(3, 4)), Contains(value_of_given_policy));
  EXPECT_THAT(kinds_at(1), Not(Contains(value_of_given_policy)));
}

TEST(Causes, StatesThatNoEpisodeReachesAreBlamedIfNoOthersFail) {
  const Model model = model_from("1>end; 1>end", 1);
  EXPECT_THAT(kinds(judge(model.starting_at({0}), {Doubles{1, 7}}).values),
              ElementsAre(unreachable_state));
  EXPECT_THAT(kinds(judge(model.starting_at({1}), {Doubles{1, 7}}).values), ElementsAre());
}

TEST(Causes, ATableIsCalledTransposedInThePartsThatThenPass) {
  const Model model = model_from("1>end, 2>end; 3>end, 4>end", 1);
  Answer answer{
      .values = Doubles{2, 4}, .q_values = Doubles{1, 3, 2, 4, 0}, .error_bound = Rational(-1)};
  const auto verdict_with = [&](Answer other) {
    answer.transposed = std::make_shared<const Answer>(std::move(other));
    return judge(model, answer);
  };
  const Verdict verdict = verdict_with(
      {.values = answer.values, .q_values = Doubles{1, 2, 3, 4, 0}, .error_bound = Rational(1)});
  EXPECT_THAT(kinds(verdict.q_values), ElementsAre(transposed_table));
  EXPECT_THAT(kinds(verdict.values), ElementsAre());
  EXPECT_THAT(kinds(verdict.bounds), ElementsAre(false_bound));
  EXPECT_THAT(kinds(verdict_with({.q_values = Doubles{1, 2, 3, 5, 0}}).q_values), ElementsAre());
  EXPECT_THAT(kinds(verdict_with({.q_values = Doubles{1, 2, 3}}).q_values), ElementsAre());
  EXPECT_THAT(kinds(verdict_with({.values = answer.values}).q_values), ElementsAre());
  answer = {Doubles{3, 4}};
  EXPECT_THAT(
      kinds(verdict_with({.values = Doubles{2, 4}, .q_values = Doubles{1, 2, 3, 4, 0}}).values),
      ElementsAre(transposed_table));
}

TEST(Causes, TheHardMaximumTakesThePlaceOfOtherCauses) {
  const Model model = model_from("1>end, 1>end; 2>end, 2>end", fraction(1, 2));
  const Question soft{.temperature = 1};
  const Verdict verdict =
      judge(model, soft, {.values = Doubles{1, 2}, .q_values = Doubles{1, 1, 2, 2, 0}});
  EXPECT_THAT(kinds(verdict.values), ElementsAre(hard_maximum));
  EXPECT_THAT(words(verdict.values), HasSubstr("hard maximum"));
  EXPECT_THAT(kinds(verdict.q_values), ElementsAre());
  EXPECT_THAT(kinds(judge(model_from("1>0, 1>0", fraction(1, 2)), soft, {.q_values = Doubles{2, 2}})
                        .q_values),
              ElementsAre(hard_maximum));
  EXPECT_THAT(kinds(judge(model, soft, {Doubles{5, 6}}).values), ElementsAre(constant_offset));
  EXPECT_THAT(kinds(judge(model, soft, {.policies = {first_choices(model)}}).policy),
              ElementsAre(hard_maximum));
  EXPECT_THAT(
      words(judge(model, soft, {Doubles{1, 2}, uniform_policy(model)}, {.of_policy = true}).values),
      HasSubstr("without its entropy"));
}

TEST(Causes, AHorizonThatIsOffByOneIsNamed) {
  const Model model = model_from("1>0, 10>0", 1);
  EXPECT_THAT(words(judge(model, {.horizon = 3}, {Doubles{20}}).values),
              HasSubstr("horizon of 2,"));
  EXPECT_THAT(words(judge(model, {.horizon = 1}, {.q_values = Doubles{11, 20}}).q_values),
              HasSubstr("horizon of 2,"));
  EXPECT_THAT(kinds(judge(model, {.horizon = 1}, {Doubles{0}}).values), ElementsAre());
  const Answer poor{.values = Doubles{4}, .policies = {first_choices(model)}};
  EXPECT_THAT(words(judge(model, {.horizon = 3}, poor, {.of_policy = true}).values),
              HasSubstr("horizon of 4,"));
  // The policies of three steps do not keep the values from being tried for two.
  EXPECT_THAT(kinds(judge(model, {.horizon = 3},
                          {.values = Doubles{20}, .policies = {3, first_choices(model)}})
                        .values),
              ElementsAre(horizon_off_by_one));
}

TEST(Causes, PoliciesInTheOppositeOrderAreNamed) {
  // In state 0 it pays to invest, unless the step is the last.
  const Model model = model_from("1>0, 0>1; 5>1", 1);
  const Policy invest = policy_from(model, {1});
  const Policy spend = policy_from(model, {0});
  const auto kinds_on = [&](const Answer& answer) {
    return kinds(judge(model, {.horizon = 2}, answer).policy);
  };
  EXPECT_THAT(kinds_on({.policies = {spend, invest}}), ElementsAre(reversed_policies));
  EXPECT_THAT(kinds_on({.policies = {spend, spend}}), ElementsAre());
  EXPECT_THAT(kinds_on({.policy_undefined_at = 0, .policies = {spend, invest}}),
              ElementsAre(not_a_number));
  // From the start, investing twice is right, but not from the second step.
  EXPECT_THAT(kinds_on({.values = Doubles{5, 10},
                        .policies = {invest, invest},
                        .later_values = {Doubles{1, 5}}}),
              ElementsAre());
  const Answer own{.values = Doubles{5, 10}, .policies = {spend, invest}};
  EXPECT_THAT(kinds(judge(model, {.horizon = 2}, own, {.of_policy = true}).values),
              ::testing::Contains(reversed_policies));
}

TEST(Causes, OverSeveralStepsACauseMustHoldWhereverTheyFail) {
  const Model model = model_from("1>0; 3>1", 1);
  const auto kinds_on = [&](Doubles first, Doubles second) {
    return kinds(judge(model, {.horizon = 2}, {.values = first, .later_values = {second}}).values);
  };
  EXPECT_THAT(kinds_on({-2, -6}, {1, 3}), ElementsAre(flipped_sign));
  EXPECT_THAT(kinds_on({-2, -6}, {1, 4}), ElementsAre());
  EXPECT_THAT(kinds_on({NAN, 6}, {1, 4}), ElementsAre(not_a_number));
}

}  // namespace
}  // namespace exactmdp::test::causes
