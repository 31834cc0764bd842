// When the second reading is tried, and when rounding is called a cause.
#include <gmock/gmock.h>

#include "judge/scope.hpp"
#include "judge/second_reading/second_reading.hpp"
#include "tests/judge/written_models.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/random_arrays.hpp"

namespace exactmdp::test::rounding_effect {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Outcomes = std::vector<WrittenOutcome>;

constexpr State end = end_of_episode;
constexpr double miss = 1e-6;

/// A row of state 0 that misses 1 by `miss`, and takes three steps to leave.
Outcomes short_row(const char* reward, State next = end) {
  return {{0, 0, 0, "0.666666", "0", reward}, {0, 0, next, "0.333333", "0", reward}};
}

Outcomes operator+(Outcomes some, const Outcomes& more) {
  some.insert(some.end(), more.begin(), more.end());
  return some;
}

/// An answer that is off by 1, and whose first findings are said to have one failure at the last state.
struct Setting {
  Model model;
  Question question;
  double size = 0;  ///< That of the failing number.
  PolicySequence policies;
  JudgedStates states = JudgedStates::all;

  /// The second verdict, and the last cause of the first.
  [[nodiscard]] std::pair<bool, std::string> outcome(const Rational& tolerance, double excess,
                                                     double gap = 0) const {
    Answer answer{.values = GivenValues(), .policies = policies};
    const PackedValues right = solve(model, question).values;
    for (const State state : model.visible_states())
      answer.values->push_back(right[state] - Rational(1));
    const JudgeOptions options{tolerance};
    const StateSet judged = judged_states(model, question, states);
    const Trial trial{model, question, answer, options, judged};
    Findings first = find_decided(trial, oracle_references(model, options.oracle));
    first.verdict.values->causes = {{}};
    first.failures = {
        {AnswerParts::values, {{model.visible_state_count() - 1, gap, excess, size}}}};
    const bool passes = try_second_reading(trial, first).has_value();
    return {passes, first.verdict.values->causes.back().description};
  }
  [[nodiscard]] bool is_tried(double excess) const { return outcome(power(10, 500), excess).first; }
  [[nodiscard]] std::string cause(double excess, double gap) const {
    return outcome(fraction(1, 2), excess, gap).second;
  }
};

/// Whether the second reading is tried up to 100 times this effect, and no further.
bool has_effect(const Setting& setting, double steps, double drift, double size) {
  const double reach = 100 * steps * drift * size;
  return setting.is_tried(0.99 * reach) && !setting.is_tried(1.01 * reach);
}

const Rational nine_tenths = fraction(9, 10);

TEST(RoundingEffect, CountsTheStepsThatMatter) {
  const Model discounted = written_model(short_row("-3"), {nine_tenths});
  EXPECT_TRUE(has_effect({discounted}, 10, miss, 7.5));
  EXPECT_TRUE(has_effect({discounted, {.horizon = 2}}, 2, miss, 4.8));
  EXPECT_TRUE(has_effect({discounted, {.horizon = 50}}, 10, miss, 7.5));
  const Model slow =
      written_model(short_row("3") + Outcomes{{0, 1, 0, "0.9"}, {0, 1, end, "0.1"}}, {1});
  EXPECT_TRUE(has_effect({slow}, 3, miss, 9));
  EXPECT_TRUE(has_effect({slow, {}, 0, {policy_from(slow, {1})}}, 10, miss, 9));
  EXPECT_TRUE(has_effect({written_model(short_row("0", 0), {1}), {}, 5}, 1, miss, 5));
  EXPECT_TRUE(Setting{model_from("0>0", 1)}.is_tried(0));
  EXPECT_FALSE(Setting({slow, {}, HUGE_VAL}).is_tried(HUGE_VAL));
}

TEST(RoundingEffect, TakesTheLargestNumberThatARowIsAppliedTo) {
  const Model model = written_model(short_row("3"), {nine_tenths});
  EXPECT_TRUE(has_effect({model, {}, 20}, 10, miss, 20));
  EXPECT_TRUE(
      has_effect({written_model(short_row("3", 1) + Outcomes{{1, 0, 1, "1"}}, {nine_tenths}),
                  {.horizon = 1, .final_values = {1, -100}}},
                 1, miss, 100));
  const Outcomes cancelling{
      {0, 0, 0, "0.333333", "300"}, {0, 0, 0, "0.333333", "-600"}, {0, 0, end, "0.333333", "300"}};
  EXPECT_TRUE(has_effect({written_model(cancelling, {nine_tenths})}, 10, miss, 200));
  const Model endless = written_model(
      short_row("3") + Outcomes{{1, 0, 1, "1", "0", "1"}, {2, 0, end, "1", "0", "50"}}, {1});
  EXPECT_TRUE(has_effect({endless}, 3, miss, 50));
  const Model cycle =
      written_model(short_row("3", 1) + Outcomes{{1, 0, 0, "1", "0", "-7"}}, {nine_tenths});
  EXPECT_TRUE(has_effect({cycle, {.criterion = Criterion::average}}, 1, miss, 7));
  const Model settling =
      written_model(short_row("3", 1) + Outcomes{{1, 0, 1, "1", "0", "-7"}}, {1});
  EXPECT_TRUE(has_effect({settling, {.criterion = Criterion::average}}, 1, miss, 7));
  const Model repaying = written_model(
      short_row("0", 1) + Outcomes{{1, 0, 2, "1", "0", "100"}, {2, 0, end, "1", "0", "-60"}},
      {nine_tenths});
  EXPECT_TRUE(has_effect({repaying}, 10, miss, 60));
  EXPECT_TRUE(has_effect({cycle, {.horizon = 2}}, 2, miss, 7));
  EXPECT_TRUE(has_effect({cycle, {Target{{false, true}}}, 0.25}, 3, miss, 0.25));
}

TEST(RoundingEffect, TakesTheLargestDriftOfARowThatMatters) {
  const auto halving = [](const char* stay, const char* of_outcome, const char* of_choice) {
    return builder_of({{0, 0, end, "0.5", "0", of_choice}, {0, 0, 0, stay, of_outcome, of_choice}});
  };
  const auto has_drift = [](const Model& model, double drift) {
    return has_effect({model, {}, 100, {}, JudgedStates::start}, 2, drift, 100);
  };
  const auto built = [](ModelBuilder builder) {
    return std::move(builder).build({fraction(1, 2)}).starting_at({0});
  };
  const Model plain = built(halving("0.5", "1", "1"));
  EXPECT_TRUE(has_drift(plain, 0x1p-52));
  EXPECT_TRUE(has_drift(model_from("1>0", fraction(1, 2)).starting_at({0}), 0x1p-52));
  EXPECT_TRUE(has_drift(plain.with_discount(fraction(1, 2), Binary::float32), 0x1p-23));
  EXPECT_TRUE(has_drift(built(halving("f0.5", "0", "0")), 0x1p-23));
  EXPECT_TRUE(has_drift(built(halving("0.5", "f1", "0")), 0x1p-23));
  EXPECT_TRUE(has_drift(built(halving("0.5", "0", "f1")), 0x1p-23));
  for (const int excess : {0, 1}) {
    ModelBuilder repaired_earlier = halving("0.5", "1", "0");
    repaired_earlier.earlier_adjustments() = {1, power(10, -4)};
    repaired_earlier.add_unrepaired_excess(excess);
    EXPECT_TRUE(has_drift(built(std::move(repaired_earlier)), excess == 1 ? 1e-4 : 0x1p-52));
  }
  const Outcomes elsewhere{{0, 0, 0, "1"}, {1, 0, 0, "1"}, {1, 1, 0, "f0.999999"}};
  const Model apart =
      written_model(elsewhere, {fraction(1, 2), Objective::max, RowRepair::float32});
  EXPECT_TRUE(has_drift(apart.starting_at({0}), 0x1p-52));
  EXPECT_TRUE(has_drift(apart.starting_at({1}), 1 - 0.999999F + 0x1p-23));
}

TEST(RoundingEffect, ThereIsNoSecondReadingOfHugeRewardsOrOfEndlessSoftValues) {
  EXPECT_FALSE(Setting({model_from("1e400>end", fraction(1, 2)), {}, 1}).is_tried(0));
  const Model long_row =
      written_model({{0, 0, 0, "1.0625"}, {0, 1, end, "1"}},
                    {.discount = fraction(31, 32), .repair = RowRepair::normalize});
  EXPECT_TRUE(Setting({long_row, {}, 1}).is_tried(0));
  EXPECT_FALSE(Setting({long_row, {.temperature = 1}, 1}).is_tried(0));
}

TEST(RoundingEffect, IsACauseUpToTwiceTheDistanceBetweenTheReadings) {
  const Setting rounded{written_model({{0, 0, end, "1"}, {1, 0, end, "0.9375", "32"}},
                                      {.discount = 1, .repair = RowRepair::normalize})};
  EXPECT_THAT(rounded.cause(4, 2000), AllOf(HasSubstr("probabilities"), HasSubstr("sum to 1")));
  EXPECT_EQ(rounded.cause(4.01, 1), "");
  EXPECT_EQ(rounded.cause(1, 2010), "");
  EXPECT_EQ(Setting({model_from("1>end", 1)}).cause(0, 0), "");
  // Without a second reading, two million steps each drift by a millionth of the value.
  const auto keeping_mass = [](const char* reward) {
    return Setting{written_model({{0, 0, 0, "1", "0", reward},
                                  {0, 0, end, "0.000001", "0", reward},
                                  {1, 0, 1, "1"},
                                  {1, 0, 0, "0.000001"}},
                                 {1})};
  };
  const Setting unreadable = keeping_mass("1");
  EXPECT_NE(unreadable.cause(3.99e6, 0), "");
  EXPECT_EQ(unreadable.cause(4.01e6, 0), "");
  EXPECT_EQ(keeping_mass("1e302").cause(0, 0), "");
  EXPECT_THAT(rounded.cause(0, 0), HasSubstr("neither reading"));
  EXPECT_THAT(unreadable.cause(0, 0), HasSubstr("no sure values"));
  EXPECT_THAT(Setting{written_model({{0, 0, end, "1", "f1.1"}}, {1})}.cause(0, 0),
              AllOf(HasSubstr("floats"), Not(HasSubstr("sum to 1"))));
}

TEST(RoundingEffect, TurningFromBoundsToExactValuesIsAnnounced) {
  for (const State size : {1, 101}) {
    Outcomes outcomes = short_row("1");
    for (State state = 1; state < size; ++state) outcomes.push_back({state, 0, end, "1"});
    std::vector<double> values(size);
    values[0] = 1 / (1 - 0.666666);
    int notes = 0;
    const JudgeOptions options{.oracle = {.on_note = [&](std::string_view) { ++notes; }}};
    EXPECT_EQ(judge(written_model(outcomes, {1}), {values}, options).reading, Reading::as_held);
    EXPECT_EQ(notes, size == 1 ? 0 : 1);
  }
}

TEST(RoundingEffect, IsNoticeableAfterARepairOrInSinglePrecision) {
  const auto is_noticeable = [](const Outcomes& outcomes) {
    return has_noticeable_rounding(written_model(outcomes, {1}));
  };
  EXPECT_FALSE(is_noticeable({{0, 0, 0, "0.1", "0.1", "f0.5"}, {0, 0, 0, "0.9", "0.1", "f0.5"}}));
  EXPECT_TRUE(is_noticeable(short_row("0")));
  EXPECT_TRUE(is_noticeable({{0, 0, 0, "f0.1"}, {0, 0, 0, "f0.9"}}));
  const Model exact = model_from("0>0", 1);
  EXPECT_FALSE(has_noticeable_rounding(exact.with_discount(nine_tenths, Binary::float64)));
  EXPECT_FALSE(has_noticeable_rounding(exact.with_discount(fraction(1, 2), Binary::float32)));
  EXPECT_TRUE(has_noticeable_rounding(exact.with_discount(nine_tenths, Binary::float32)));
  for (const bool by_entry : {false, true}) {
    const auto of_floats = [&](float stay, float reward) {
      const Arrays<float> arrays{1,
                                 {0},
                                 {0},
                                 {0, 2},
                                 {0, -1},
                                 {stay, 1 - stay},
                                 std::vector(by_entry ? 2 : 1, reward),
                                 by_entry};
      return has_noticeable_rounding(arrays.quick());
    };
    EXPECT_FALSE(of_floats(0.5F, 0.5F));
    EXPECT_TRUE(of_floats(0.5F, 0.1F));
    EXPECT_TRUE(of_floats(0.1F, 0.5F));
  }
}

}  // namespace
}  // namespace exactmdp::test::rounding_effect
