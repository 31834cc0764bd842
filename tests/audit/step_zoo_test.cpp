#include "tests/audit/step_zoo.hpp"

#include <algorithm>

#include <gtest/gtest.h>
#include <fmt/format.h>

#include "exactmdp/audit/report.hpp"

namespace exactmdp::test {
namespace {

class StepInZoo : public ::testing::TestWithParam<StepSpecimen> {};

TEST_P(StepInZoo, PassesJustIfItIsCorrect) {
  AuditOptions options = GetParam().options;
  options.fail_fast = true;
  if (GetParam().is_correct) options.cases = 40;
  const AuditReport report = GetParam().audit(options);
  ASSERT_EQ(report.passed(), GetParam().is_correct) << describe(report);
  if (report.passed()) return;
  const Counterexample& found = *report.counterexample;
  EXPECT_TRUE(found.repeats);
  EXPECT_TRUE(found.fully_shrunk);
  // A root mean square needs five states to hide a factor of 2.
  const bool needs_five =
      options.state_rewards || GetParam().name.find("mean_square") != std::string::npos;
  EXPECT_LE(found.posed.model.visible_state_count(), needs_five ? 5U : 3U) << describe(report);
  if (options.step) {
    EXPECT_EQ(found.fault.kind, FaultKind::wrong_answer) << describe(report);
    EXPECT_GT(found.fault.error, found.fault.limit);
    EXPECT_FALSE(found.fault.theorem.id.empty());
  }
}

INSTANTIATE_TEST_SUITE_P(Zoo, StepInZoo, ::testing::ValuesIn(step_zoo()),
                         [](const auto& named) { return named.param.name; });

// This takes minutes, and is run by hand: see docs/audit-results.md.
TEST(DISABLED_ZooRates, EachFaultyStepIsCaughtOnAtLeast19Of20SeedsAndNoCorrectOneOnAny) {
  for (const auto& [name, is_correct, own_options, audit] : step_zoo()) {
    AuditOptions options = own_options;
    options.fail_fast = true;
    options.shrink_time = Seconds(0);
    int failed = 0;
    std::uint32_t most_models = 0;
    for (options.seed = 1; options.seed <= 20; ++options.seed) {
      const AuditReport report = audit(options);
      failed += report.passed() ? 0 : 1;
      most_models = std::max(most_models, report.models_posed);
    }
    fmt::print("{:<7} {:<64} fails on {:>2} of 20 seeds, within {:>3} models\n",
               is_correct ? "correct" : "faulty", name, failed, most_models);
    EXPECT_TRUE(is_correct ? failed == 0 : failed >= 19) << name;
  }
}

}  // namespace
}  // namespace exactmdp::test
