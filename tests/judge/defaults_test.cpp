// What the default verdict must not depend on, and the claims that it must not pass.
#include <cfenv>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <xmmintrin.h>

#include "exactmdp/exactmdp.hpp"
#include "exactmdp/model/rebuild.hpp"
#include "tests/judge/written_models.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/questions.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::defaults {
namespace {

TEST(Defaults, TheLastBitOfTheDiscountHasItsSecondReading) {
  const Rational discount = parse_number("0.999999");
  const Model alone = written_model({{0, 0, 0, "1", "1"}}, {discount});
  const Verdict verdict = judge(alone, {std::vector{1 / (1 - 0.999999)}});
  EXPECT_TRUE(verdict.passed());
  EXPECT_EQ(verdict.reading, Reading::as_held);
  EXPECT_FALSE(judge(alone, {std::vector{1 / (1 - 0.999999) + 2e-6}}).passed());
}

TEST(Defaults, AStateThatEarnsForEverLeavesTheOthersTheirSecondReading) {
  const Model model = written_model({{0, 0, 0, "0.666666", "3"},
                                     {0, 0, 1, "0.333333", "3"},
                                     {1, 0, 1, "1", "0"},
                                     {2, 0, 2, "1", "1"}},
                                    {1});
  EXPECT_EQ(judge(model, {std::vector{3 * 0.999999 / (1 - 0.666666), 0.0, HUGE_VAL}}).reading,
            Reading::as_held);
}

TEST(Defaults, AnUnreachableStateChangesNoVerdict) {
  const std::vector<std::array<const char*, 2>> rows{{"0.999", "0.001"},
                                                     {"0.666666", "0.333333"},
                                                     {"0.666667", "0.333334"},
                                                     {"1/3", "2/3"},
                                                     {"0.99999", "0.00001"}};
  std::map<Reading, int> passes;
  int failures = 0;
  check_property(
      [&] {
        // State 0 acts, and state 1 rests.
        const auto& row = *rc::gen::elementOf(rows);
        const char* reward = *rc::gen::element<const char*>("1", "-0.1", "1000");
        std::vector<WrittenOutcome> outcomes{
            {0, 0, 0, row[0], reward}, {0, 0, 1, row[1], reward}, {1, 0, 1, "1", "0"}};
        const BuildOptions build{
            .discount = *rc::gen::element<Rational>(fraction(9, 10), parse_number("0.999999"), 1),
            .repair = RowRepair::normalize};
        const Model small = written_model(outcomes, build).starting_at({0});
        const auto added = *rc::gen::element<std::array<const char*, 2>>(
            std::array{"1", "0"}, std::array{"1.00001", "0.00001"},
            std::array{"0.333333", "0.666666"}, std::array{"3", "7"}, std::array{"1.05", "0"});
        const char* extra = *rc::gen::element<const char*>("0", "1", "-1e12", "1e-30");
        outcomes.insert(outcomes.end(), {{2, 0, 2, added[0], extra}, {2, 0, 0, added[1], extra}});
        const Model large = written_model(outcomes, build).starting_at({0});

        const auto near = [](const char* text) { return nearest<double>(parse_number(text)); };
        const double held = near(reward) * (near(row[0]) + near(row[1])) /
                            (1 - nearest<double>(build.discount) * near(row[0]));
        const double given = *rc::gen::element(held, nearest_double(solve(small).values[0])) +
                             *rc::gen::element(0.0, 0.0, 1e-7, -3e-6, 1e-3);
        const JudgeOptions options{
            .states = *rc::gen::element(JudgedStates::reachable, JudgedStates::start)};
        const Verdict before = judge(small, {std::vector{given, 0.0}}, options);
        const Verdict after = judge(large, {std::vector{given, 0.0, 123.0}}, options);
        RC_ASSERT(before.passed() == after.passed());
        ++(before.passed() ? passes[before.reading] : failures);

        // Nor does one that is judged, if its own row and value are beyond doubt.
        outcomes.resize(3);
        outcomes.insert(outcomes.end(), {{2, 0, 2, "0.333333", "0"}, {2, 0, 2, "0.666666", "0"}});
        RC_ASSERT(judge(written_model(outcomes, build), {std::vector{given, 0.0, 0.0}}).passed() ==
                  before.passed());
      },
      600);
  EXPECT_GT(passes[Reading::as_held], 20);
  EXPECT_GT(failures, 50);
}

TEST(Defaults, ARowIsHeldAlikeAsAFloatAndAsADecimal) {
  for (const WrittenNumber& weight : {parse_written_number("1.1"), shortest_decimal(1.1)}) {
    ModelBuilder builder;
    builder.add({"a", "x", "a", weight, 0, 0, 1});
    const Model model =
        std::move(builder).build({.discount = fraction(1, 2), .repair = RowRepair::normalize});
    EXPECT_FALSE(judge(model, {std::vector{1 / (1 - 0.55)}}).passed());
    EXPECT_TRUE(judge(model, {std::vector{2.0}}).passed());
  }
}

TEST(Defaults, ClaimedBoundsPassJustIfTheyAreTrue) {
  check_property(
      [] {
        auto [model, question] = draw_asked(4);
        if (question.is_discounted()) model = model.with_discount(fraction(1, 2));
        const Policy policy = *rc::gen::elementOf(all_policies(model));
        const PackedValues best = solve(model, question).values;
        const PackedValues attained = evaluate(model, question, policy).values;
        Answer answer{.values = GivenValues(), .policies = {policy}};
        Extended gap;
        for (const State state : model.visible_states()) {
          answer.values->push_back(attained[state]);
          gap = std::max(gap, magnitude(attained[state] - best[state]));
        }
        const JudgeOptions options{.tolerance = power(10, 30)};
        RC_ASSERT(!judge(model, question, answer, options).bounds);
        for (const auto claim : {&Answer::error_bound, &Answer::policy_loss_bound}) {
          answer.error_bound = answer.policy_loss_bound = gap;
          const Verdict verdict = judge(model, question, answer, options);
          if (gap.is_finite()) RC_ASSERT(verdict.bounds.value().passed);
          answer.*claim =
              gap.is_finite() ? gap.finite() * fraction(999, 1000) - power(10, -99) : power(10, 99);
          const Verdict overclaimed = judge(model, question, answer, options);
          RC_ASSERT(!overclaimed.passed());
          RC_ASSERT(overclaimed.bounds.value().causes.at(0).kind == CauseKind::false_bound);
        }
      },
      300);
}

TEST(Defaults, RightValuesDoNotVouchForAWrongPolicy) {
  for (const State size : {2, 20'000}) {
    RowBuilder rows(size);
    for (State state = 0; state < size; ++state) {
      rows.add_state();
      rows.add_choice("little", 1, {{state, 1}});
      rows.add_choice("much", 2, {{state, 1}});
    }
    const Model model = std::move(rows).build(fraction(9, 10));
    const Verdict verdict =
        judge(model, {.values = std::vector(size, 20.0), .policies = {first_choices(model)}});
    EXPECT_TRUE(verdict.values->passed);
    EXPECT_FALSE(verdict.policy->passed);
  }
}

std::string copies_of(const std::function<std::string(int)>& states_from, int size, int copies) {
  std::string states = states_from(0);
  for (int copy = 1; copy < copies; ++copy) states += "; " + states_from(copy * size);
  return states;
}

TEST(Defaults, AQValueBetweenBothInfinitiesFollowsTheGains) {
  for (const int copies : {1, 50}) {
    const Model model =
        model_from(copies_of(
                       [](int s) {
                         return fmt::format("1>{0}; -3>{1}; 0>{0}, 0>{0}:1/2 + {1}:1/2", s, s + 1);
                       },
                       3, copies),
                   1);
    for (const double mixed : {-HUGE_VAL, HUGE_VAL}) {
      std::vector<double> q;
      for (int copy = 0; copy < copies; ++copy)
        q.insert(q.end(), {HUGE_VAL, -HUGE_VAL, HUGE_VAL, mixed});
      EXPECT_EQ(judge(model, {.q_values = q}).passed(), mixed < 0);
    }
  }
}

TEST(Defaults, TinyValuesOfALargeModelKeepTheirDigits) {
  const auto passes = [](const Model& model, Question question) {
    question.tolerance = power(10, -6);
    const PackedValues values = solve(model, question).values;
    return judge(model, question, {std::vector<GivenValue>(values.begin(), values.end())}).passed();
  };
  const auto leaking = [](const char* reward) {
    return copies_of(
        [&](int s) { return fmt::format("{}>{}:0.3 + {}:0.7; 0>{}", reward, s, s + 1, s + 1); }, 2,
        4000);
  };
  EXPECT_TRUE(passes(model_from(leaking("1e-296"), 1), {}));
  EXPECT_TRUE(passes(model_from(leaking("1e-120"), fraction(99, 100)), {}));
  const std::string cycles = copies_of(
      [](int s) { return fmt::format("1>{}; -1>{}; 1e-60>{}", s + 1, s + 2, s); }, 3, 400);
  EXPECT_TRUE(passes(model_from(cycles, 1), {.criterion = Criterion::average}));
}

TEST(Defaults, AClaimOfNoLossNeedsNoExactValuesWhereNoActionsTie) {
  const Model model = model_from(
      copies_of(
          [](int s) { return fmt::format("1/3>{0}:1/7 + end:6/7, 0.333>{0}:1/7 + end:6/7", s); }, 1,
          200),
      1);
  const JudgeOptions options{
      .tolerance = 1, .oracle = {.on_note = [](std::string_view note) { ADD_FAILURE() << note; }}};
  Policy policy = first_choices(model);
  const Verdict right =
      judge(model, {.policies = {policy}, .policy_loss_bound = Extended()}, options);
  EXPECT_TRUE(right.bounds.value().passed);
  ++policy[7];
  EXPECT_FALSE(
      judge(model, {.policies = {policy}, .policy_loss_bound = Extended()}, options).passed());
}

TEST(Defaults, ABoundedPolicyHasTheBestGainAtEverySize) {
  for (const Objective objective : {Objective::max, Objective::min}) {
    for (const State size : {3, 1001, 12'000}) {
      RowBuilder rows(size);
      for (State state = 0; state < size; ++state) {
        rows.add_state();
        rows.add_choice("stay", 2 + state % 5, {{state, 1}});
        rows.add_choice("on", 3, {{(state + 1) % size, 1}});
      }
      const Model model = std::move(rows).build(1, objective);
      const JudgeOptions options{
          .oracle = {.on_note = [](std::string_view note) { ADD_FAILURE() << note; }}};
      const Solution solution = solve(model, {.tolerance = power(10, -6)}, options.oracle);
      EXPECT_TRUE(verify(model, solution).accepted());
      EXPECT_TRUE(judge(model, {.policies = {solution.policy}}, options).passed());
      EXPECT_FALSE(judge(model, {.policies = {first_choices(model)}}, options).passed());
    }
  }
}

TEST(Defaults, NoQuestionFailsOnRewardsAtTheEndOfTheDoubles) {
  check_property(
      [] {
        auto [rows, question] = draw_asked(4);
        const Rational scale = *rc::gen::element<Rational>(
            power(10, 308), 17 * power(10, 307), power(10, 305), power(10, -308), power(10, -323));
        Model model = with_rewards(rows, [&, &rows = rows](Choice choice) {
          return scale * min<Rational>(rows.reward(choice), 1);
        });
        if (question.is_discounted())
          model = model.with_discount(*rc::gen::element<Rational>(1, fraction(9, 10)));
        if (question.is_discounted() && *rc::gen::arbitrary<bool>()) question.horizon = 3;
        question.q_values = question.criterion == Criterion::total;
        question.tolerance = power(10, -6);
        const Solution solution = solve(model, question);
        RC_ASSERT(verify(model, question, solution).accepted());
        std::vector<GivenValue> values(solution.values.begin(),
                                       solution.values.begin() + model.visible_state_count());
        RC_ASSERT(judge(model, question, {values}).passed());
        if (!values[0]->is_finite()) return;
        values[0] = values[0]->finite() * fraction(11, 10) + 1;
        RC_ASSERT(!judge(model, question, {values}).passed());
      },
      300);
}

TEST(Defaults, TheCallersFloatingPointEnvironmentChangesNoAnswerAndIsRestored) {
  const auto answers = [] {
    const std::vector<std::int64_t> zero{0};
    const std::vector<std::int64_t> starts{0, 1};
    const std::vector<double> one{1};
    const std::vector<double> subnormal{1e-310};
    const Model model = model_from_floats(
        {1, zero, zero, starts, std::span(zero), std::span(one), std::span(subnormal), false, 1});
    const Question question{.tolerance = power(10, -6)};
    const PackedValues nothing = PackedValues::of_doubles({0});
    const Solution forged{.values = nothing,
                          .policy = {0},
                          .certificate = Intervals{nothing, nothing},
                          .accuracy = Accuracy::bounded};
    const Model discounted = model_from("1/3>0:1/7 + 1:6/7; 0.1>0", fraction(9, 10));
    return std::tuple(solve(model, question).values.at(0), verify(model, forged).accepted(),
                      judge(model, {std::vector{0.0}}).passed(),
                      solve(discounted, {.tolerance = power(10, -6), .horizon = 9}));
  };
  const auto usual = answers();
  EXPECT_EQ(std::get<0>(usual), Extended::infinity());
  EXPECT_FALSE(std::get<1>(usual) || std::get<2>(usual));
  constexpr unsigned flush_to_zero = 0x8040;
  std::fenv_t saved;
  std::fegetenv(&saved);
  std::fesetround(FE_DOWNWARD);
  _mm_setcsr(_mm_getcsr() | flush_to_zero);
  const auto flushed = answers();
  const bool is_restored =
      (_mm_getcsr() & flush_to_zero) == flush_to_zero && std::fegetround() == FE_DOWNWARD;
  std::fesetenv(&saved);
  EXPECT_TRUE(is_restored);
  EXPECT_TRUE(flushed == usual);
}

}  // namespace
}  // namespace exactmdp::test::defaults
