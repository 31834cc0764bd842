#include "exactmdp/audit/cases.hpp"

#include <set>
#include <sstream>

#include <gtest/gtest.h>

#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/graph/termination.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp::test {
namespace {

std::vector<AuditCase> all_cases(const AuditOptions& options) {
  const CaseSequence sequence(options);
  std::vector<AuditCase> cases;
  cases.reserve(sequence.size());
  for (std::uint32_t index = 0; index < sequence.size(); ++index) cases.push_back(sequence[index]);
  return cases;
}

void expect_plain_and_fair(const AuditCase& audit_case, const Rational& tolerance) {
  const PosedModel posed = pose(audit_case);
  const Model& model = posed.model;
  SCOPED_TRACE(to_json_line(posed));
  ASSERT_LT(model.discount(), 1);
  EXPECT_EQ(model.objective(), Objective::max);
  for (const State state : model.states()) {
    EXPECT_FALSE(model.is_terminal(state));
    EXPECT_EQ(model.choices(state).size(), model.choices(0).size());
  }
  for (const ListedOutcome& outcome : posed.outcomes) {
    EXPECT_EQ(denominator(outcome.probability * 1'000'000), 1);
    EXPECT_TRUE(to_exact_decimal(outcome.reward));
    EXPECT_LE(64 * power(2, -53) * abs(outcome.reward) / power(1 - model.discount(), 2), tolerance);
  }
}

TEST(AuditCases, AreFairToDoublesAtEveryTolerance) {
  for (const int exponent : {-2, -6, -12}) {
    const AuditOptions options{.tolerance = power(10, exponent)};
    for (const AuditCase& next : all_cases(options))
      expect_plain_and_fair(next, *options.tolerance);
  }
}

TEST(AuditCases, StayFairWhileTheyShrink) {
  const AuditOptions options{.tolerance = power(10, -10)};
  int tried = 0;
  for (std::uint32_t index = 0; index < 9; ++index) {
    shrink_case(random_case(options, index), options, [&](const AuditCase& candidate) {
      expect_plain_and_fair(candidate, *options.tolerance);
      return ++tried % 5 == 0;
    });
  }
  EXPECT_GT(tried, 100);
}

TEST(AuditCases, ReadBackAsTheModelsThatAreJudged) {
  const AuditOptions widest{.undiscounted = Undiscounted::any,
                            .uneven_actions = true,
                            .minimize = true,
                            .beyond_doubles = true};
  for (const AuditOptions& options : {AuditOptions{}, widest}) {
    for (const AuditCase& next : all_cases(options)) {
      const PosedModel posed = pose(next);
      std::istringstream line(to_json_line(posed));
      const ModelFile file = read_json_model(line, {.strict = true, .keep_outcomes = true});
      EXPECT_TRUE(file.model == posed.model) << line.str();
      EXPECT_EQ(to_json_line({file.model, file.outcomes}), line.str());
    }
  }
}

TEST(AuditCases, DependOnTheSeedAndTheIndexAlone) {
  EXPECT_EQ(random_case({.cases = 5}, 2).draft, random_case({.cases = 500}, 2).draft);
  std::set<std::string> lines;
  for (const std::uint64_t seed : {1, 2}) {
    for (std::uint32_t index = 0; index < 100; ++index) {
      lines.insert(to_json_line(pose(random_case({.seed = seed}, index))));
    }
  }
  EXPECT_GT(lines.size(), 190U);
}

TEST(AuditCases, KeepWithinTheLimitsOnTheDiscount) {
  const AuditOptions options{.min_discount = fraction(3, 5), .max_discount = fraction(4, 5)};
  const auto discounts_under = [](const AuditOptions& limits) {
    std::set<Rational> discounts;
    for (const AuditCase& next : all_cases(limits)) discounts.insert(next.draft.discount);
    return discounts;
  };
  EXPECT_EQ(discounts_under(options),
            (std::set{options.min_discount, fraction(3, 4), options.max_discount}));
  EXPECT_EQ(discounts_under({.min_discount = 1}), std::set<Rational>{1});
  EXPECT_EQ(discounts_under({.min_discount = 1, .horizon = 5}), std::set<Rational>{1});
  EXPECT_TRUE(discounts_under({.horizon = 5}).contains(1));
  EXPECT_FALSE(discounts_under({.max_discount = fraction(1, 2), .horizon = 5}).contains(1));
}

TEST(AuditCases, IncludeSomeWithDozensOfStatesAndActions) {
  const auto is_large = [](const AuditCase& next) {
    return next.draft.states.size() > 32 && next.draft.states[0].actions.size() >= 24;
  };
  EXPECT_TRUE(std::ranges::any_of(all_cases({}), is_large));
}

TEST(AuditCases, HaveOneGainIfTheyMustBeUnichain) {
  for (const bool unichain : {false, true}) {
    const AuditOptions options{.cases = 60, .criterion = Criterion::average, .unichain = unichain};
    const auto has_one_gain = [&](const AuditCase& next) {
      const Solution best = solve(to_model(next.draft), question_of(options));
      return std::ranges::count(best.values, best.values.front()) == std::ssize(best.values);
    };
    EXPECT_EQ(std::ranges::all_of(all_cases(options), has_one_gain), unichain);
  }
}

TEST(AuditCases, AtDiscountOneAreOfTheKindAskedFor) {
  for (const auto kind : {Undiscounted::proper, Undiscounted::finite, Undiscounted::any}) {
    int undiscounted = 0;
    int endless = 0;
    int infinite = 0;
    for (const AuditCase& next : all_cases({.undiscounted = kind, .minimize = true})) {
      if (next.draft.discount < 1) continue;
      const Model model = to_model(next.draft);
      ++undiscounted;
      endless += state_with_endless_policy(model) ? 1 : 0;
      infinite += std::ranges::all_of(solve(model).values, &Extended::is_finite) ? 0 : 1;
    }
    EXPECT_GT(undiscounted, 50);
    EXPECT_EQ(endless > 0, kind >= Undiscounted::finite);
    EXPECT_EQ(infinite > 0, kind == Undiscounted::any);
  }
}

TEST(ShrinkCase, ReachesTheSimplestFailingModel) {
  const auto has_large_loss = [](const AuditCase& candidate) {
    return std::ranges::any_of(pose(candidate).outcomes,
                               [](const ListedOutcome& outcome) { return outcome.reward < -1; });
  };
  const AuditCase start = random_case({}, 3);
  ASSERT_TRUE(has_large_loss(start));
  const ShrunkCase shrunk = shrink_case(start, {}, has_large_loss);
  const PosedModel posed = pose(shrunk.smallest);
  EXPECT_TRUE(shrunk.finished);
  ASSERT_EQ(posed.outcomes.size(), 1U);
  EXPECT_GE(posed.outcomes[0].reward, -3);
  EXPECT_EQ(posed.model.discount(), fraction(1, 2));
  EXPECT_FALSE(shrink_case(start, {.shrink_time = Seconds(0)}, has_large_loss).finished);
}

}  // namespace
}  // namespace exactmdp::test
