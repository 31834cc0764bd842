#include "exactmdp/audit/audit.hpp"

#include <gtest/gtest.h>
#include <gmock/gmock.h>

#include "exactmdp/audit/answers.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/dp/policy_iteration.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

using ::testing::HasSubstr;

Answer exact_values_of(const Model& model) {
  return values_answer(model, solve(model).values);
}

TEST(Audit, PassesAnExactSolverAtToleranceZero) {
  const AuditReport report = audit(
      [](const Model& model) {
        const RunResult<Rational> run = policy_iteration(model);
        return Answer{.values = values_answer(model, run.values).values,
                      .policy = as_stochastic(model, run.policy)};
      },
      {.tolerance = 0, .cases = 50, .terminal_states = true, .beyond_doubles = true});
  EXPECT_TRUE(report.passed()) << describe(report);
}

TEST(Audit, SaysWhichPartsItJudged) {
  const AuditReport report = audit(exact_values_of, {.cases = 3});
  EXPECT_EQ(report.values_judged, trap_cases({}).size() + 3);
  EXPECT_THAT(describe(report), HasSubstr("the policy on 0."));
}

TEST(Audit, FailsAnAnswerThatLacksTheAuditedPart) {
  const AuditReport report = audit(exact_values_of, {.cases = 0, .parts = AnswerParts::policy});
  ASSERT_FALSE(report.passed());
  EXPECT_EQ(report.counterexample->fault.kind, FaultKind::bad_output);
  EXPECT_FALSE(audit([](const Model&) { return Answer{}; }, {.cases = 0}).passed());
}

TEST(Audit, ShrinksAnExceptionAndEscapesItsMessage) {
  const AuditReport report = audit(
      [](const Model& model) {
        if (model.state_count() > 3) throw std::length_error("\"too\" large\x1b[2J\xff");
        return exact_values_of(model);
      },
      {.cases = 0});
  ASSERT_FALSE(report.passed());
  EXPECT_EQ(report.counterexample->original_states, 10U);
  EXPECT_EQ(report.counterexample->posed.outcomes.size(), 4U);
  EXPECT_EQ(report.counterexample->fault.description,
            "the solver threw: \"too\" large\\x1b[2J\\xff\n");
}

TEST(Audit, ReportsAFailureThatDoesNotRepeat) {
  int calls = 0;
  const AuditReport report = audit(
      [&](const Model& model) {
        if (++calls == 5) throw std::runtime_error("once");
        return exact_values_of(model);
      },
      {.cases = 0});
  ASSERT_FALSE(report.passed());
  EXPECT_FALSE(report.counterexample->repeats);
  EXPECT_THAT(describe(report), HasSubstr("depends on chance"));
}

TEST(Audit, IsAbandonedWhenTheProgressCallbackThrows) {
  const AuditOptions options{.on_progress = [](const OracleProgress& progress) {
    if (progress.done == 2) throw InputError("enough");
  }};
  EXPECT_EQ(refusal([&] { audit(exact_values_of, options); }), "enough");
}

TEST(Audit, RefusesOptionsOutOfRange) {
  const auto refusal_of = [](const AuditOptions& options) {
    return refusal([&] { audit(exact_values_of, options); });
  };
  EXPECT_THAT(refusal_of({.tolerance = -1}), HasSubstr("tolerance"));
  EXPECT_THAT(refusal_of({.max_discount = 1}), HasSubstr("undiscounted"));
  EXPECT_THAT(refusal_of({.max_discount = fraction(2, 3)}), HasSubstr("decimals"));
  EXPECT_THAT(refusal_of({.min_discount = fraction(9999, 10000)}), HasSubstr("exceed"));
  EXPECT_THAT(refusal_of({.timeout = Seconds(0)}), HasSubstr("timeout"));
  EXPECT_THAT(refusal_of({.min_discount = 1, .max_discount = fraction(1, 2)}), HasSubstr("exceed"));
  EXPECT_THAT(refusal_of({.horizon = 101}), HasSubstr("from 1 to 100"));
  EXPECT_THAT(refusal_of({.unichain = true}), HasSubstr("average"));
  constexpr Criterion average = Criterion::average;
  EXPECT_THAT(refusal_of({.criterion = average, .horizon = 1}), HasSubstr("no horizon"));
  EXPECT_THAT(refusal_of({.max_discount = 0, .criterion = average}), HasSubstr("no discount"));
  EXPECT_THAT(refusal_of({.parts = AnswerParts::q_values, .criterion = average}),
              HasSubstr("no Q-values"));
}

TEST(Answers, TakeAnEntryForEachStateWithOrWithoutTheHiddenEnd) {
  const Model model = model_from("1>end, 2>1; terminal", fraction(1, 2));
  EXPECT_TRUE(judge(model, full_answer(model, std::vector{2.0, 0.0}, std::vector{1, -1})).passed());
  EXPECT_TRUE(judge(model, values_answer(model, std::vector{2.0F, 0.0F, 0.0F})).passed());
  EXPECT_FALSE(judge(model, policy_answer(model, std::vector{0, 0})).passed());
  EXPECT_THAT(refusal([&] { values_answer(model, std::vector{2.0}); }), HasSubstr("2 states"));
  EXPECT_THAT(refusal([&] { policy_answer(model, std::vector{2, 0}); }), HasSubstr("position 2"));
}

}  // namespace
}  // namespace exactmdp::test
