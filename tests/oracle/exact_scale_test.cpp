// The exact path on models too large to enumerate.
#include <random>
#include <string>

#include <gmock/gmock.h>

#include "exactmdp/dp/policy_iteration.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/laurent.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

/// Three actions in each state, with three successors each. Most lie in the state's own group, and
/// the rest in an earlier one, so that large components feed into each other.
Model grouped_model(State groups, State group_size, const Rational& discount, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto below = [&](State bound) { return static_cast<State>(random() % bound); };
  RowBuilder rows(groups * group_size);
  for (State state = 0; state < groups * group_size; ++state) {
    const State start = state - state % group_size;
    const auto next = [&] {
      return start > 0 && below(12) == 0 ? below(start) : start + below(group_size);
    };
    rows.add_state();
    for (const char* action : {"a", "b", "c"}) {
      const Rational first = fraction(1 + below(6), 7);
      rows.add_choice(action, static_cast<int>(below(5)) - 2,
                      {{next(), first}, {next(), (1 - first) / 3}, {next(), (1 - first) * 2 / 3}});
    }
  }
  return std::move(rows).build(discount, below(2) == 0 ? Objective::max : Objective::min);
}

/// A row of states, each of which can step back or ahead. Only stepping off the far end pays.
Model two_way_corridor(State length, const Rational& discount, const Rational& step_reward) {
  RowBuilder rows(length);
  for (State state = 0; state < length; ++state) {
    const bool last = state + 1 == length;
    rows.add_state();
    rows.add_choice("back", step_reward, {{state == 0 ? 0 : state - 1, 1}});
    rows.add_choice("ahead", last ? 1 : step_reward, {{last ? end_of_episode : state + 1, 1}});
  }
  return std::move(rows).build(discount);
}

TEST(ExactPath, AgreesWithPlainPolicyIteration) {
  check_property(
      [] {
        const Rational discount =
            *rc::gen::element(fraction(1, 10), fraction(99, 100), Rational(0), 1 - power(10, -30));
        const Model model = grouped_model(*rc::gen::element(1U, 2U), *rc::gen::element(12U, 16U),
                                          discount, *rc::gen::arbitrary<std::uint64_t>());
        const std::vector<Rational> values = policy_iteration(model).values;
        RC_ASSERT(solve(model).values == std::vector<Extended>(values.begin(), values.end()));
      },
      20);
}

TEST(ExactPath, GivesTheTrueGainAndBiasOfLargeClasses) {
  check_property(
      [] {
        const Model model = grouped_model(2, 14, 1, *rc::gen::arbitrary<std::uint64_t>());
        const Solution solution = solve(model);
        const LaurentTerms truth = true_terms(model, solution.policy);
        RC_ASSERT(solution.laurent_terms()->gain == truth.gain);
        RC_ASSERT(solution.laurent_terms()->bias == truth.bias);
      },
      10);
}

TEST(ExactPath, NeedsNoFallbackForAClassWithRareStates) {
  // The chain drifts upwards, and is in state 0 once in 10^57 steps.
  constexpr State length = 61;
  RowBuilder rows(length);
  for (State state = 0; state < length; ++state) {
    rows.add_state();
    rows.add_choice("drift", state == 0 ? 1 : 0,
                    {{state == 0 ? 0 : state - 1, fraction(1, 10)},
                     {std::min(state + 1, length - 1), fraction(9, 10)}});
  }
  const auto watch = [](const OracleProgress& progress) {
    EXPECT_NE(progress.stage, "solving ill-conditioned equations");
  };
  const Solution solution = solve(std::move(rows).build(1), {.on_progress = watch});
  EXPECT_EQ(solution.laurent_terms()->gain.front(), 8 / (power(9, length) - 1));
}

TEST(ExactPath, FollowsAChainOfAMillionStates) {
  constexpr State length = 1'000'000;
  RowBuilder rows(length);
  const NumberId one = rows.intern(1);
  for (State state = 0; state < length; ++state) {
    rows.add_state();
    const Entry ahead{state + 1 == length ? end_of_episode : state + 1, one};
    rows.add_interned_choice("ahead", one, {&ahead, 1});
  }
  EXPECT_EQ(solve(std::move(rows).build(1)).values.front(), Extended(length));
}

TEST(ExactPath, TurnsAWholeCorridorRoundInAFewPasses) {
  constexpr State length = 3000;
  const auto first_value = [](const Model& model) {
    std::uint64_t reports = 0;
    const Solution solution = solve(model, {.on_progress = [&](const auto&) { ++reports; }});
    EXPECT_LT(reports, 20 * length);  // One state for each pass would make length^2.
    return solution.values.front();
  };
  // Most of these values are 0 in doubles, so the guess is no help.
  EXPECT_EQ(first_value(two_way_corridor(length, fraction(1, 4), 0)),
            Extended(power(fraction(1, 4), length - 1)));
  EXPECT_EQ(first_value(two_way_corridor(length, 1, 0)), Extended(1));
  EXPECT_EQ(first_value(two_way_corridor(length, 1, -1)), Extended(2 - Rational(length)));
}

TEST(ExactPath, StopsAtTheMemoryLimitAndNamesTheWayOut) {
  for (const Model& model : {two_way_corridor(2000, fraction(99, 100), 0),
                             grouped_model(1, 2000, fraction(99, 100), 1)}) {
    EXPECT_THAT(refusal<LimitError>([&] { solve(model, {.memory_limit = 1 << 20}); }),
                ::testing::ContainsRegex("memory limit of 1 MiB.*--tolerance"));
  }
}

TEST(ExactPath, CanBeAbandonedAtAnyReport) {
  struct Abandoned {};
  const Model model = grouped_model(2, 14, fraction(9, 10), 1);
  int reports = 0;
  solve(model, {.on_progress = [&](const OracleProgress&) { ++reports; }});
  ASSERT_GT(reports, 0);
  for (int last = 0; last < reports; ++last) {
    int seen = 0;
    const auto abandon = [&](const OracleProgress&) {
      if (seen++ == last) throw Abandoned{};
    };
    EXPECT_THROW(solve(model, {.on_progress = abandon}), Abandoned);
  }
}

}  // namespace
}  // namespace exactmdp::test
