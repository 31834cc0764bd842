#include "exactmdp/testing/matchers.hpp"

#include <array>
#include <cfenv>

#include <gtest/gtest.h>
#include <gmock/gmock.h>
#ifdef __SSE2_MATH__
#include <pmmintrin.h>
#endif

#include "exactmdp/dp/bellman.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/model/rounded_model.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "exactmdp/testing/models.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Doubles = std::vector<double>;

/// What a matcher says against a subject.
std::string explanation(const auto& matcher, const auto& subject) {
  ::testing::StringMatchResultListener listener;
  EXPECT_FALSE(::testing::ExplainMatchResult(matcher, subject, &listener));
  return listener.str();
}

TEST(Matchers, AcceptValuesUpToExactlyTheTolerance) {
  const Model model = model_from("1>0, 0>1; 2>1", fraction(9, 10));
  EXPECT_THAT((Doubles{18.000001, 20}), AreOptimalValues(model));
  EXPECT_THAT((Doubles{18.0000011, 20}), Not(AreOptimalValues(model)));
  EXPECT_THAT((std::array{18.5F, 20.0F}), AreOptimalValues(model, 0.5));
  EXPECT_THAT(numbers_from("18 20"), AreOptimalValues(model, 0));
  EXPECT_THAT(explanation(AreOptimalValues(model), Doubles{18, NAN}), HasSubstr("state \"1\""));
}

TEST(Matchers, TakeAFloatForItsOwnShortestDecimal) {
  const Model model = model_from("1/10>0", 0);
  EXPECT_THAT(std::vector{0.1F}, AreOptimalValues(model, 0));
  EXPECT_THAT(Doubles{0.1F}, Not(AreOptimalValues(model, 0)));
  EXPECT_EQ(Tolerance(0.1F).value, fraction(1, 10));
  EXPECT_EQ(given_value(NAN), std::nullopt);
}

TEST(Matchers, AcceptAPolicyByItsLoss) {
  const Model model = model_from("1>0, 0>1; 2>1", fraction(9, 10));
  EXPECT_THAT((std::vector{1, 0}), IsEpsilonOptimal(model, 0));
  EXPECT_THAT((std::vector{0, 0}), IsEpsilonOptimal(model, 8));
  EXPECT_THAT(explanation(IsEpsilonOptimal(model, 7.99), std::vector{0, 0}),
              HasSubstr("loss is 8"));
}

TEST(Matchers, AuditASolver) {
  const auto right = [](const Model& model) { return values_answer(model, solve(model).values); };
  const auto wrong = [&](const Model& model) {
    return right(model.with_objective(Objective::min));
  };
  EXPECT_THAT(right, PassesAudit({.cases = 10}));
  EXPECT_THAT(explanation(PassesAudit(), wrong), HasSubstr("The model has 1 state"));
}

Doubles two_arrays(const Model& model, const Doubles& v) {
  return optimal_operator(RoundedModel<double>(model), v);
}

Doubles in_place(const Model& model, const Doubles& v) {
  return optimal_sweep_in_place(RoundedModel<double>(model), v, model.states());
}

TEST(Laws, HoldOfTheBellmanOperators) {
  const auto first_actions = [](const Model& model, const Doubles& v) {
    return policy_operator(RoundedModel<double>(model), first_choices(model), v);
  };
  for (const Law law : {Law::contraction, Law::monotonicity, Law::shift}) {
    EXPECT_THAT(&two_arrays, Obeys(law, {.uneven_actions = true, .minimize = true}));
    EXPECT_THAT(first_actions, Obeys(law, {.cases = 50, .beyond_doubles = true}));
  }
}

TEST(Laws, TellASweepInPlaceByTheShiftAlone) {
  EXPECT_THAT(&in_place, Obeys(Law::contraction));
  EXPECT_THAT(&in_place, Obeys(Law::monotonicity));
  EXPECT_THAT(explanation(Obeys(Law::shift), &in_place), HasSubstr(R"("states": [0, 1],)"));
}

TEST(Laws, EachCatchAFaultOfTheirOwn) {
  const auto barely_discounts_less = [](const Model& model, const Doubles& v) {
    return two_arrays(model.with_discount(model.discount() + power(10, -9)), v);
  };
  const auto subtracts_the_future = [](const Model& model, const Doubles& v) {
    return two_arrays(model, difference(Doubles(v.size()), v));
  };
  EXPECT_THAT(barely_discounts_less, Obeys(Law::monotonicity));
  EXPECT_THAT(explanation(Obeys(Law::contraction), barely_discounts_less),
              HasSubstr(R"("states": [0],)"));
  EXPECT_THAT(subtracts_the_future, Obeys(Law::contraction));
  EXPECT_THAT(subtracts_the_future, Not(Obeys(Law::monotonicity)));
}

TEST(Laws, RejectResultsThatAreNoVectorsOfNumbers) {
  EXPECT_TRUE(
      find_violation(Law::monotonicity, [](auto&, auto& v) { return Doubles(v.size(), NAN); }));
  EXPECT_TRUE(find_violation(Law::monotonicity, [](auto&, auto&) { return Doubles(); }));
  EXPECT_THAT(refusal([] { find_violation(Law::shift, two_arrays, {.terminal_states = true}); }),
              HasSubstr("terminal"));
}

TEST(Laws, RunTheBackupInTheCallersFloatEnvironment) {
  const auto meddling = [](const Model& model, const Doubles& v) {
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    return two_arrays(model, v);
  };
  std::fesetround(FE_UPWARD);
  EXPECT_THAT(meddling, Obeys(Law::shift, {.cases = 0}));
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

#ifdef __SSE2_MATH__
TEST(Matchers, SeeASubnormalErrorUnderFlushToZero) {
  const Model model = model_from("0>0", 0);
  const Doubles values{1e-320};
  const unsigned usual = _mm_getcsr();
  _mm_setcsr(usual | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  EXPECT_THAT(values, Not(AreOptimalValues(model, 0)));
  EXPECT_THAT(values, AreOptimalValues(model, values[0]));
  _mm_setcsr(usual);
}
#endif

TEST(HostileModels, AreThoseOfTheAudit) {
  std::vector<Model> posed;
  const auto recording = [&](const Model& model) {
    return values_answer(posed.emplace_back(model), solve(model).values);
  };
  ASSERT_TRUE(audit(recording, {.seed = 7, .cases = 5}).passed());
  EXPECT_TRUE(hostile_models({.seed = 7, .cases = 5}) == posed);
}

}  // namespace
}  // namespace exactmdp::test
