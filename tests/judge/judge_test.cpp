#include "exactmdp/judge/judge.hpp"

#include <gmock/gmock.h>

#include "exactmdp/generators/models.hpp"
#include "exactmdp/number/parse.hpp"
#include "judge/findings.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Answer answer_with_values(std::string_view text) {
  Answer answer{.values = std::vector<GivenValue>{}};
  for (const Rational& value : numbers_from(text)) answer.values->emplace_back(value);
  return answer;
}

StochasticPolicy<Rational> taking(const Model& model, const std::vector<unsigned>& actions) {
  return as_stochastic(model, policy_from(model, actions));
}

std::vector<CauseKind> kinds_of(const std::optional<Finding>& finding) {
  std::vector<CauseKind> kinds;
  for (const Cause& cause : finding->causes) kinds.push_back(cause.kind);
  return kinds;
}

TEST(Judge, MeasuresTheTrueErrorAndLossAndPassesExactlyUpToThem) {
  check_property([] {
    const Model model = to_model(*model_drafts());
    const Policy policy = *rc::gen::elementOf(all_policies(model));
    const std::vector<Rational> optimum = true_optimum(model);
    const std::vector<Rational> attained = true_value(model, policy);
    Answer answer{.values = std::vector<GivenValue>{}, .policy = as_stochastic(model, policy)};
    Rational loss;
    for (const State state : model.visible_states()) {
      answer.values->emplace_back(attained[state]);
      loss = max(loss, abs(attained[state] - optimum[state]));
    }
    const Verdict verdict = judge(model, answer, {.tolerance = loss});
    RC_ASSERT(verdict.passed());
    for (const Finding& finding : {*verdict.values, *verdict.policy}) {
      RC_ASSERT(finding.error == Extended(loss));
      RC_ASSERT(abs(attained[finding.worst_state] - optimum[finding.worst_state]) == loss);
    }
    if (loss == 0) return;
    // So fine a hair is within the rounding of the model, and the second reading may pass it.
    const JudgeOptions options{.tolerance = loss * (1 - power(10, -40))};
    const Verdict stricter =
        find_decided({model, {}, answer, options, StateSet(model.state_count(), true)},
                     oracle_references(model, options.oracle))
            .verdict;
    const Verdict either = judge(model, answer, options);
    RC_ASSERT(either.passed() == (either.reading == Reading::as_held));
    RC_ASSERT(!stricter.values->passed);
    RC_ASSERT(!stricter.policy->passed);
    RC_ASSERT(stricter.values->causes.back().kind == CauseKind::value_of_given_policy);
  });
}

TEST(Judge, RecognisesOffsetsAndSignsAndNothingElse) {
  const Model model = model_from("1>0; 2>1; 3>2; terminal", fraction(1, 2));
  const auto kinds = [&](std::string_view values) {
    return kinds_of(judge(model, answer_with_values(values)).values);
  };
  EXPECT_THAT(kinds("7 9 11 5"), ElementsAre(CauseKind::constant_offset));
  EXPECT_THAT(kinds("7 9 11 0"), ElementsAre(CauseKind::constant_offset));
  EXPECT_THAT(kinds("7 9.01 11.02 0"), ElementsAre(CauseKind::constant_offset));
  EXPECT_THAT(kinds("-2 -4 -6 0"), ElementsAre(CauseKind::flipped_sign));
  EXPECT_THAT(kinds("7 9 12 0"), IsEmpty());
  EXPECT_THAT(kinds("2 4.0000015 6 0"), IsEmpty());
}

TEST(Judge, NamesTheLoopOfAGreedyPolicyThatNeverArrives) {
  const Model model = model_from("0>1; 0>2, 1>end; 0>1", 1);
  Answer answer = answer_with_values("1 1 1");
  answer.policy = taking(model, {0, 0, 0});
  const Verdict verdict = judge(model, answer);
  EXPECT_TRUE(verdict.values->passed);
  ASSERT_THAT(kinds_of(verdict.policy), ElementsAre(CauseKind::trapped_in_loop));
  EXPECT_THAT(verdict.policy->causes[0].description, HasSubstr(R"(states "1", "2", which)"));
  EXPECT_TRUE(judge(model, {.policy = uniform_policy(model)}).passed());
}

TEST(Judge, SeesNoTrapWhereTheOptimalPolicyStaysToo) {
  const Model model = model_from("0>0, 1>0", fraction(1, 2));
  const Verdict verdict = judge(model, {.policy = taking(model, {0})});
  EXPECT_FALSE(verdict.passed());
  EXPECT_THAT(kinds_of(verdict.policy), IsEmpty());
}

TEST(Judge, EqualInfinitiesDifferBy0) {
  const Model model = model_from("1>0, 5>end; -1>1", 1);
  const Extended inf = Extended::infinity();
  EXPECT_TRUE(judge(model, {.values = {{inf, -inf}}}, {.tolerance = 0}).passed());
  const Verdict verdict = judge(model, {.values = {{inf, inf}}, .policy = taking(model, {1})});
  EXPECT_EQ(verdict.values->worst_state, 1U);
  EXPECT_EQ(verdict.policy->error, inf);
}

TEST(Judge, RelativeErrorIsAbsoluteWhereTheValueIs0) {
  const Model model = model_from("1e-9>end; 0>end", 1);
  EXPECT_TRUE(judge(model, answer_with_values("1e-9 1e-7"), {.relative = true}).passed());
  EXPECT_FALSE(judge(model, answer_with_values("2e-9 0"), {.relative = true}).passed());
}

TEST(Judge, APolicyMustAttainAnOptimumOf0UnderARelativeTolerance) {
  const Model model = model_from("0>end, 1e-9>end", 1, Objective::min);
  EXPECT_FALSE(judge(model, {.policy = taking(model, {1})}, {.relative = true}).passed());
  EXPECT_TRUE(judge(model, {.policy = taking(model, {0})}, {.relative = true}).passed());
}

TEST(Judge, AnInfiniteTotalIsJudgedByItsGainAlone) {
  const Model model = model_from("1000>0, 1>0; 7>0, 5>0", 1, Objective::min);
  const Verdict dearer = judge(model, {.policy = taking(model, {0, 1})});
  EXPECT_EQ(dearer.policy->error, Extended::infinity());
  EXPECT_THAT(kinds_of(dearer.policy), ElementsAre(CauseKind::lower_gain));
  EXPECT_EQ(judge(model, {.policy = taking(model, {1, 0})}).policy->error, Extended());
  const Model close = model_from("1.000001>0, 1.0000011>0, 1>0", 1, Objective::min);
  EXPECT_TRUE(judge(close, {.policy = taking(close, {0})}).passed());
  EXPECT_FALSE(judge(close, {.policy = taking(close, {1})}).passed());
  EXPECT_TRUE(judge(model, {.policy = taking(model, {1, 1})}).passed());
}

TEST(Judge, TheDefaultToleranceFollowsTheValuesAndAGivenOneDoesNot) {
  const JudgeOptions given{.tolerance = power(10, -6)};
  const Model tiny = model_from("1e-9>end", 1);
  EXPECT_FALSE(judge(tiny, answer_with_values("0")).passed());
  EXPECT_TRUE(judge(tiny, answer_with_values("1.000001e-9")).passed());
  EXPECT_FALSE(judge(tiny, answer_with_values("1.0000011e-9")).passed());
  EXPECT_TRUE(judge(tiny, answer_with_values("0"), given).passed());
  EXPECT_TRUE(judge(model_from("0>end", 1), answer_with_values("1e-6")).passed());

  const Model huge = model_from("30000000000.25>0:1/4 + end:3/4; 1>end", 1);
  EXPECT_TRUE(judge(huge, answer_with_values("40000000000.333336 1")).passed());
  EXPECT_FALSE(judge(huge, answer_with_values("40000000000.333336 1"), given).passed());
  EXPECT_FALSE(judge(huge, answer_with_values("40000000000.3334 1")).passed());
  EXPECT_FALSE(judge(huge, answer_with_values("120000000001/3 1.000002")).passed());
}

TEST(Judge, BoundsGiveTheDefaultToleranceOfTheExactValues) {
  for (const char* reward : {"1e-9", "1e-40"}) {
    std::string states = std::string(reward) + ">0";
    for (int state = 1; state < 200; ++state) states += "; 0>0";
    const Model model = model_from(states, fraction(2, 3));
    Answer answer{.values = std::vector<GivenValue>(200, Extended(2 * parse_number(reward)))};
    answer.values->front() = parse_number(reward) * parse_number("3.0000029");
    EXPECT_TRUE(judge(model, answer).passed());
    answer.values->front() = parse_number(reward) * parse_number("3.0000031");
    EXPECT_FALSE(judge(model, answer).passed());
  }
}

TEST(Judge, RefusesWhatDoesNotFit) {
  const Model model = model_from("1>0; 2>1", fraction(1, 2));
  EXPECT_THAT(refusal([&] { judge(model, {}); }), HasSubstr("neither"));
  EXPECT_THAT(refusal([&] { judge(model, answer_with_values("1")); }), HasSubstr("has 2 states"));
  EXPECT_THAT(refusal([&] { judge(model, answer_with_values("2 4"), {.tolerance = -1}); }),
              HasSubstr("negative"));
}

}  // namespace
}  // namespace exactmdp::test
