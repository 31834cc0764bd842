// Verdicts on models that keep their floats.
#include <cmath>

#include <gmock/gmock.h>

#include "exactmdp/exactmdp.hpp"
#include "judge/second_reading/held_iteration.hpp"
#include "judge/second_reading/second_reading.hpp"
#include "tests/support/random_arrays.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

TEST(Floats, ALargeModelPassesAsHeldWithoutBeingMadeExact) {
  const auto compare = [&]<class Float>(const Arrays<Float>& arrays) {
    // Value iteration on the arrays as they are.
    std::vector<double> values(arrays.state_count);
    const double sign = arrays.objective == Objective::max ? 1 : -1;
    for (int sweep = 0; sweep < 400; ++sweep) {
      std::vector<double> best(values.size(), -sign * HUGE_VAL);
      for (std::size_t row = 0; row < arrays.states.size(); ++row) {
        double q = arrays.rewards_by_entry ? 0 : arrays.rewards[row];
        for (auto entry = arrays.starts[row]; entry < arrays.starts[row + 1]; ++entry) {
          const std::int64_t next = arrays.successors[entry];
          q += double{arrays.probabilities[entry]} *
               ((arrays.rewards_by_entry ? arrays.rewards[entry] : 0) +
                (next < 0 ? 0 : 0.9 * values[next]));
        }
        best[arrays.states[row]] = sign * std::max(sign * best[arrays.states[row]], sign * q);
      }
      values = best;
    }
    const Model model = arrays.quick();
    const JudgeOptions options{.tolerance = power(10, -9)};
    const std::uint64_t before = exact_conversions();
    const Verdict verdict = judge(model, {values}, options);
    EXPECT_TRUE(verdict.passed());
    EXPECT_EQ(verdict.reading, Reading::as_held);
    values[1] += 2e-9;
    EXPECT_FALSE(judge(model, {values}, options).passed());
    EXPECT_EQ(exact_conversions(), before);
  };
  compare(random_arrays<double>(700, 3, 5, RowKind::six_places, 21));
  auto penalised = random_arrays<double>(700, 3, 5, RowKind::six_places, 1);
  penalised.rewards[1] = -1e12;
  compare(penalised);
  compare(random_arrays<float>(700, 3, 5, RowKind::random, 3));
  compare(random_arrays<float>(40, 30, 10, RowKind::random, 5, 20));
}

TEST(Floats, TheSecondReadingIsSkippedOnlyWhereItWouldFailToo) {
  int failed = 0;
  int saved = 0;
  check_property(
      [&] {
        auto arrays = random_arrays<double>(
            5, 2, 3, RowKind::six_places, 7 * *rc::gen::resize(100, rc::gen::inRange(0UL, 9999UL)));
        arrays.discount = 1;
        for (double& reward : arrays.rewards) reward = std::abs(reward);
        const Model model = arrays.plain();
        Question question;
        if (*rc::gen::arbitrary<bool>()) {
          question.target = {std::vector<bool>(model.state_count()),
                             *rc::gen::element(Measure::probability, Measure::reward)};
          question.target->states[0] = true;
        }
        const JudgeOptions options{.tolerance = power(10, -9),
                                   .relative = *rc::gen::arbitrary<bool>()};
        const StateSet all(model.state_count(), true);
        const auto held =
            iterated_held_reference(HeldModel(model, all), question,
                                    {.policy = solve(model, question).policy}, {}, options.oracle);
        if (!held) return;
        const Rational error = *rc::gen::element<Rational>(0, 0, power(10, -5), -power(10, -4),
                                                           fraction(1, 10), fraction(-1, 10));
        Answer answer{std::vector<GivenValue>(),
                      as_stochastic(model, *rc::gen::element(held->policy, held->policy,
                                                             first_choices(model)))};
        for (const State state : model.visible_states()) {
          const Extended value = held->values.at(state).value;
          answer.values->emplace_back(value.is_finite() ? Extended(value.finite() * (1 + error))
                                                        : value);
        }
        const auto as_held = find({model, question, answer, options, all}, question, *held);
        const Verdict verdict = judge(model, question, answer, options);
        RC_ASSERT(verdict.passed() || !as_held || !as_held->verdict.passed());
        failed += verdict.passed() ? 0 : 1;
        saved += verdict.reading == Reading::as_held ? 1 : 0;
      },
      600);
  EXPECT_GT(failed, 50);
  EXPECT_GT(saved, 20);
}

TEST(Floats, AWrongAnswerForALargeModelFailsWithoutExactValuesOnEachQuestion) {
  auto arrays = random_arrays<double>(2000, 2, 3, RowKind::random, 14);
  arrays.discount = 1;
  for (double& reward : arrays.rewards) reward = 0.1 + std::abs(reward);
  const Model model = arrays.quick();
  Target first{std::vector<bool>(model.state_count())};
  std::fill_n(first.states.begin(), 50, true);
  const auto fail = [](std::string_view note) { ADD_FAILURE() << note; };
  for (Question question :
       {Question{}, Question{first}, Question{.criterion = Criterion::average}}) {
    question.tolerance = power(10, -9);
    const std::vector<double> right = solve(model, question).values.nearest_doubles();
    for (const double error : {-0.01, 0.01}) {
      std::vector values(right.begin(), right.begin() + model.visible_state_count());
      values[99] += error;
      const Answer answer{values};
      EXPECT_FALSE(judge(model, question, answer, {.oracle = {.on_note = fail}}).passed());
    }
  }
}

TEST(Floats, TheResidualOfAnAnswerPassesNothingThatFails) {
  const Model model = random_arrays<double>(200, 100, 3, RowKind::random, 1, 50).quick();
  const Solution right = solve_bounded(model, power(10, -11));
  const auto passes = [&](double shift, double spike, const Policy& policy) {
    std::vector<double> values = right.values.nearest_doubles();
    values.resize(model.visible_state_count());
    for (double& value : values) value += shift;
    values.back() += spike;
    return judge(model, {.values = values, .policies = {policy}}).passed();
  };
  for (const double sign : {1, -1}) {
    EXPECT_TRUE(passes(sign * 0.999e-6, 0, right.policy));
    EXPECT_FALSE(passes(sign * 1.001e-6, 0, right.policy));
    EXPECT_TRUE(passes(0, sign * 0.999e-6, right.policy));
    EXPECT_FALSE(passes(0, sign * 1.001e-6, right.policy));
  }
  EXPECT_FALSE(passes(0, NAN, right.policy));
  Policy wrong = right.policy;
  wrong.front() = wrong.front() == 0 ? 1 : 0;
  EXPECT_FALSE(passes(0, 0, wrong));
  EXPECT_FALSE(judge(model, {.policies = {wrong}}).passed());
  EXPECT_TRUE(judge(model, {.policies = {right.policy}}).passed());
}

}  // namespace
}  // namespace exactmdp::test
