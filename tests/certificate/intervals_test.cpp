// Forged intervals, and the checker's doubles against its exact arithmetic.
#include <gmock/gmock.h>

#include "certificate/excess.hpp"
#include "exactmdp/exactmdp.hpp"
#include "exactmdp/generators/models.hpp"
#include "exactmdp/model/rebuild.hpp"
#include "tests/certificate/both_ways.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/questions.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::intervals {
namespace {

using Numbers = std::vector<Extended>;

Solution claim_between(const Question& question, const Numbers& lower, const Numbers& upper,
                       Policy policy) {
  return {.values = upper,
          .policy = std::move(policy),
          .certificate = Intervals{lower, upper},
          .criterion = question.criterion,
          .accuracy = Accuracy::bounded,
          .error_bound = power(10, 9),
          .policy_loss_bound = power(10, 9)};
}

/// Intervals with no width around a policy's own values, with the potentials that prove those.
Solution claim_for_policy(const Asked& asked, const Policy& policy) {
  const Solution own = evaluate(asked.model, asked.question, policy);
  Solution claim = claim_between(asked.question, own.values, own.values, policy);
  if (const LaurentTerms* terms = own.laurent_terms())
    std::get<Intervals>(claim.certificate).potentials =
        packed(*rc::gen::element(terms->bias, terms->next_term));
  return claim;
}

/// Moves both ends in some states by the same amount, or to an infinity.
void shift_some_states(Solution& claim) {
  const Rational step =
      *rc::gen::element<Rational>(1, -1, power(10, -17), -power(10, -17), -power(10, -40));
  const int infinity = *rc::gen::element(0, 0, 0, 0, 1, -1);
  const bool all = *rc::gen::arbitrary<bool>();
  for (std::size_t state = 0; state < claim.values.size(); ++state) {
    if (!all && *rc::gen::arbitrary<bool>()) continue;
    for (PackedValues* numbers : {&claim.values, &std::get<Intervals>(claim.certificate).lower,
                                  &std::get<Intervals>(claim.certificate).upper}) {
      Extended& x = (*numbers)[state];
      x = infinity != 0 ? Extended::infinity(infinity)
                        : Extended(x.is_finite() ? x.finite() + step : step);
    }
  }
}

TEST(ForgedIntervals, AreAcceptedOnlyIfTheyHoldTheTruth) {
  int accepted = 0;
  int false_ones = 0;
  check_property(
      [&] {
        const Asked asked = draw_asked(4);
        const auto& [model, question] = asked;
        const Solution exact = solve(model, question);
        const auto any_policy = [&] { return *rc::gen::elementOf(all_policies(model)); };
        Solution claim =
            claim_for_policy(asked, *rc::gen::arbitrary<bool>() ? exact.policy : any_policy());
        if (*rc::gen::element(false, true, true)) shift_some_states(claim);
        if (*rc::gen::element(false, false, true)) claim.policy = any_policy();
        const PackedValues attained = evaluate(model, question, claim.policy).values;
        const bool is_true = std::ranges::all_of(model.visible_states(), [&](State state) {
          return claim.values.at(state) == exact.values[state] &&
                 attained[state] == exact.values[state];
        });
        false_ones += is_true ? 0 : 1;
        if (!verify_both_ways(model, question, claim).accepted()) return;
        ++accepted;
        RC_ASSERT(is_true);
      },
      4000);
  EXPECT_GT(accepted, 400);
  EXPECT_GT(false_ones, 1500);
}

TEST(ForgedIntervals, CannotStateLessThanTheirWidth) {
  const Model model = model_from("1>0:2/3 + end:1/3", 1);
  Solution claim =
      claim_between({}, {Rational(2), Rational(0)}, {Rational(5), Rational(0)}, {0, 1});
  claim.values[0] = Rational(4);
  const auto accepts = [&](const Rational& error, const Rational& loss) {
    claim.error_bound = error;
    claim.policy_loss_bound = loss;
    return verify_both_ways(model, claim).accepted();
  };
  const Rational hair = power(10, -30);
  EXPECT_TRUE(accepts(2, 3));
  EXPECT_FALSE(accepts(2 - hair, 3));
  EXPECT_FALSE(accepts(2, 3 - hair));
  claim.values[0] = Rational(3);
  EXPECT_FALSE(accepts(2 - hair, 3));
  std::get<Intervals>(claim.certificate).lower = PackedValues::of_doubles({2});
  EXPECT_FALSE(accepts(9, 9));
}

TEST(ForgedIntervals, AreRejectedForEachFalseFixedPoint) {
  const auto cause = [](std::string_view notation, Objective objective, const Question& question,
                        const Numbers& x, const std::vector<unsigned>& actions) {
    const Model model = model_from(notation, 1, objective);
    const auto rejection =
        verify_both_ways(model, question,
                         claim_between(question, x, x, policy_from(model, actions)))
            .rejection;
    return rejection ? rejection->cause : "accepted";
  };
  using enum Objective;
  using testing::HasSubstr;
  const Extended zero;
  const Extended one = Rational(1);
  const Extended inf = Extended::infinity();
  const Question reach{Target{{false, true}}};
  const Question cost{Target{{false, true}, Measure::reward}};
  EXPECT_THAT(cause("0>0, 0>1; 0>1", max, reach, {one, one}, {0}),
              HasSubstr("lower bound is passed by a loop"));
  EXPECT_THAT(cause("0>0, 0>1; 0>1", min, reach, {one, one}, {1}),
              HasSubstr("lower bound is passed by a loop"));
  EXPECT_THAT(cause("0>1; 0>1", max, reach, {zero, zero}, {0}),
              HasSubstr("in the target must hold 1"));
  EXPECT_THAT(cause("0>0, 1>1; 0>1", min, cost, {zero, zero}, {0}),
              HasSubstr("the target can be missed"));
  EXPECT_THAT(cause("0>0, 1>1; 0>1", min, cost, {inf, zero}, {0}),
              HasSubstr("does not bear that out"));
  EXPECT_THAT(cause("0>0, -1>0", max, {}, {-inf}, {1}), HasSubstr("a loop breaks even"));
  EXPECT_THAT(cause("1>1; -1>0", max, {}, {inf, inf}, {0}), HasSubstr("is passed by a loop"));
  EXPECT_THAT(cause("0>0, 1>0", max, {.criterion = Criterion::average}, {zero}, {0}),
              HasSubstr("upper bound is passed by a loop"));
  EXPECT_EQ(cause("0>0, 0>1; 0>1", max, reach, {one, one}, {1}), "accepted");
}

TEST(Excess, DoublesGiveTheExactSignOrNone) {
  int decided = 0;
  int open = 0;
  check_property(
      [&] {
        const Model rows = to_model(*model_drafts(
            {.max_states = 6, .discounts = {1, 1, fraction(9, 10), 0, power(10, -400)}}));
        const Rational size = power(10, *rc::gen::element(0, 0, 9, -300, -320, 307, 310));
        const Rational offset = *rc::gen::element<Rational>(0, 1000) * size;
        Numbers numbers;
        for ([[maybe_unused]] const State state : rows.states())
          numbers.emplace_back(offset + size * fraction(*rc::gen::inRange(-9, 9), 7));
        PackedValues y = numbers;
        const std::vector<double> doubles = y.nearest_doubles();
        if (*rc::gen::arbitrary<bool>() && std::ranges::all_of(doubles, is_finite<double>))
          y = PackedValues::of_doubles(doubles);
        // Each reward leaves its excess a few last bits from 0, or less.
        const Model model = with_rewards(rows, [&](Choice choice) {
          Rational excess = -y.at(rows.state_of(choice)).finite();
          for (const auto& [next, p] : rows.transitions(choice))
            excess += rows.discount() * p * y.at(next).finite();
          return *rc::gen::element(-1, 0, 1) * (size + offset) *
                     power(2, -*rc::gen::resize(100, rc::gen::inRange(42, 60))) -
                 excess;
        });
        const NearValues near(y);
        const Excess excess{model, true, &near, nullptr};
        for (Choice choice = 0; choice < model.choice_count(); ++choice) {
          const std::optional<int> quick = excess.quick_sign(model.state_of(choice), choice);
          ++(quick ? decided : open);
          if (quick) RC_ASSERT(*quick == excess.exact_sign(model.state_of(choice), choice));
        }
      },
      1500);
  EXPECT_GT(decided, 1000);
  EXPECT_GT(open, 1000);
}

}  // namespace
}  // namespace exactmdp::test::intervals
