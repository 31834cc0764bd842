// How an audit groups, counts and reports what it finds.
#include <sstream>

#include <gtest/gtest.h>
#include <gmock/gmock.h>

#include "exactmdp/audit/report.hpp"
#include "tests/audit/flawed.hpp"
#include "tests/audit/zoo.hpp"

namespace exactmdp::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Findings, AreEachReportedOnceWithTheirOwnShrunkExample) {
  const AuditReport report = audit(Flawed{true, true, 1}, {.cases = 30});
  ASSERT_THAT(titles(report),
              ElementsAre("wrong-answer in the values (constant-offset)",
                          "crash (the discount is zero)", "crash (no room for...)"));
  std::size_t models = report.passed_cases.size();
  for (const State states : {2, 1, 4}) {
    const auto found = std::ranges::find(report.findings, states, [](const Counterexample& each) {
      return each.posed.outcomes.size();
    });
    ASSERT_NE(found, report.findings.end()) << describe(report);
    EXPECT_GT(found->models, 1U);
    EXPECT_EQ(found->hint.find("--min-discount") != std::string::npos, states == 1);
    models += found->models;
  }
  EXPECT_EQ(models, report.models_posed);
  EXPECT_FALSE(report.stopped_early);
  EXPECT_EQ(report.counterexample->fault.cause, "constant-offset");
}

TEST(Findings, EndWithTheFirstIfAsked) {
  const AuditReport report = audit(Flawed{true, true, 1}, {.fail_fast = true});
  EXPECT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.models_posed, 3U);
  EXPECT_THAT(describe(report), HasSubstr("stopped early"));
}

TEST(Findings, StopWhenTheyAreTooMany) {
  std::string message;
  const AuditReport report =
      audit([&](const Model&) -> Answer { throw InputError(message += 'a'); });
  EXPECT_EQ(report.findings.size(), 20U);
  EXPECT_TRUE(report.stopped_early);
}

TEST(Findings, KeepAnErrorWellAboveTheTolerance) {
  ZooSolver solver(Method::value_iteration, Bug::change_below_tolerance);
  const AuditReport report = run_audit(solver, {.cases = 0});
  EXPECT_GE(report.counterexample->fault.verdict->values->error, power(10, -5));
  EXPECT_EQ(report.counterexample->posed.outcomes.size(), 1U);
}

TEST(Findings, ShowAPeriodicModelBeforeOneWithSeveralClasses) {
  const auto hint = [](Bug bug) {
    ZooSolver solver(Method::relative_value_iteration, bug);
    const AuditOptions options{
        .cases = 30, .parts = AnswerParts::values, .criterion = Criterion::average};
    return run_audit(solver, options).counterexample->hint;
  };
  EXPECT_THAT(hint(Bug::one_gain_for_all_states), HasSubstr("--unichain"));
  EXPECT_THAT(hint(Bug::no_aperiodicity_transform), IsEmpty());
}

TEST(Gist, LeavesOutWhatVariesWithTheModel) {
  EXPECT_EQ(gist_of("  ValueError: math domain error\r\nmore"), "ValueError: math domain error");
  EXPECT_EQ(gist_of("can't cast float64 at x=-1.5"), "can't cast float64 at x=...");
  EXPECT_EQ(gist_of("no key 'a'"), gist_of("no key \"b\""));
  EXPECT_EQ(gist_of("must be in ]0; 1]"), "must be in ]...");
  EXPECT_EQ(gist_of("17"), "");
  EXPECT_EQ(gist_of(std::string(1000, 'a')).size(), 123U);
}

TEST(Unsupported, ModelsAreCountedApartAndAreNoPassAlone) {
  const auto picky = [](const Model& model) {
    if (model.discount() == 0) throw Unsupported("no future");
    return Flawed{}(model);
  };
  const AuditReport report = audit(picky, {.cases = 30});
  EXPECT_TRUE(report.passed());
  EXPECT_GT(report.unsupported.at("no future"), 1U);
  EXPECT_EQ(report.models_unsupported() + report.models_judged, report.models_posed);
  EXPECT_THAT(describe(report), HasSubstr("--min-discount"));

  const AuditReport idle = audit(picky, {.cases = 5, .max_discount = 0});
  EXPECT_FALSE(idle.passed());
  EXPECT_THAT(idle.findings, IsEmpty());
  EXPECT_THAT(describe(idle), HasSubstr("No answer was judged"));
}

TEST(Unsupported, ModelsFailTheAuditIfTheyAreMoreThanHalf) {
  const auto declining = [](std::uint32_t count) {
    const auto solver = [&](const Model& model) {
      if (count == 0) return Flawed{}(model);
      --count;
      throw Unsupported("<not> this one");
    };
    return audit(solver, {.cases = 0});
  };
  const AuditReport half = declining(23);
  ASSERT_EQ(half.models_posed, 46U);
  EXPECT_TRUE(half.passed());
  const AuditReport more = declining(24);
  EXPECT_FALSE(more.passed());
  EXPECT_THAT(more.findings, IsEmpty());
  EXPECT_THAT(describe(more), HasSubstr("more than half"));
  std::ostringstream xml;
  write_junit_report(xml, more);
  EXPECT_THAT(xml.str(), HasSubstr(R"(tests="47" failures="1" errors="0" skipped="24")"));
  EXPECT_THAT(xml.str(), HasSubstr("Declined: &#60;not&#62; this one</skipped>"));
}

}  // namespace
}  // namespace exactmdp::test
