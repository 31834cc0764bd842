// Verdicts by intervals and in doubles, against those by exact values.
#include <gmock/gmock.h>

#include "exactmdp/exactmdp.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "judge/findings.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/questions.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::by_bounds {
namespace {

const Rational usual = fraction(1, 1'000'000);

/// The right numbers, of which one is off by about what the options allow.
std::vector<GivenValue> nearly(const std::vector<Extended>& right, std::size_t count,
                               bool relative) {
  std::vector<GivenValue> given(right.begin(), right.begin() + static_cast<std::ptrdiff_t>(count));
  const Rational hair = power(10, -*rc::gen::element(1, 5, 9, 15));
  const Rational share = *rc::gen::element<Rational>(0, 0, 1, 1 - hair, 1 + hair, -1 - hair);
  Extended& changed = *given[*rc::gen::inRange<std::size_t>(0, count)];
  if (!changed.is_finite()) return given;
  changed = changed.finite() +
            share * usual * (relative && changed.sign() != 0 ? abs(changed.finite()) : 1);
  return given;
}

TEST(JudgeByIntervals, GivesTheExactVerdictOrNoneOnEachQuestion) {
  int decided = 0;
  check_property(
      [&] {
        auto [model, question] = draw_asked(4);
        if (question.is_discounted() && *rc::gen::arbitrary<bool>())
          model = model.with_discount(fraction(9, 10));
        question.q_values = question.criterion == Criterion::total;
        const JudgeOptions options{.tolerance = usual, .relative = *rc::gen::arbitrary<bool>()};
        const Solution best = solve(model, question);
        const Policy policy =
            *rc::gen::arbitrary<bool>() ? best.policy : *rc::gen::elementOf(all_policies(model));
        Answer answer{nearly(best.values, model.visible_state_count(), options.relative),
                      as_stochastic(model, policy)};
        const std::vector<bool> is_final = final_states(model, question);
        question.q_values = question.q_values && std::ranges::count(is_final, false) > 0;
        if (question.q_values)
          answer.q_values = nearly(*best.q_values, model.choice_count(), options.relative);
        const StateSet all(model.state_count(), true);
        const Trial trial{model, question, answer, options, all};
        const References references = oracle_references(model, options.oracle);
        const Verdict exact = find(trial, question, references(question, false)).value().verdict;
        const auto found = find_by_bounds(trial, references);
        for (const auto part : {&Verdict::values, &Verdict::policy, &Verdict::q_values}) {
          if (found && exact.*part)
            RC_ASSERT((found->verdict.*part)->passed == (exact.*part)->passed);
        }
        decided += found && !found->reference.values.is_exact ? 1 : 0;
      },
      1000);
  EXPECT_GT(decided, 500);
}

TEST(JudgeByIntervals, LeavesOpenWhatLiesWithinTheDoubt) {
  // The values are 2 and 0, and the policy that the coarse reference offers loses 1.
  const Model model = model_from("2>1, 1>1; 0>1", fraction(1, 2));
  const Policy poor = policy_from(model, {1});
  const Reference coarse{
      .values = estimates_within(packed({2, 0}), 1), .policy = poor, .policy_loss_bound = 1};
  const StateSet all(2, true);
  const auto passes = [&](const Answer& answer, const Rational& tolerance) {
    const auto found = find({model, {}, answer, {.tolerance = tolerance}, all}, {}, coarse);
    return found ? std::optional(found->verdict.passed()) : std::nullopt;
  };
  const Answer off_by_three{GivenValues{Rational(5), Rational(0)}};
  EXPECT_EQ(passes(off_by_three, 4), true);
  EXPECT_EQ(passes(off_by_three, fraction(7, 2)), std::nullopt);
  EXPECT_EQ(passes(off_by_three, 2), std::nullopt);
  EXPECT_EQ(passes(off_by_three, fraction(3, 2)), false);
  EXPECT_EQ(passes({.policy = as_stochastic(model, poor)}, 1), true);
  EXPECT_EQ(passes({.policy = as_stochastic(model, poor)}, fraction(1, 2)), std::nullopt);
  EXPECT_EQ(passes({GivenValues{std::nullopt, Rational(0)}}, 9), false);

  EXPECT_EQ(passes({std::vector{5.0, 0.0}}, fraction(9, 2)), true);
  EXPECT_EQ(passes({std::vector{5.0, 0.0}}, fraction(7, 2)), std::nullopt);
}

TEST(JudgeByIntervals, AClaimedBoundThatIsLeftOpenIsNeverPassed) {
  const Model model = model_from("2>1, 1>1; 0>1", fraction(1, 2));
  const Policy policy = first_choices(model);
  Reference coarse{
      .values = estimates_within(packed({2, 0}), 1), .policy = policy, .policy_loss_bound = 1};
  const auto verdict_on = [&](double value, int error_bound, int loss_bound) {
    const Answer answer{.values = std::vector{value, 0.0},
                        .policies = {policy},
                        .error_bound = Rational(error_bound),
                        .policy_loss_bound = Rational(loss_bound)};
    const auto found = find({model, {}, answer, {.tolerance = 2}, {true, true}}, {}, coarse);
    return found ? std::optional(found->verdict) : std::nullopt;
  };
  EXPECT_EQ(verdict_on(2, 3, 1).value().bounds.value().tolerance, 3);
  EXPECT_FALSE(verdict_on(2, 0, 1));
  EXPECT_FALSE(verdict_on(2, 3, 0));
  // An answer that fails anyway is told that its bounds were not judged, unless one is false.
  EXPECT_FALSE(verdict_on(9, 7, 1).value().bounds);
  EXPECT_EQ(verdict_on(9, 7, 1).value().notes.size(), 1U);
  EXPECT_FALSE(verdict_on(9, 3, 0).value().bounds.value().passed);
  EXPECT_EQ(verdict_on(9, 3, 0).value().notes.size(), 0U);
  for (const bool is_optimal : {false, true}) {
    coarse.proves_policy_optimal = [&](const Reference&) { return is_optimal; };
    EXPECT_EQ(verdict_on(2, 3, 0).has_value(), is_optimal);
  }
}

TEST(JudgeByIntervals, APolicyThatIsLeftOpenAtALaterStepIsNeverPassed) {
  const Model model = model_from("0>0", 1);
  Estimates values = estimates_within(packed({0}), 0);
  values.later = {values};
  Estimates attained = values;
  attained.later = {estimates_within(packed({0}), 2)};
  const Answer answer{
      .values = std::vector{0.0}, .policies = {Policy{0}}, .later_values = {std::vector{0.0}}};
  const Question question{.horizon = 2};
  const Reference reference{.values = values,
                            .evaluate = [&](const PolicySequence&) { return attained; }};
  EXPECT_FALSE(find({model, question, answer, {.tolerance = 1}, {true}}, question, reference));
  EXPECT_TRUE(find({model, question, answer, {.tolerance = 2}, {true}}, question, reference));
}

TEST(JudgeByIntervals, ASureLossSettlesTheVerdictThoughAnotherIsOpen) {
  const Model model = model_from("0>0; 0>1", 1);
  const Question question{.horizon = 1};
  for (const int radius : {0, 1}) {
    const Reference reference{.values = estimates_within(packed({1, 9}), radius),
                              .evaluate = [&](const PolicySequence&) {
                                return estimates_within(packed({0, 0}), 1 - radius);
                              }};
    const auto found =
        find({model, question, {.policies = {Policy{0, 1}}}, {.tolerance = 1}, {true, true}},
             question, reference);
    EXPECT_FALSE(found.value().verdict.passed());
  }
}

TEST(JudgeByIntervals, AGainThatMayPassIsNotCalledAnInfiniteLoss) {
  const Model model = model_from("0>end, 5>end; 1>1, 2>1", 1);
  const Answer answer{.policies = {first_choices(model)}};
  const JudgeOptions options{.tolerance = 1};
  const auto found = find_by_bounds({model, {}, answer, options, {true, true, false}},
                                    oracle_references(model, options.oracle));
  EXPECT_EQ(found.value().verdict.policy->worst_state, 0U);
  EXPECT_NE(found->verdict.policy->errors[1], HUGE_VAL);
}

TEST(JudgeByIntervals, FailsAPoorPolicyOfALargeModelWhereTotalsAreFiniteOrNot) {
  // Only the last state has a choice.
  for (const bool is_endless : {false, true}) {
    constexpr State size = 20'000;
    RowBuilder rows(size);
    for (State state = 0; state + 1 < size; ++state) {
      rows.add_state();
      rows.add_choice("end", 1, {{end_of_episode, 1}});
    }
    rows.add_state();
    const State next = is_endless ? size - 1 : end_of_episode;
    rows.add_choice("much", 2, {{next, 1}});
    rows.add_choice("little", 1, {{next, 1}});
    const Model model = std::move(rows).build(1);
    Policy policy = first_choices(model);
    EXPECT_TRUE(judge(model, {.policies = {policy}}).passed());
    ++policy[size - 1];
    EXPECT_FALSE(judge(model, {.policies = {policy}}).passed());
  }
}

/// Each state falls back, or goes on with a risk of 1e-9 that differs from state to state. The
/// last but one is absorbing and worth 0, and the last is the accident.
Model risky_walk(State size, const Rational& discount) {
  RowBuilder rows(size + 2);
  for (State state = 0; state < size; ++state) {
    const Rational risk = fraction(1 + state % 7, 1'000'000'000);
    rows.add_state();
    rows.add_choice("on", risk,
                    {{size + 1, risk},
                     {size, fraction(1, 5) - risk},
                     {(state + 1) % size, fraction(1, 2)},
                     {state * 31 % size, fraction(3, 10)}});
  }
  for (const State end : {size, size + 1}) {
    rows.add_state();
    rows.add_choice("stay", 0, {{end, 1}});
  }
  return std::move(rows).build(discount);
}

TEST(JudgeByIntervals, JudgesTinyValuesBesideAZeroWithoutExactValues) {
  const Model model = risky_walk(20'000, fraction(99, 100));
  Question accident{Target{std::vector<bool>(model.state_count())}};
  accident.target->states.back() = true;
  std::vector<std::string> notes;
  const JudgeOptions options{.relative = true, .oracle = {.on_note = [&](std::string_view note) {
                                                 notes.emplace_back(note);
                                               }}};
  for (const Question& question : {Question{}, accident}) {
    Question closely = question;
    closely.tolerance = power(10, -18);
    std::vector<double> values = solve(model, closely).values.nearest_doubles();
    Answer answer{values, uniform_policy(model)};
    EXPECT_TRUE(judge(model, question, answer, options).passed());
    values[77] *= 1 + 2e-6;
    answer.values = values;
    const Verdict verdict = judge(model, question, answer, options);
    EXPECT_FALSE(verdict.values->passed);
    EXPECT_EQ(verdict.values->worst_state, 77U);
    EXPECT_TRUE(verdict.policy->passed);
  }
  EXPECT_THAT(notes, testing::IsEmpty());
}

}  // namespace
}  // namespace exactmdp::test::by_bounds
