#include "exactmdp/audit/steps.hpp"

#include <algorithm>
#include <map>

#include <gtest/gtest.h>
#include <gmock/gmock.h>

#include "exactmdp/audit/report.hpp"
#include "exactmdp/dp/bellman.hpp"
#include "exactmdp/model/rounded_model.hpp"
#include "tests/audit/step_zoo.hpp"
#include "tests/support/errors.hpp"

namespace exactmdp::test {
namespace {

using ::testing::HasSubstr;

/// The audit of a specimen on the traps and a few random models.
AuditReport audit_specimen(const std::string& name) {
  const auto specimen = std::ranges::find(step_zoo(), name, &StepSpecimen::name);
  if (specimen == step_zoo().end()) throw std::invalid_argument(name);
  AuditOptions options = specimen->options;
  options.cases = 19;
  return specimen->audit(options);
}

TEST(StepFindings, NameACauseJustIfItGivesEveryAnswer) {
  const std::map<std::string, std::string_view> causes{
      {"backup_takes_the_minimum", "worst-action"},
      {"backup_drops_the_discount", "no-discount"},
      {"backup_drops_the_reward", "no-reward"},
      {"backup_takes_the_first_action", "first-action"},
      {"backup_takes_the_mean", "mean-action"},
      {"backup_starts_the_maximum_at_0", "best-starts-at-zero"},
      {"backup_writes_in_place", "in-place"},
      {"backup_discounts_twice", ""},
      {"backup_rounds_to_four_places", ""},
      {"greedy_takes_the_minimum", "worst-action"},
      {"greedy_drops_the_discount", "no-discount"},
      {"greedy_goes_by_the_reward", "reward-alone"},
      {"greedy_takes_close_for_equal", ""},
      {"evaluation_stops_after_100_sweeps", ""},
      {"improvement_returns_the_old_policy", "unchanged"},
      {"improvement_goes_by_the_reward", "reward-alone"},
      {"stopping_on_a_change_below_epsilon", "change-below-epsilon"},
      {"stopping_lacks_the_factor_2", "no-factor-2"},
      {"stopping_on_the_span", "span"},
      {"stopping_is_half_too_wide", ""}};
  for (const auto& [name, cause] : causes) {
    for (const char* precision : {"_in_double", "_in_single"}) {
      const AuditReport report = audit_specimen(name + precision);
      ASSERT_EQ(report.findings.size(), 1U) << name << precision << '\n' << describe(report);
      EXPECT_EQ(report.findings[0].diagnosis.value_or(Diagnosis()).name, cause)
          << name << precision;
    }
  }
}

TEST(StepFindings, NameTheTheoremThatBroke) {
  const std::map<std::string, std::string_view> pages{
      {"backup_drops_the_discount", "contraction_optimal"},
      {"backup_laws_of_the_largest_size", "monotonicity"},
      {"backup_writes_in_place", "constant_shift"},
      {"backup_takes_the_minimum", "bellman_equation"},
      {"greedy_takes_close_for_equal", "greedy_loss_value"},
      {"improvement_needs_a_gain_of_epsilon", "policy_improvement"},
      {"stopping_is_half_too_wide_for_the_values", "a_posteriori_bound"},
      {"stopping_is_half_too_wide", "epsilon_optimal_stopping"},
      {"stopping_on_a_change_below_epsilon", "error_below_threshold"},
      {"stopping_has_a_negative_threshold", "banach_fixed_point"},
      {"solver_stops_half_too_wide", "epsilon_optimal_stopping"},
      {"solver_takes_close_for_equal", "policy_improvement"}};
  for (const auto& [name, page] : pages) {
    const AuditReport report = audit_specimen(name + "_in_double");
    ASSERT_TRUE(report.counterexample) << name;
    EXPECT_EQ(report.counterexample->fault.theorem.id, page) << name;
    EXPECT_THAT(describe(report), HasSubstr("Broken: " + report.counterexample->fault.inequality));
  }
}

TEST(Findings, OfOneTestForNearEqualityAreOne) {
  const AuditReport report = audit_specimen("solver_takes_close_for_equal_in_double");
  ASSERT_EQ(report.findings.size(), 1U) << describe(report);
  EXPECT_THAT(describe(report), HasSubstr("It also shows as wrong-answer in the policy"));
  EXPECT_THAT(describe(report), HasSubstr("its action  right action"));
}

TEST(StepAudit, TakesItsPrecisionFromTheFloatsOfTheStep) {
  const auto in_floats = [](const Model& model, const std::vector<float>& v) {
    const std::vector<double> next =
        optimal_operator(RoundedModel<double>(model), std::vector<double>(v.begin(), v.end()));
    return std::vector<float>(next.begin(), next.end());
  };
  const AuditReport single = audit_step<Step::backup>(in_floats, {.cases = 0});
  EXPECT_TRUE(single.passed());
  EXPECT_EQ(single.options.precision, Precision::float32);

  const auto hiding_them = [&](const Model& model, const std::vector<double>& v) {
    const std::vector<float> next = in_floats(model, {v.begin(), v.end()});
    return std::vector<double>(next.begin(), next.end());
  };
  EXPECT_THAT(describe(audit_step<Step::backup>(hiding_them, {.cases = 0})),
              HasSubstr("a right step in single precision"));
}

TEST(StepAudit, DoesNotTakeASmallErrorForSinglePrecision) {
  const auto slightly_off = [](const Model& model, const std::vector<double>& v) {
    std::vector<double> next = optimal_operator(RoundedModel<double>(model), v);
    for (double& value : next) value *= 1 + 1e-9;
    return next;
  };
  const AuditReport report = audit_step<Step::backup>(slightly_off, {.cases = 0});
  ASSERT_TRUE(report.counterexample);
  EXPECT_FALSE(report.counterexample->diagnosis);
}

TEST(StepAudit, RefusesOptionsThatDoNotFitTheStep) {
  const auto refusal_of = [](const AuditOptions& options) {
    return refusal([&] { validate(options); });
  };
  EXPECT_THAT(refusal_of({.laws = {Law::shift}}), HasSubstr("backup"));
  EXPECT_THAT(refusal_of({.horizon = 3, .step = Step::backup}), HasSubstr("without a horizon"));
  EXPECT_THAT(refusal_of({.parts = AnswerParts::values, .step = Step::greedy}),
              HasSubstr("does not have"));
  EXPECT_THAT(refusal_of({.tolerance = 0, .step = Step::stopping}), HasSubstr("positive"));
  EXPECT_THAT(refusal_of({.step = Step::backup, .relative = true}), HasSubstr("no meaning"));
  EXPECT_THAT(refusal_of({.precision = Precision::float32, .relative = true}),
              HasSubstr("must be at least"));
  EXPECT_THAT(refusal([] { audit([](const Model&) { return Answer(); }, {.step = Step::backup}); }),
              HasSubstr("audit_step()"));
}

}  // namespace
}  // namespace exactmdp::test
