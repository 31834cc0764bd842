// The solver runs in its caller's floating-point environment, and the audit in the default one.
#include <cfenv>

#include <gtest/gtest.h>

#include "exactmdp/audit/answers.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp::test {
namespace {

class FloatEnvironment : public ::testing::Test {
  void TearDown() override { std::fesetenv(FE_DFL_ENV); }
};

/// Is a little off, so that the search and the shrinking, which both use doubles, have work to do.
Answer slightly_off(const Model& model) {
  const DefaultFloatEnvironment environment;
  std::vector<double> values = solve(model).values.nearest_doubles();
  values.back() *= 1.001;
  return values_answer(model, values);
}

TEST_F(FloatEnvironment, OfTheCallerIsTheSolversAndChangesNoModel) {
  const auto audit_under = [](int callers, int left_by_solver) {
    std::string posed;
    const auto solver = [&](const Model& model) {
      EXPECT_EQ(std::fegetround(), callers);
      std::fesetround(left_by_solver);
      for (Choice choice = 0; choice < model.choice_count(); ++choice)
        posed += model.reward(choice).str() + ' ';
      return slightly_off(model);
    };
    const auto on_progress = [&](const OracleProgress&) { std::fesetround(left_by_solver); };
    std::fesetround(callers);
    const AuditReport report = audit(solver, {.cases = 40, .on_progress = on_progress});
    EXPECT_EQ(std::fegetround(), callers);
    return posed + describe(report);
  };
  const std::string usual = audit_under(FE_TONEAREST, FE_TONEAREST);
  EXPECT_EQ(audit_under(FE_UPWARD, FE_DOWNWARD), usual);
  EXPECT_EQ(audit_under(FE_TONEAREST, FE_UPWARD), usual);
}

#ifdef __GLIBC__
TEST_F(FloatEnvironment, WithTrapsDoesNotStopTheAuditsOwnWork) {
  const auto solver = [](const Model& model) {
    Answer answer = slightly_off(model);
    feenableexcept(FE_ALL_EXCEPT);
    return answer;
  };
  EXPECT_FALSE(audit(solver, {.cases = 20}).passed());
  EXPECT_EQ(fegetexcept(), 0);
}
#endif

}  // namespace
}  // namespace exactmdp::test
