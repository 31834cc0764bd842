// The passes behind the checkers, on cases whose numbers are worked out in the test. The solver
// calls them too, so that a fault in one would go unseen if solutions were only verified.
#include <numeric>

#include "certificate/excess.hpp"
#include "exactmdp/certificate/detail/flows.hpp"
#include "exactmdp/certificate/detail/residuals.hpp"
#include "exactmdp/model/builder.hpp"
#include "exactmdp/model/detail/mixture.hpp"
#include "tests/certificate/cases.hpp"
#include "tests/support/random_arrays.hpp"

namespace exactmdp::test::cases {
namespace {

TEST(Passes, DoublesAcceptLooseBoundsUnlessTheyAreSwitchedOff) {
  constexpr State size = 100;
  const auto all = [](State count, int x) { return packed(std::vector<Rational>(count, x)); };
  for (int kind = 0; kind < 5; ++kind) {
    for (const Filter filter : {Filter::enclosures, Filter::none}) {
      const Model model =
          random_arrays<double>(size, 2, 2, RowKind::random, 4).quick().starting_at({0});
      Question question;
      Solution claim{.values = all(size, 0),
                     .policy = first_choices(model),
                     .accuracy = Accuracy::bounded,
                     .error_bound = 1000,
                     .policy_loss_bound = 1000};
      if (kind == 1) claim.certificate = Intervals{all(size, -400), all(size, 400)};
      if (kind == 2)
        std::tie(claim.q_values, claim.q_error_bound) = std::pair(all(2 * size, 0), 2000);
      if (kind == 3)
        std::tie(question.horizon, claim.policies) =
            std::pair(1, std::vector<Policy>{claim.policy});
      if (kind == 4) claim.occupancy = {all(2 * size, 0), 1000, all(size, 0)};
      const std::uint64_t before = exact_conversions();
      EXPECT_TRUE(verify(model, question, claim, filter).accepted()) << kind;
      EXPECT_EQ(exact_conversions() > before, filter == Filter::none) << kind;
    }
  }
}

TEST(Passes, TheSignsOfTheTermsDecideWhatABallCannot) {
  const Model model = model_from("0>0:1/2 + 1:1/2; 0>1", 1);
  const auto sign = [&](const Rational& step) {
    const PackedValues y = packed({1, 1 + step});
    const NearValues near(y);
    return Excess{model, true, &near, nullptr}.quick_sign(0, 0);
  };
  EXPECT_EQ(sign(power(2, -52)), 1);
  EXPECT_EQ(sign(-power(2, -53)), -1);
  EXPECT_EQ(sign(hair), std::nullopt);
  // Terms of both signs that cancel leave it open.
  const Model paying = model_from("-1/3>0", half);
  const PackedValues third = numbers("-1/3");
  const PackedValues value = numbers("-2/3");
  const NearValues x(third);
  const NearValues y(value);
  EXPECT_EQ((Excess{paying, true, nullptr, &x}.quick_sign(0, 0)), std::nullopt);
  EXPECT_EQ((Excess{paying, true, &y, nullptr}.quick_sign(0, 0)), std::nullopt);
}

TEST(Passes, ResidualsAreThoseOfTheBestAndOfTheTakenChoices) {
  // Each advantage is the reward less 1/6.
  const Model model = model_from("5>0, 2>0; -1>1, -5>1", half);
  const PackedValues values = numbers("1/3 1/3");
  for (const auto& [policy, right] : {std::pair(Policy{0, 2}, "-7/6 29/6 -7/6 0 3"),
                                      std::pair(Policy{1, 2}, "-7/6 29/6 -7/6 3 -3"),
                                      std::pair(Policy{1, 3}, "-7/6 29/6 -31/6 4 -4")}) {
    const auto listed = [](const Residuals& r) {
      return Numbers{r.lowest, r.highest, r.lowest_taken, r.shortfall, r.lead.value()};
    };
    EXPECT_EQ(listed(exact_residuals(model, values, policy)), numbers(right));
    EXPECT_TRUE(std::ranges::equal(listed(enclosed_residuals(model, values, policy).value()),
                                   numbers(right), is_near));
  }
  // Doubles overflow in the residual alone, and then in the shortfall alone.
  EXPECT_FALSE(enclosed_residuals(model_from("1e400>0", half), numbers("0"), Policy{0}));
  EXPECT_FALSE(enclosed_residuals(model_from("-1e308>0, 1e308>0", half), numbers("0"), Policy{0}));
}

TEST(Passes, ResidualsAtTheEndOfTheDoublesHoldOrAreNotGiven) {
  double reward = std::numeric_limits<double>::max();
  for (int left = 8; left > 0; --left, reward = std::nextafter(reward, 0)) {
    const Model model = model_from(to_shortest_decimal(reward) + ">0", half);
    const auto found = enclosed_residuals(model, numbers("0"), Policy{0});
    EXPECT_TRUE(!found || found->highest >= model.reward(0));
  }
}

TEST(Passes, SoftResidualsAreWidenedByTheErrorOfTheLogarithms) {
  // Both advantages are 5/6, and their soft maximum is 2 log 2 above that.
  const Model model = model_from("1>0, 1>0", half);
  const Rational error = power(10, -6);
  const SoftPlay play{2, error, rows_of(model, StochasticPolicy<Rational>{numbers_from("1 0")})};
  const Residuals found = residuals_of_multiples(model, multiples_of(numbers("1/3")), play);
  EXPECT_NEAR(nearest<double>(found.highest), 5.0 / 6 + 2 * std::log(2), 2e-6);
  EXPECT_EQ(found.highest - found.lowest, 2 * error);
  EXPECT_EQ(found.lowest_taken, fraction(5, 6) - error);
  EXPECT_EQ(found.shortfall, found.highest - found.lowest_taken);
}

TEST(Passes, OnlyACopyOfTheTakenChoiceIsNoRival) {
  // An action's first successor, its two probabilities, its first outcome's reward and its own.
  using Action = std::tuple<State, const char*, const char*, const char*, const char*>;
  const auto has_rival = [](const Action& first, const Action& second) {
    ModelBuilder builder;
    const auto state = [&](State s) { return builder.intern_numbered_state(s, 0); };
    const auto number = [&](const char* x) {
      return x != nullptr ? builder.add_number(x) : no_reward;
    };
    for (const auto& [name, action] : {std::pair("a", first), std::pair("b", second)}) {
      const auto& [next, p, q, reward, own] = action;
      const NameId id = builder.intern_action(name);
      const NumberId paid = number(own);
      builder.add_interned({state(0), id, state(next), number(p), number(reward), paid});
      builder.add_interned({state(0), id, state(2), number(q), no_reward, paid});
    }
    for (const char* name : {"1", "2"}) builder.mark_terminal(name);
    const Model model = std::move(builder).build({.discount = half});
    const bool in_doubles =
        enclosed_residuals(model, numbers("0 0 0"), first_choices(model)).value().lead.has_value();
    EXPECT_EQ(exact_residuals(model, numbers("0 0 0"), first_choices(model)).lead.has_value(),
              in_doubles);
    return in_doubles;
  };
  const Action plain{1, "0.5", "0.5", nullptr, nullptr};
  const Action paying{1, "0.5", "0.5", "1", "1"};
  const char* const more = "1.000000000000000000000000000001";
  EXPECT_FALSE(has_rival(plain, plain));
  EXPECT_FALSE(has_rival(paying, paying));
  EXPECT_TRUE(has_rival(plain, {0, "0.5", "0.5", nullptr, nullptr}));
  EXPECT_TRUE(has_rival(plain, {1, "0.25", "0.75", nullptr, nullptr}));
  EXPECT_TRUE(has_rival(paying, {1, "0.5", "0.5", more, "1"}));
  EXPECT_TRUE(has_rival(paying, {1, "0.5", "0.5", "1", more}));
}

TEST(Passes, CopiesAreNotLookedForWhereThatWouldMakeTheRowsExact) {
  const Model model = random_arrays<double>(100, 2, 2, RowKind::random, 4).quick().counting_steps();
  const std::uint64_t before = exact_conversions();
  EXPECT_TRUE(enclosed_residuals(model, packed(std::vector<Rational>(100)), first_choices(model)));
  EXPECT_EQ(exact_conversions(), before);
}

TEST(Passes, TheWorstStateIsTheFirstOfTheLargestResidual) {
  const Model model = model_from("1>0; -3>1; 3>2; 2>3", half);
  const Residuals found =
      residuals_of_multiples(model, {numbers_from("0 0 0 0")}, first_choices(model));
  EXPECT_EQ(found.size(), 3);
  EXPECT_EQ(found.worst_state, 1U);
}

TEST(Passes, BoundsFollowFromResidualsByTheirFormula) {
  const auto bounds = [](int lowest, const Rational& lead) {
    const Guarantee proved = bounds_from({lowest, 2, -5, 7, lead}, half, 4);
    return Numbers{proved.error_bound, proved.policy_loss_bound};
  };
  EXPECT_EQ(bounds(-1, 6), numbers("8 0"));
  EXPECT_EQ(bounds(-1, 6 - hair), numbers("8 28"));
  EXPECT_EQ(bounds(-4, 6), numbers("16 28"));
  EXPECT_EQ(steps_from_ranking(numbers("0 -6"), 2), 3);
  EXPECT_EQ(steps_from_ranking(numbers("1"), 2), 1);
}

TEST(Passes, MultiplesAreWholeUnlessTheirUnitWouldBeLong) {
  for (const auto& [values, per_one] : {std::pair("1/2", 10), std::pair("1/3 1/5 1/4", 60),
                                        std::pair("1/127 1/3", 381), std::pair("1/3 1/5 1/7", 1)})
    EXPECT_EQ(multiples_of(numbers(values)).per_one, per_one) << values;
}

/// The occupancies and their error, which must be about the same in balls. Empty if there are none.
Numbers proved_occupancy(const StartedChain& started, const std::string& visits,
                         const std::string& steps) {
  const auto durations = steps.empty() ? std::nullopt : std::optional<PackedValues>(numbers(steps));
  const auto exact = occupancy_from<Rational>(started, numbers(visits), durations);
  const auto near = occupancy_from<Ball>(started, numbers(visits), durations);
  EXPECT_EQ(exact.has_value(), near.has_value());
  if (!exact || !near) return {};
  EXPECT_TRUE(is_near(near->bound_for(exact->by_choice), exact->error));
  Numbers result = exact->by_choice;
  result.emplace_back(exact->error);
  return result;
}

TEST(Passes, EachImbalanceOfTheFlowsCounts) {
  // From state 3, two recurrent classes are as likely. State 4 is never reached.
  const Model model = model_from("0>0; 0>2; 0>1; 0>0:1/2 + 1:1/2; 0>3", 1).starting_at({3});
  const StartedChain shares(model.with_discount(half), {.criterion = Criterion::average},
                            first_choices(model));
  // State 3 is off by 0.1, the classes by 0.15 and 0.05, and two states by 0.1 twice a step.
  const std::string visits = "0.7 0.3 0.2 1.1 5";
  EXPECT_EQ(proved_occupancy(shares, visits, "0 0 1 0 0"), numbers("0.7 0.3 0.2 0 0 0.7"));
  for (const char* steps : {"", "1 0 1 0 0", "0 1 1 0 0", "0 0 1 1 0"})
    EXPECT_EQ(proved_occupancy(shares, visits, steps), Numbers()) << steps;
  const StartedChain total(model, {}, first_choices(model));
  EXPECT_EQ(proved_occupancy(total, visits, "0 0 0 2 0"), numbers("inf inf inf 1.1 0 0.2"));
  // Doubles overflow in each sum, and in the durations.
  EXPECT_FALSE(
      occupancy_from<Ball>(shares, numbers("0.5 0.25 0.25 1e400 0"), numbers("0 0 1 0 0")));
  EXPECT_FALSE(occupancy_from<Ball>(total, numbers("0 0 0 1e400 0"), numbers("0 0 0 2 0")));
  EXPECT_FALSE(occupancy_from<Ball>(total, numbers(visits), numbers("0 0 0 1e400 0")));
  const KnownOccupancy<Ball> zeros{Balls(2, Ball{})};
  EXPECT_EQ(zeros.bound_for(numbers("1e308 1e308")), inf);
}

TEST(Passes, DiscountedFlowsCountEachStartAndEachShareOfThePolicy) {
  // The true visits are 1/2 and 3/2. An imbalance of 1/4 counts for two steps.
  const Model model = model_from("0>1, 0>1; 0>1", half).with_starts({{0, half}, {1, half}});
  const StartedChain started(model, {}, StochasticPolicy<Rational>{numbers_from("1/4 3/4 1")});
  EXPECT_EQ(proved_occupancy(started, "1/2 2", ""), numbers("1/8 3/8 2 1/2"));
}

TEST(Passes, FlowsOverAHorizonFollowEachStepsPolicy) {
  const Model model = model_from("0>0:1/2 + 1:1/2, 0>2; 0>2; terminal", half)
                          .with_starts({{0, fraction(1, 3)}, {1, fraction(2, 3)}});
  const Question question{.horizon = 2};
  const PolicySequence played{StochasticPolicy<Rational>{numbers_from("1/2 1/2 1 1")},
                              Policy{1, 2, 3}};
  const Numbers right = numbers("1/6 5/24 17/24 0");
  int steps = 0;
  EXPECT_EQ(
      occupancy_over_horizon<Rational>(model, question, played, 0, [&](auto&&...) { ++steps; })
          .bound_for(right),
      Rational(0));
  EXPECT_EQ(steps, 2);
  EXPECT_TRUE(is_near(occupancy_over_horizon<Ball>(model, question, played, 1, {}).bound_for(right),
                      Rational(0)));
  // Two steps and three states share the error, so that 1/24 is rounded to 0.042.
  const Rational allowed = fraction(11, 100);
  const auto rounded = occupancy_over_horizon<Rational>(model, question, played, allowed, {});
  EXPECT_EQ(rounded.bound_for(right), allowed + 2 * (fraction(42, 1000) - fraction(1, 24)));
}

TEST(Passes, ALongSumOfFlowsKeepsEveryBlockAndItsDigits) {
  constexpr State size = 50'000;
  const KnownOccupancy<Ball> zeros{Balls(size, Ball{})};
  const Extended sum = zeros.bound_for(PackedValues::of_doubles(std::vector(size, 2e-5)));
  EXPECT_GE(sum, Rational(1));
  EXPECT_LT(sum, 1 + power(10, -13));
}

TEST(Passes, ChoicesThatShareARowHaveItsMean) {
  const Model model = random_arrays<double>(40, 4, 12, RowKind::random, 4, 3).quick();
  ASSERT_FALSE(model.doubles().shared_row.empty());
  std::vector<Rational> values(model.state_count());
  std::iota(values.begin(), values.end(), 0);
  const EnclosedValues x = enclose(packed(values));
  const EnclosedBackup near(model, Discounting(model.discount()), true, x);
  const ExactBackup exact(model, model.discount());
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    const State state = model.state_of(choice);
    EXPECT_TRUE(is_near(exact_value(near.advantage(state, choice).center),
                        exact.advantage(state, choice, entries_of(values)).value()));
  }
}

}  // namespace
}  // namespace exactmdp::test::cases
