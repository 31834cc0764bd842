// The rule for when a number is close enough, at each of its edges, in fractions and in doubles.
#include <gmock/gmock.h>

#include "exactmdp/number/parse.hpp"
#include "judge/comparison.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test::tolerance {
namespace {

using enum Decision;

/// A gap and the right number, each as `x` or as `x~radius`.
using Row = std::pair<std::string, std::string>;

Estimate estimate(const std::string& text) {
  const std::size_t cut = text.find('~');
  const std::string value = text.substr(0, cut);
  return {value == "inf" ? Extended::infinity() : Extended(parse_number(value)),
          cut == std::string::npos ? Rational() : parse_number(text.substr(cut + 1))};
}

Claims claims_from(const std::vector<Row>& rows, bool is_loss = false) {
  Claims claims{.is_exact = true, .is_loss = is_loss};
  for (State state = 0; state < rows.size(); ++state) {
    claims.places.push_back({state, state});
    claims.is_exact &= (rows[state].first + rows[state].second).find('~') == std::string::npos;
  }
  claims.exactly = [rows](ClaimPlace place) {
    const auto& [gap, right] = rows[place.index];
    return ExactClaim{Extended(), estimate(right), estimate(gap)};
  };
  claims.in_doubles = [exactly = claims.exactly](ClaimPlace place) {
    const auto ball = [](const Estimate& x) {
      return widened(Ball::around(x.value), Ball::around(x.radius));
    };
    return Claim{place, -1.5, ball(exactly(place).right), ball(exactly(place).gap)};
  };
  return claims;
}

/// A claim, its decision, and that of doubles.
using Expectation = std::tuple<const char*, const char*, Decision, Decision>;

void expect(const JudgeOptions& options, bool is_loss, const std::vector<Expectation>& table) {
  for (const auto& [gap, right, exact, near] : table) {
    const Claims claims = claims_from({{gap, right}}, is_loss);
    const ToleranceRule rule(options, claims);
    EXPECT_EQ(rule.decide(claims.exactly({})), exact) << gap << " beside " << right;
    EXPECT_EQ(rule.decide(claims.in_doubles({})), near) << gap << " beside " << right;
  }
}

const JudgeOptions tenth{.tolerance = fraction(1, 10)};
const JudgeOptions relative_tenth{.tolerance = fraction(1, 10), .relative = true};

TEST(Tolerance, AGivenOneIsMetOrPassedByTheWholeRangeOfTheGap) {
  expect(tenth, false,
         {{"0.1", "5", passes, open},
          {"0.1000000000000000000001", "5", fails, open},
          {"0.05~0.04", "5~1", passes, passes},
          {"0.05~0.06", "5", open, open},
          {"0.2~0.1", "5", open, open},
          {"0.2~0.09", "5~1", fails, fails},
          {"0.2", "1e30", fails, fails},
          {"inf", "inf", fails, fails},
          {"1e400", "5", fails, open}});
  expect({.tolerance = 0}, false, {{"0", "5", passes, passes}, {"1e-400", "5", fails, open}});
}

TEST(Tolerance, ARelativeOneHoldsForEverySizeThatTheRightNumberMayHave) {
  expect(relative_tenth, false,
         {{"1", "-10", passes, open},
          {"0.009", "0.1", passes, passes},
          {"0.011", "0.1", fails, fails},
          {"1e-260", "1e-270", fails, fails},
          {"0.09", "0", passes, passes},
          {"0.11", "0", fails, fails},
          {"0.09", "inf~5", passes, passes},
          {"0.11", "inf~5", fails, fails},
          {"0.9999", "10~0.001", passes, open},
          {"0.99991", "10~0.001", open, open},
          {"1.0001", "10~0.001", open, open},
          {"1.00011", "10~0.001", fails, fails},
          {"0.5", "10~0.004", passes, passes},
          {"0.5", "10~0.006", passes, open},
          {"0.5", "10~0.01", passes, open},
          {"0.5", "10~0.011", open, open},
          {"5", "10~0.011", open, open},
          {"0", "10~0.011", passes, passes},
          {"0.01", "0~1e-9", open, open}});
  expect(
      relative_tenth, true,
      {{"0", "0", passes, passes}, {"1e-9", "0", fails, fails}, {"0.09", "inf", passes, passes}});
  expect({.relative = true}, false,
         {{"0.9e-250", "1e-270", passes, passes},
          {"1.1e-250", "1e-270", fails, fails},
          {"0.9e-250", "0~1", passes, passes},
          {"1.1e-250", "0~1", open, open}});
}

TEST(Tolerance, TheDefaultSharesTheUncertaintyOfTheRightNumbers) {
  expect({}, false,
         {{"1e-6", "1.5", passes, open},
          {"1.1e-6", "3", fails, fails},
          {"0.9e-6", "0", passes, passes},
          {"5.1e-7", "-0.5", fails, fails},
          {"1024", "1152921504606846976", passes, open},
          {"1025", "1152921504606846976", fails, fails},
          {"2.9e-7", "0.5~0.1", passes, passes},
          {"3.1e-7", "0.5~0.1", open, open},
          {"6.9e-7", "0.5~0.1", open, open},
          {"7.1e-7", "0.5~0.1", fails, fails},
          {"0", "1e-9~1e-9", passes, open},
          {"1e-30", "1e-9~1e-9", open, open},
          {"0.9e-6", "1e-9~1e-9", open, open},
          {"1.1e-6", "0~1e-9", fails, fails}});
  Claims of_zeros = claims_from({{"0", "0.5~0.1"}, {"0", "0"}});
  of_zeros.places.erase(of_zeros.places.begin());
  EXPECT_EQ(ToleranceRule({}, of_zeros).value(), usual_tolerance());
  const Claims vague = claims_from({{"0", "0~0.9"}, {"0", "0.5~0.1"}, {"0", "0.01~0.001"}});
  EXPECT_EQ(ToleranceRule({}, vague).decide(ExactClaim{{}, {}, estimate("6e-7")}), open);
  const Claims tiny = claims_from({{"0", "0~1e-3"}, {"0", "1e-9~1e-12"}});
  EXPECT_EQ(ToleranceRule({}, tiny).decide(ExactClaim{{}, {}, estimate("1e-12")}), open);
  for (const char* middle : {"-0.5", "-0.5~1e-9"}) {
    const Claims claims = claims_from({{"0", "0.1"}, {"0", middle}, {"0", "inf"}, {"0", "0.25"}});
    EXPECT_EQ(ToleranceRule({}, claims).value(), parse_number("5e-7"));
  }
}

TEST(Tolerance, AnErrorIsReportedAsItIsJudged) {
  for (const auto& [options, gap, right, error, allowed] :
       {std::tuple(tenth, "3", "-4", 3.0, 0.1), std::tuple(relative_tenth, "3", "-4", 0.75, 0.4),
        std::tuple(relative_tenth, "3", "0.5", 6.0, 0.05),
        std::tuple(relative_tenth, "3", "0", 3.0, 0.1),
        std::tuple(relative_tenth, "3", "inf", 3.0, 0.1),
        std::tuple(relative_tenth, "inf", "4", HUGE_VAL, 0.4),
        std::tuple(JudgeOptions{.relative = true}, "3e-244", "1e-270", 3.0, 1e-250),
        std::tuple(JudgeOptions{.relative = true}, "3", "4", 0.75, 4e-6),
        std::tuple(JudgeOptions{.tolerance = 0, .relative = true}, "3", "4", 0.75, 0.0),
        std::tuple(JudgeOptions(), "3", "0.5~0.1", 3.0, 3e-7),
        std::tuple(JudgeOptions(), "3", "0~1e-9", 3.0, 1e-6)}) {
    const Claims claims = claims_from({{gap, right}});
    const ToleranceRule rule(options, claims);
    EXPECT_DOUBLE_EQ(nearest_double(rule.error(claims.exactly({}))), error) << right;
    EXPECT_DOUBLE_EQ(rule.error(claims.in_doubles({})), error) << right;
    EXPECT_NEAR(rule.allowed(claims.in_doubles({}).right.center), allowed, 1e-12 * allowed)
        << right;
  }
  EXPECT_EQ(ToleranceRule(relative_tenth, claims_from({}, true)).allowed(0), 0);
}

std::optional<Comparison> compared(const std::vector<Row>& rows) {
  const Claims claims = claims_from(rows);
  return compare(model_from("0>0; 0>1; 0>2; 0>3", 1), claims, ToleranceRule(tenth, claims));
}

TEST(Tolerance, AnOpenClaimLeavesTheVerdictOpenUnlessAnotherFails) {
  EXPECT_FALSE(compared({{"0", "1"}, {"0.1~0.1", "1"}}));
  const auto [finding, failures] =
      compared({{"0", "1~0.5"}, {"9~9", "1"}, {"0.6", "-2"}, {"0.6", "1"}}).value();
  EXPECT_FALSE(finding.passed);
  EXPECT_EQ(finding.worst_state, 2U);
  EXPECT_EQ(finding.right, Rational(-2));
  EXPECT_FALSE(finding.worst_action);
  EXPECT_GE(finding.uncertainty, 9);
  EXPECT_THAT(finding.errors, testing::ElementsAre(0, testing::IsNan(), 0.6, 0.6));
  ASSERT_EQ(failures.size(), 3U);
  EXPECT_DOUBLE_EQ(failures[1].excess, 0.5);
  EXPECT_EQ(failures[1].size, 2);
  EXPECT_EQ(failures[2].size, 1.5);
  // Fractions tell apart what doubles cannot.
  EXPECT_EQ(compared({{"1", "1"}, {"1.00000000000000000001", "1"}}).value().finding.worst_state,
            1U);
  EXPECT_TRUE(compared({{"0.05~0.05", "1"}}).value().finding.passed);
}

TEST(Tolerance, AFailureThatDoublesCannotSeeHasItsExactGap) {
  Claims claims = claims_from({{"0.25", "1e20"}});
  claims.in_doubles = [](ClaimPlace place) { return Claim{place, 1e20, {1e20, 1e4}, {0, 2e4}}; };
  EXPECT_EQ(compare(model_from("0>0", 1), claims, ToleranceRule(tenth, claims))
                .value()
                .failures.at(0)
                .gap,
            0.25);
}

TEST(Tolerance, TheUncertaintyCoversEveryClaimAndNotOnlyTheWorst) {
  // Only fractions decide the first two claims, and doubles the last.
  for (const Row& vague : {Row{"0.05~0.05", "1"}, Row{"0.1", "1~0.05"}, Row{"0", "1~0.05"}}) {
    const Finding finding = compared({{"0.1", "1"}, vague, {"0.1", "1"}}).value().finding;
    EXPECT_EQ(finding.worst_state, 0U);
    EXPECT_GE(finding.uncertainty, fraction(1, 20));
  }
}

TEST(Tolerance, OfTwoStepsTheWorseStandsAndTheEarlierAmongEquals) {
  const auto at = [](std::uint64_t step, bool passed, int error, int uncertainty) {
    return Finding{
        .passed = passed, .error = Rational(error), .uncertainty = uncertainty, .worst_step = step};
  };
  for (auto [first, later, worst_step] : {std::tuple(at(0, true, 1, 7), at(1, true, 2, 0), 1U),
                                          std::tuple(at(0, true, 1, 0), at(1, true, 1, 7), 0U),
                                          std::tuple(at(0, true, 2, 7), at(1, false, 1, 7), 1U),
                                          std::tuple(at(0, false, 1, 7), at(1, true, 2, 0), 0U)}) {
    merge_later_step(first, later);
    EXPECT_EQ(first.worst_step, worst_step);
    EXPECT_EQ(first.uncertainty, 7);
  }
}

}  // namespace
}  // namespace exactmdp::test::tolerance
