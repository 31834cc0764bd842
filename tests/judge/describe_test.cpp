// What the text of a verdict says, and when.
#include <gmock/gmock.h>

#include "exactmdp/exactmdp.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test::describing {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> lines_of(const Verdict& verdict, const JudgeOptions& options = {1}) {
  std::istringstream text(describe(model_from("0>0; 0>0, 0>1", 1), verdict, options));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

auto says(const auto&... parts) {
  return AllOf(HasSubstr(parts)...);
}

auto omits(const char* part) {
  return Not(HasSubstr(part));
}

const Rational third = fraction(1, 3);
const Finding failed{
    .worst_state = 1, .error = 2 * third, .given = Rational(1), .right = third, .tolerance = third};
const Finding passed{
    .passed = true, .error = third, .given = 2 * third, .right = third, .tolerance = third};
const Finding perfect{.passed = true, .given = third, .right = third};

TEST(Describe, AFindingGivesItsNumbersAndWhereTheyAre) {
  EXPECT_THAT(
      lines_of({.values = failed, .policy = perfect}),
      ElementsAre(AllOf(says("Values: FAIL", "error is 0.666667,", "tolerance is 0.333333."),
                        omits("relative")),
                  AllOf(says(R"(state "1":)", "is 1,", "is 0.333333333333."), omits("step")),
                  says("Policy: pass", "loss is 0,")));
  Finding full = failed;
  full.given = std::nullopt;
  full.right = Extended::infinity(-1);
  full.causes = {{CauseKind::not_a_number, "one"}, {CauseKind::flipped_sign, "two"}};
  full.uncertainty = third;
  full.worst_action = 2;
  full.regret = 2 * third;
  full.worst_step = 4;
  EXPECT_THAT(lines_of({.q_values = full, .relative = true}),
              ElementsAre(says("Q-values: FAIL", "relative error"),
                          says(R"(step 4, state "1", action "1")", "NaN", "-inf"),
                          says("regret", "0.666667."), says("within 0.334 "), says("Cause: one"),
                          says("Cause: two")));
}

TEST(Describe, AClaimedBoundIsAbsoluteAndHasAPlaceOnlyIfItIsFalse) {
  Finding uncertain = passed;
  uncertain.uncertainty = 1;
  EXPECT_THAT(lines_of({.bounds = uncertain, .relative = true}),
              ElementsAre(AllOf(says("Bounds: pass", "claimed bound is"), omits("relative"))));
  EXPECT_THAT(lines_of({.bounds = failed}), ElementsAre(says("Bounds: FAIL"), says("state")));
  EXPECT_THAT(lines_of({.values = passed}), ElementsAre(says("Values: pass"), says("state")));
}

TEST(Describe, AVerdictThatSeemsToContradictItsNumbersIsExplained) {
  Finding spared = failed;
  spared.passed = true;
  EXPECT_THAT(lines_of({.values = spared}).at(1), says("last bits"));
  Finding strict = passed;
  strict.passed = false;
  EXPECT_THAT(lines_of({.policy = strict}).at(1), says("optimum of 0"));
}

TEST(Describe, FailingNumbersGetTheDigitsThatTellThemApart) {
  const auto digits_shown = [](bool passes, const Rational& gap) {
    const Finding finding{.passed = passes,
                          .error = Rational(1),
                          .given = third + gap,
                          .right = third,
                          .tolerance = passes ? 1 : 0};
    const std::string line = lines_of({.values = finding}).at(1);
    return std::ranges::count(line.substr(line.rfind(' ')), '3');
  };
  EXPECT_EQ(digits_shown(true, power(10, -20)), 12);
  EXPECT_EQ(digits_shown(false, 0), 12);
  EXPECT_EQ(digits_shown(false, power(10, -20)), 24);
  EXPECT_EQ(digits_shown(false, power(10, -200)), 96);
}

TEST(Describe, TheLastLinesSayWhatTheVerdictIsAbout) {
  Finding greedy = failed;
  EXPECT_THAT(lines_of({.greedy_policy = greedy}),
              ElementsAre(AllOf(says("0.666667."), omits("relative"), omits("regret"))));
  greedy.regret = third;
  EXPECT_THAT(lines_of({.greedy_policy = greedy, .relative = true}),
              ElementsAre(says("relative loss", "regret of 0.333333.")));
  EXPECT_THAT(lines_of({}, {.tolerance = 1, .states = JudgedStates::start}),
              ElementsAre(says("starts")));
  EXPECT_THAT(lines_of({}, {.tolerance = 1, .states = JudgedStates::reachable}),
              ElementsAre(says("can act")));
  EXPECT_THAT(lines_of({.tolerance = power(10, -6)}, {}), ElementsAre());
  EXPECT_THAT(lines_of({.tolerance = power(10, -7)}, {}), ElementsAre(says("are small")));
  EXPECT_THAT(lines_of({.reading = Reading::repaired}), ElementsAre(says("sum to 1")));
  EXPECT_THAT(lines_of({.reading = Reading::as_held}), ElementsAre(says("as a solver holds")));
  EXPECT_THAT(lines_of({.notes = {"One", "Two"}}), ElementsAre("One.", "Two."));
}

}  // namespace
}  // namespace exactmdp::test::describing
