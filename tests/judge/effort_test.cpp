// Which references the judge asks for, and in which order.
#include <gmock/gmock.h>

#include "exactmdp/exactmdp.hpp"
#include "judge/findings.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test::effort {
namespace {

using testing::ElementsAre;
using testing::Pair;

/// Its states pay nothing, and stay with this probability.
Model idle_model(State states, Choice actions = 1, const Rational& stay = 1,
                 const Rational& discount = 1) {
  RowBuilder rows(states);
  for (State state = 0; state < states; ++state) {
    rows.add_state();
    for (Choice action = 0; action < actions; ++action)
      rows.add_choice(std::to_string(action), 0, {{state, stay}, {end_of_episode, 1 - stay}});
  }
  return std::move(rows).build(discount);
}

/// Judges the values 0 against references of 0, which have one radius unless they are to be exact.
struct Spy {
  Rational radius;
  Model model = idle_model(1);
  Question question;
  JudgeOptions options{.tolerance = 3};
  Answer answer;
  Rational exact_value;

  /// The tolerance of each reference that is asked for, or 0, and whether doubles are to do.
  std::vector<std::pair<Rational, bool>> requests;
  Question first_question;
  bool has_warned = false;

  Spy& run() {
    answer.values = std::vector(model.visible_state_count(), 0.0);
    options.oracle.on_note = [&](std::string_view) { has_warned = true; };
    const auto references = [&](const Question& asked, bool is_first) {
      if (requests.empty()) first_question = asked;
      requests.emplace_back(asked.tolerance.value_or(0), is_first);
      const Estimates values = estimates_within(
          packed(std::vector(model.state_count(), asked.tolerance ? 0 : exact_value)),
          asked.tolerance ? radius : 0);
      return Reference{
          .values = values,
          .policy = first_choices(model),
          .evaluate = [values](const PolicySequence&) { return std::optional(values); }};
    };
    find_decided({model, question, answer, options, StateSet(model.state_count(), true)},
                 references);
    return *this;
  }
};

const Rational useless = 100;
const Rational decisive = 1;

TEST(Effort, BoundsNarrowBeforeExactValuesAreAskedFor) {
  EXPECT_THAT(Spy{useless}.run().requests,
              ElementsAre(Pair(fraction(3, 4), true), Pair(3 * power(10, -4), false),
                          Pair(3 * power(10, -20), false), Pair(0, false)));
  for (const auto& tolerance : {std::optional<Rational>(), std::optional<Rational>(0)}) {
    Spy spy{.radius = useless, .options = {tolerance}};
    EXPECT_EQ(spy.run().first_question.tolerance, power(10, -6) / 4);
  }
}

TEST(Effort, TheOracleIsAskedForTheDigitsThatTheToleranceNeeds) {
  for (int flags = 0; flags < 8; ++flags) {
    const bool is_relative = (flags & 1) != 0;
    const bool is_default = (flags & 2) != 0;
    const bool has_horizon = (flags & 4) != 0;
    Spy spy{.radius = useless, .options = {.relative = is_relative}};
    if (!is_default) spy.options.tolerance = power(10, -6);
    if (has_horizon) spy.question.horizon = 2;
    spy.run();
    EXPECT_EQ(spy.first_question.relative, is_relative && !has_horizon);
    EXPECT_EQ(spy.first_question.keeps_digits, is_default && !is_relative);
    EXPECT_EQ(spy.requests.end()[-2].first, power(10, is_relative && has_horizon ? -266 : -26));
  }
}

TEST(Effort, SoftValuesAreRefusedAfterTheClosestBounds) {
  Spy spy{.radius = useless, .question = {.temperature = 1}};
  EXPECT_THROW(spy.run(), LimitError);
  EXPECT_EQ(spy.requests.back().first, 3 * power(10, -260));
}

TEST(Effort, ATinyClaimedBoundGetsDigitsOfItsOwn) {
  for (const auto claim : {&Answer::error_bound, &Answer::policy_loss_bound}) {
    for (const Extended& bound :
         {Extended(power(10, -30)), Extended(3 * power(10, -14)), Extended(Rational(1)), Extended(),
          Extended(Rational(-1)), Extended::infinity()}) {
      Spy spy{useless};
      spy.answer.*claim = bound;
      const bool is_tiny = bound == power(10, -30);
      ASSERT_EQ(spy.run().requests.size(), is_tiny ? 5U : 4U);
      EXPECT_EQ(spy.requests.end()[-2].first, is_tiny ? power(10, -36) : 3 * power(10, -20));
    }
  }
}

TEST(Effort, ADecidedVerdictIsMeasuredAsCloselyAsIsCheap) {
  const auto second_request = [](Spy spy) {
    return spy.run().requests.size() > 1 ? std::optional(spy.requests[1]) : std::nullopt;
  };
  const std::pair exactly(Rational(0), false);
  const std::pair closely(fraction(3, 100), true);
  EXPECT_EQ(second_request({0}), std::nullopt);
  EXPECT_EQ(second_request({decisive, idle_model(100)}), exactly);
  EXPECT_EQ(second_request({decisive, idle_model(101)}), closely);
  EXPECT_EQ(second_request({decisive, idle_model(1), {.temperature = 1}}), closely);
  EXPECT_EQ(second_request({decisive, idle_model(101), {.horizon = 1}}), std::nullopt);
  EXPECT_EQ(second_request({decisive, idle_model(7, 2857)}), closely);
  EXPECT_EQ(second_request({decisive, idle_model(8, 2500)}), std::nullopt);
}

TEST(Effort, ExactValuesComeWithAWarningUnlessTheyAreShort) {
  EXPECT_FALSE(Spy{useless}.run().has_warned);
  EXPECT_TRUE((Spy{useless, idle_model(101)}.run().has_warned));
  // The probabilities, the discount and the policy may add 10,000 bits over the horizon.
  const Rational ten_bits = fraction(1, 1024);
  const Answer drawing{.policy = {{{ten_bits, 1 - ten_bits}}}};
  for (const std::uint64_t horizon : {909, 1000}) {
    const Question question{.horizon = horizon};
    for (Spy spy : {Spy{useless, idle_model(1, 1, ten_bits), question},
                    Spy{useless, idle_model(1, 1, 1, ten_bits), question},
                    Spy{useless, idle_model(1, 2), question, {3}, drawing}})
      EXPECT_EQ(spy.run().has_warned, horizon == 1000);
  }
}

TEST(Effort, BoundsThatExactValuesContradictAreAnError) {
  EXPECT_THROW((Spy{.radius = decisive, .exact_value = 4}.run()), std::logic_error);
}

TEST(Effort, AnAnswerThatProvesItselfNeedsNoSolution) {
  const Model model = model_from("1>0", fraction(1, 2));
  const JudgeOptions options{.tolerance = fraction(1, 10)};
  const auto bounded_requests = [&](const Answer& answer, bool may_prove) {
    int count = 0;
    const auto references = [&](const Question& asked, bool is_first) {
      count += asked.tolerance ? 1 : 0;
      return oracle_references(model, options.oracle)(asked, is_first);
    };
    find_decided({model, {}, answer, options, {true}}, references, may_prove);
    return count;
  };
  EXPECT_EQ(bounded_requests({std::vector{2.09}}, true), 0);
  EXPECT_EQ(bounded_requests({std::vector{2.0}}, false), 1);
  EXPECT_EQ(bounded_requests({std::vector{2.2}}, true), 1);
  // A failure is reported against the oracle's values.
  EXPECT_EQ(bounded_requests({.values = std::vector{2.0}, .error_bound = Rational(-1)}, true), 1);
}

}  // namespace
}  // namespace exactmdp::test::effort
