#include "exactmdp/oracle/solve.hpp"

#include <gmock/gmock.h>

#include "exactmdp/generators/models.hpp"
#include "exactmdp/model/rebuild.hpp"
#include "oracle/exact/steps.hpp"
#include "tests/support/claims.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/laurent.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

std::string in_words(const std::vector<Extended>& values) {
  std::string text;
  for (const Extended& value : values) text += (text.empty() ? "" : " ") + to_text(value);
  return text;
}

std::string undiscounted_values(std::string_view notation, Objective objective = Objective::max) {
  return in_words(solve(model_from(notation, 1, objective)).values);
}

TEST(Solve, LeavesAFreeLoopThatIsGreedyToo) {
  const Solution solution = solve(model_from("0>0, 1>end", 1));
  EXPECT_EQ(in_words(solution.values), "1 0");
  EXPECT_EQ(solution.policy[0], 1U);
  EXPECT_EQ(solution.greedy[0], (std::vector<Choice>{0, 1}));
}

TEST(Solve, StaysInAFreeLoopWhereLeavingCosts) {
  EXPECT_EQ(undiscounted_values("-1>end, 0>0"), "0 0");
  EXPECT_EQ(undiscounted_values("1>end, 0>0", Objective::min), "0 0");
}

TEST(Solve, GivesInfiniteValuesNoGreedyActions) {
  const Solution solution = solve(model_from("5>end, 1/1000>0; -1>1", 1));
  EXPECT_EQ(in_words(solution.values), "inf -inf 0");
  EXPECT_THAT(solution.greedy[0], ::testing::IsEmpty());
  EXPECT_THAT(solution.greedy[1], ::testing::IsEmpty());
}

TEST(Solve, AveragesATotalThatOscillates) {
  EXPECT_EQ(undiscounted_values("1>1; -1>0"), "1/2 -1/2");
}

TEST(Solve, GivesAFiniteValueWhereGainsOfBothSignsCancel) {
  EXPECT_EQ(undiscounted_values("3>1:1/2 + 2:1/2; 1>1; -1>2"), "3 inf -inf");
  // The bias of a state of infinite value counts, so the policy must be right there too.
  EXPECT_EQ(undiscounted_values("0>1:1/2 + 2:1/2; 1>1, 9>3; -1>2; 1>3"), "4 inf -inf inf");
}

TEST(Solve, SeesWhatDoublesCannot) {
  EXPECT_EQ(undiscounted_values("1000000>end, 1e-400>0"), "inf 0");
  EXPECT_EQ(solve(model_from("1e400>1, 2e400>1; 0>0", fraction(1, 2))).values[0],
            Extended(power(10, 400) * 8 / 3));
  const Model near_tie = model_from("1>0, 1.0000000000000000000000001>0", fraction(9, 10));
  EXPECT_EQ(solve(near_tie).greedy[0], std::vector<Choice>{1});
}

TEST(Solve, RanksNearTiesBetweenLongFractions) {
  for (const int size : {0, -330, 330}) {
    for (int gap = 10; gap <= 20; ++gap) {
      const Rational reward = power(10, size) * (1 + power(3, -999));
      const Model model = with_rewards(model_from("0>0, 0>0, 0>0", fraction(1, 3)), [&](Choice c) {
        return c == 0 ? reward * (1 - power(10, -gap)) : reward;
      });
      EXPECT_EQ(solve(model).greedy[0], (std::vector<Choice>{1, 2}));
    }
  }
}

TEST(Solve, AgreesWithEnumerationBelowDiscountOne) {
  check_property([] {
    const Model model = to_model(*model_drafts());
    RC_ASSERT(Truth(model).confirms(solve(model)));
  });
}

/// The guess is usually optimal already, which would leave the exact improvement untested.
Solution solve_from(const Model& model, const Policy& start) {
  const OracleOptions options;
  oracle::WorkMonitor monitor(options);
  return oracle::iterate_exactly(model, start, monitor);
}

TEST(Solve, AgreesWithEnumerationAtDiscountOneFromAnyFirstPolicy) {
  check_property([] {
    const Model model = to_model(*undiscounted_drafts({.max_states = 5}));
    const Truth truth(model);
    RC_ASSERT(truth.confirms(solve(model)));
    RC_ASSERT(truth.confirms(solve_from(model, *rc::gen::elementOf(all_policies(model)))));
  });
}

TEST(Solve, RecoversFromAnyGuessBelowDiscountOne) {
  check_property([] {
    const Model model = to_model(*model_drafts());
    RC_ASSERT(Truth(model).confirms(solve_from(model, *rc::gen::elementOf(all_policies(model)))));
  });
}

TEST(Evaluate, AgreesWithTheLimitOfTheDiscountedValue) {
  check_property([] {
    const Model model = to_model(*undiscounted_drafts());
    const Policy policy = *rc::gen::elementOf(all_policies(model));
    RC_ASSERT(evaluate(model, policy) == limit_of(true_terms(model, policy)));
    const auto uniform = uniform_policy(model);
    RC_ASSERT(evaluate(model, uniform) == limit_of(true_terms(model, uniform)));

    const Model discounted = model.with_discount(fraction(9, 10));
    const std::vector<Rational> values = true_value(discounted, uniform);
    RC_ASSERT(evaluate(discounted, uniform) == std::vector<Extended>(values.begin(), values.end()));
  });
}

TEST(Evaluate, RefusesAPolicyOfAnotherModel) {
  EXPECT_THAT(refusal([] { evaluate(model_from("0>1; 0>0", 1), Policy{0}); }),
              ::testing::HasSubstr("the model needs 2"));
}

}  // namespace
}  // namespace exactmdp::test
