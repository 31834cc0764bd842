#include <gmock/gmock.h>

#include "exactmdp/certificate/detail/residuals.hpp"
#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/dp/certifier.hpp"
#include "exactmdp/dp/greedy.hpp"
#include "exactmdp/generators/models.hpp"
#include "exactmdp/graph/termination.hpp"
#include "tests/certificate/both_ways.hpp"
#include "tests/support/bounds.hpp"
#include "tests/support/claims.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

using ::testing::HasSubstr;

Solution within(PackedValues values, Policy policy, const Rational& error = 0,
                const Rational& loss = 0) {
  return {.values = std::move(values),
          .policy = std::move(policy),
          .accuracy = Accuracy::bounded,
          .error_bound = error,
          .policy_loss_bound = loss};
}

/// Makes the solution a rounding of an exact one.
void rest_on(Solution& solution, const Solution& exact) {
  solution.greedy = exact.greedy;
  solution.certificate = rounded(exact, 1).certificate;
}

std::string objection(const Model& model, const Solution& solution) {
  const Verification result = verify_both_ways(model, solution);
  return result.accepted() ? "accepted" : describe(model, *result.rejection);
}

/// A model below discount 1, or one at discount 1 where some policy ends, often at a cost.
Model draw_model_that_can_end() {
  ModelDraft draft = *model_drafts({.largest_exponent = 3});
  if (*rc::gen::arbitrary<bool>() || !proper_policy(to_model(draft))) return to_model(draft);
  draft.discount = 1;
  if (!state_with_endless_policy(to_model(draft))) return to_model(draft);
  for (DraftState& state : draft.states) {
    for (DraftAction& action : state.actions) {
      action.reward = (1 + abs(action.reward)) * (draft.objective == Objective::max ? -1 : 1);
    }
  }
  return to_model(draft);
}

/// Decimals near the optimal values, and a policy that is greedy for them or any other.
Solution draw_near_optimum(const Model& model) {
  const Rational unit = power(10, -*rc::gen::element(0, 1, 3, 9, 30));
  std::vector<Rational> values = true_optimum(model);
  for (const State state : model.states()) {
    const int noise = model.is_terminal(state) ? 0 : *rc::gen::element(0, 0, 1, -1, 40, -40);
    values[state] = round_to_unit(values[state], unit) + noise * unit;
  }
  Solution solution = within(packed(values), greedy_policy(model, values));
  if (*rc::gen::arbitrary<bool>()) solution.policy = *rc::gen::elementOf(all_policies(model));
  if (model.discount() == 1 && !state_with_endless_policy(model)) {
    solution.certificate = Durations{packed(longest_durations(model))};
  }
  return solution;
}

TEST(VerifyBounded, AcceptsWhatTheCertifierProves) {
  check_property(
      [] {
        const Model model = draw_model_that_can_end();
        Solution solution = draw_near_optimum(model);
        std::vector<Rational> values;
        for (const Extended& value : solution.values.unpacked()) values.push_back(value.finite());
        const auto proved = Certifier(model).certify(values, solution.policy);
        if (!proved) return;
        solution.error_bound = proved->error_bound;
        solution.policy_loss_bound = proved->policy_loss_bound;
        RC_ASSERT(objection(model, solution) == "accepted");
      },
      500);
}

TEST(VerifyBounded, RejectsEveryBoundThatIsFalseByAHair) {
  check_property(
      [] {
        const Model model = draw_model_that_can_end();
        Solution solution = draw_near_optimum(model);
        if (solution.proved_by<Durations>() != nullptr && *rc::gen::arbitrary<bool>()) {
          std::vector<Rational> durations = longest_durations(model);
          for (Rational& duration : durations)
            duration *= fraction(*rc::gen::element(0, 1, 9, -10), 10);
          solution.certificate = Durations{packed(durations)};
        }
        const TrueErrors truth = true_errors(model, solution);
        const Rational ample = power(10, 30);
        const auto just_below = [&](const Extended& x) {
          return x.is_finite() ? x.finite() - power(10, -60) : ample;
        };
        solution.error_bound = just_below(truth.error);
        solution.policy_loss_bound = ample;
        RC_ASSERT(!verify_both_ways(model, solution).accepted());
        solution.error_bound = ample;
        solution.policy_loss_bound = just_below(truth.policy_loss);
        RC_ASSERT(!verify_both_ways(model, solution).accepted());
        solution.policy_loss_bound = 0;
        if (truth.policy_loss.sign() > 0) RC_ASSERT(!verify_both_ways(model, solution).accepted());
      },
      500);
}

TEST(VerifyBounded, QuickResidualsEncloseTheExactOnes) {
  int compared = 0;
  check_property(
      [&] {
        const Model model = to_model(*model_drafts());
        Decimals decimals{.places = *rc::gen::element(-2, 0, 6, 12)};
        const std::int64_t size = std::int64_t{1} << *rc::gen::element(3, 30, 57, 59);
        for ([[maybe_unused]] const State state : model.states()) {
          decimals.counts.push_back(*rc::gen::resize(100, rc::gen::inRange(-size, size + 1)));
        }
        const PackedValues values(decimals);
        const Policy policy = *rc::gen::elementOf(all_policies(model));
        const Model paying = *rc::gen::arbitrary<bool>() ? model : model.counting_steps();
        const auto quick = enclosed_residuals(paying, values, policy);
        if (!quick) return;
        ++compared;
        const auto exact = exact_residuals(paying, values, policy);
        // Doubles lose a few last bits of the largest number that an advantage is made of.
        Rational largest = size * power(10, -decimals.places);
        for (const Rational& number : paying.exact_rows().numbers)
          largest = std::max(largest, abs(number));
        for (const Rational& excess :
             {exact.lowest - quick->lowest, quick->highest - exact.highest,
              exact.lowest_taken - quick->lowest_taken, (quick->shortfall - exact.shortfall) / 2}) {
          RC_ASSERT(excess >= 0);
          RC_ASSERT(excess <= largest * power(2, -46));
        }
        RC_ASSERT(quick->lead <= exact.lead);
        RC_ASSERT(quick->lead.has_value() == exact.lead.has_value());
      },
      500);
  EXPECT_GT(compared, 200);
}

TEST(VerifyBounded, TheErrorBoundIsSharp) {
  const Model model = model_from("1>0", fraction(9, 10));
  Solution solution = within(packed({fraction(99, 10)}), {0}, fraction(1, 10), 0);
  EXPECT_EQ(objection(model, solution), "accepted");
  solution.error_bound -= power(10, -40);
  EXPECT_THAT(objection(model, solution), HasSubstr("the error bound that follows is 0.1,"));
}

TEST(VerifyBounded, NeedsNoLeadOverACopyOfTheSameChoice) {
  const Solution solution = within(packed({fraction(19, 10), 0}), {0, 2}, 1, 0);
  EXPECT_EQ(objection(model_from("1>0, 1>0; 0>1", fraction(1, 2)), solution), "accepted");
  EXPECT_THAT(objection(model_from("1>0, 1.99>1; 0>1", fraction(1, 2)), solution),
              HasSubstr("loss"));
}

TEST(VerifyBounded, AResidualOfZeroProvesNothingBesideAFreeLoop) {
  const Model model = model_from("0>0, 1>end", 1);
  Solution solution = within(packed({5, 0}), {0, 2}, 1, 1);
  EXPECT_THAT(objection(model, solution), HasSubstr("a limit on the number of steps"));
  solution.certificate = Durations{packed({1000, 0})};
  EXPECT_THAT(objection(model, solution), HasSubstr("a limit on the number of steps"));
}

TEST(VerifyBounded, RejectsAShiftOfTheTerminalStateAtDiscountOne) {
  Solution solution = within(packed({6, 5}), {0, 1});
  solution.certificate = Durations{packed({1, 0})};
  EXPECT_THAT(objection(model_from("1>end", 1), solution), HasSubstr("terminal state must be 0"));
}

TEST(VerifyBounded, HoldsARoundingAgainstTheExactSolutionAndChecksThatToo) {
  const Model model = model_from("0>0, 1/3>end", 1);
  const Policy leave = policy_from(model, {1});
  Solution right = within(packed({fraction(33, 100), 0}), leave, fraction(1, 300));
  rest_on(right, claim_for(model, leave));
  EXPECT_EQ(objection(model, right), "accepted");
  Solution wrong = right;
  wrong.error_bound = fraction(1, 301);
  EXPECT_THAT(objection(model, wrong), HasSubstr("further from the exact one"));
  wrong = right;
  wrong.policy = first_choices(model);
  EXPECT_THAT(objection(model, wrong), HasSubstr("does not attain"));
  wrong.values = packed({0, 0});
  rest_on(wrong, claim_for(model, wrong.policy));
  EXPECT_THAT(objection(model, wrong), HasSubstr("does better"));
}

TEST(VerifyBounded, RejectsWhatDoesNotFit) {
  const Model model = model_from("1>0; 1>1", fraction(1, 2));
  EXPECT_THAT(objection(model, within(packed({2}), {0, 1}, 1, 1)), HasSubstr("one entry for each"));
  EXPECT_THAT(objection(model, within(packed({2, 2}), {1, 1}, 1, 1)),
              HasSubstr("none of this state's"));
  EXPECT_THAT(objection(model, within(packed({2, 2}), {0, 1}, -1, 1)), HasSubstr("negative"));
  const std::vector<Extended> infinite{Extended::infinity(), Rational(2)};
  EXPECT_THAT(objection(model, within(infinite, {0, 1}, 1, 1)), HasSubstr("infinite"));
}

TEST(PackedValues, GivesBackWhatItWasGiven) {
  for (const auto& [text, is_short] : {std::pair{"1.25 -3 0", true},
                                       {"1e-30 0", true},
                                       {"1/3 1", false},
                                       {"1e19 1", false},
                                       {"1e-30 1", false}}) {
    const std::vector<Rational> numbers = numbers_from(text);
    const PackedValues values = packed(numbers);
    EXPECT_EQ(values.decimals() != nullptr, is_short) << text;
    EXPECT_EQ(values.unpacked(), std::vector<Extended>(numbers.begin(), numbers.end()));
    EXPECT_EQ(values[1], Extended(numbers[1]));
  }
  EXPECT_EQ(packed(numbers_from("1.25 -3")).largest_magnitude(), Extended(Rational(3)));
}

TEST(ShortBound, RoundsUpButNotPastTheTolerance) {
  EXPECT_EQ(short_bound(fraction(1, 3), 1), fraction(334, 1000));
  EXPECT_EQ(short_bound(fraction(1, 3), fraction(3335, 10000)), fraction(3335, 10000));
  EXPECT_EQ(short_bound(12345, 1), 12400);
  EXPECT_EQ(short_bound(power(10, -6000), 1), power(10, -102));
  EXPECT_EQ(short_bound(fraction(1, 10), 1), fraction(1, 10));
}

}  // namespace
}  // namespace exactmdp::test
