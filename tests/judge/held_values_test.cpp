// The right values under the second reading, on rows whose floats are known exactly.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "judge/second_reading/held_iteration.hpp"
#include "tests/judge/cases.hpp"
#include "tests/judge/written_models.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::held_values {
namespace {

/// The same graph with numbers that doubles hold exactly.
Asked draw_dyadic_question(Dice& dice) {
  const auto [model, question] = draw_any_question(dice);
  const Model dyadic = rebuild(model, [&, &model = model](State state) {
    std::vector<Action> actions;
    for (const Choice choice : model.choices(state)) {
      Action& action = actions.emplace_back(action_of(model, choice));
      action.reward = exact_value(std::round(4 * nearest<double>(action.reward)) / 4);
      Rational share = 1;
      for (Successor& successor : action.successors) successor.probability = share /= 2;
      action.successors.back().probability *= 2;
    }
    return actions;
  });
  return {dyadic.with_discount(model.discount() == 1 ? 1 : fraction(7, 8)), question};
}

std::vector<Extended> values_of(const Model& model, const Estimates& estimates) {
  std::vector<Extended> values;
  for (const State state : model.states()) values.push_back(estimates.at(state).value);
  return values;
}

/// Whether a reward that a policy earns for ever can leave a total finite.
bool may_cancel(const Model& model, const Question& question) {
  const auto [least, most] = std::ranges::minmax(model.doubles().rewards);
  return !question.target && (model.discount() < 1 || (least < 0 && most > 0));
}

TEST(HeldValues, AreTheExactOnesWhereNothingIsRounded) {
  check_property(
      [] {
        Dice dice;
        auto [model, question] = draw_dyadic_question(dice);
        if (question.horizon || question.criterion == Criterion::average) return;
        question.q_values = true;
        const HeldModel held(model, StateSet(model.state_count(), true));
        const PolicySequence policies = draw_policies(dice, model, question);
        const PolicySequence sought = dice.one_in(3) ? policies : PolicySequence();
        // Improvement reaches the optimum from any policy where Bellman's equation has one solution.
        const bool is_unique = question.is_discounted() ? model.discount() < 1
                                                        : !question.pays_rewards() &&
                                                              model.objective() == Objective::max;
        const OracleOptions options;
        const std::vector<Extended> q = true_q_values(model, question, sought);
        const Reference first{
            .q_values = estimates_within(q, 1),
            .policy = is_unique ? dice.policy_of(model) : solve(model, question).policy};
        const auto reference = iterated_held_reference(held, question, first, {sought}, options);
        if (!reference && may_cancel(model, question)) return;
        RC_ASSERT(values_of(model, reference.value().values) ==
                  values_before(0, model, question, sought));
        RC_ASSERT(reference->values.is_exact && !reference->policy_is_enclosed);
        if (sought.empty())
          RC_ASSERT(values_of(model, reference->values) ==
                    values_before(0, model, question, {reference->policy}));

        const std::vector<bool> is_final = final_states(model, question);
        for (Choice choice = 0; choice < model.choice_count(); ++choice) {
          const Extended found = reference->q_values.at(choice).value;
          const bool gains_cancel =
              q[choice].is_finite() && !found.is_finite() && may_cancel(model, question);
          if (!is_final[model.state_of(choice)] && !gains_cancel) RC_ASSERT(found == q[choice]);
        }
        const std::optional<Estimates> attained = reference->evaluate(policies);
        if (!attained && may_cancel(model, question)) return;
        RC_ASSERT(values_of(model, attained.value()) ==
                  values_before(0, model, question, policies));
      },
      300);
}

/// The model with each row short by 2^-20: as it is written, or with the rest ending the episode.
Model shortened(const Model& model, bool leaks) {
  const Rational lost = power(2, -20);
  ModelBuilder builder;
  for (const State state : model.visible_states()) {
    const std::string name = std::to_string(state);
    builder.declare_state(name);
    if (model.is_terminal(state)) builder.mark_terminal(name);
    for (const Choice choice : model.choices(state)) {
      if (model.is_terminal(state)) continue;
      const auto add = [&](State next, const Rational& probability) {
        builder.add({name,
                     std::to_string(choice),
                     next < model.visible_state_count() ? std::optional(std::to_string(next))
                                                        : std::nullopt,
                     {probability},
                     0,
                     0,
                     model.reward(choice)});
      };
      for (const auto& [next, probability] : model.transitions(choice))
        add(next, probability * (1 - lost));
      if (leaks) add(model.visible_state_count(), lost);
    }
  }
  return std::move(builder).build({model.discount(), model.objective(), RowRepair::normalize});
}

TEST(HeldValues, OfShortRowsAreThoseOfAModelThatLeaks) {
  int as_held = 0;
  check_property(
      [&] {
        Dice dice;
        const auto [model, question] = draw_dyadic_question(dice);
        const bool is_finite =
            question.is_discounted() ? model.discount() < 1 : !question.pays_rewards();
        if (!is_finite && !question.horizon) return;
        const Model written = shortened(model, false);
        const Model leaking = shortened(model, true);
        Question same = question;
        if (same.target) same.target->states.resize(leaking.state_count());
        if (same.target) same.target->avoid.resize(leaking.state_count());
        const JudgeOptions options{.tolerance = power(10, dice.pick({-9, -25})),
                                   .of_policy = dice.one_in(3)};
        Answer answer{.policies = solve(leaking, same).played()};
        if (options.of_policy) answer.policies = {dice.policy_of(leaking)};
        const PolicySequence sought = options.of_policy ? answer.policies : PolicySequence();
        for (const auto& values :
             values_of_steps(1 + dice.below(same.horizon.value_or(0) + 1), leaking, same, sought))
          answer.later_values.emplace_back(std::vector<GivenValue>(
              values.begin(), values.begin() + model.visible_state_count()));
        answer.values = answer.later_values.front();
        answer.later_values.erase(answer.later_values.begin());
        const std::vector<Extended> q = true_q_values(leaking, same, sought);
        answer.q_values = std::vector<GivenValue>(q.begin(), q.begin() + written.choice_count());
        for (StepPolicy& policy : answer.policies) {
          std::get<Policy>(policy).resize(written.state_count());
          if (dice.one_in(2)) policy = as_stochastic_step(written, policy);
        }
        Question asked = question;
        if (asked.target) asked.target->states.resize(written.state_count());
        if (asked.target && !asked.target->avoid.empty())
          asked.target->avoid.resize(written.state_count());
        const Verdict verdict = judge(written, asked, answer, options);
        RC_ASSERT(verdict.passed());
        as_held += verdict.reading == Reading::as_held ? 1 : 0;
        GivenValue& first = answer.values->front();
        first = first->finite() + 2 * *options.tolerance;
        if (verdict.reading == Reading::as_held)
          RC_ASSERT(!judge(written, asked, answer, options).passed());
      },
      200);
  EXPECT_GT(as_held, 10);
}

TEST(HeldValues, GrowOverAHorizonWhereRowsAreLong) {
  const Model model = written_model({{0, 0, 0, "1.0625", "0", "1"}},
                                    {.discount = 1, .repair = RowRepair::normalize});
  const Rational value = 1 + fraction(17, 16) + fraction(289, 256);
  for (const Rational& tolerance : {power(10, -6), power(10, -25), Rational(0)}) {
    for (const Rational& error : {Rational(0), tolerance + power(10, -27)}) {
      const GivenValues given{value + error};
      for (const Answer& answer : {Answer{given}, Answer{.q_values = given}})
        EXPECT_EQ(judge(model, {.horizon = 3}, answer, {tolerance}).passed(), error == 0);
    }
  }
}

TEST(HeldValues, OfTheAverageAreThoseOfRowsThatSumTo1) {
  const Model model =
      written_model({{0, 0, 0, "0.9375", "1"}}, {.discount = 1, .repair = RowRepair::normalize});
  const auto reading_of = [&](double gain) {
    const Verdict verdict = judge(model, {.criterion = Criterion::average}, {std::vector{gain}});
    return verdict.passed() ? name_of(verdict.reading) : "none";
  };
  EXPECT_EQ(reading_of(1), "repaired");
  EXPECT_EQ(reading_of(0.9375), "as-held");
  EXPECT_EQ(reading_of(0), "none");
}

std::optional<Reference> held_reference(const std::vector<WrittenOutcome>& outcomes) {
  static const OracleOptions options;
  static const Question total;
  const Model model = written_model(outcomes, {.discount = 1, .repair = RowRepair::normalize});
  return iterated_held_reference({model, StateSet(model.state_count(), true)}, total,
                                 {.policy = first_choices(model)}, {}, options);
}

TEST(HeldValues, ExistAtDiscount1WhileRowsLoseMassFasterThanTheyGainIt) {
  const State end = end_of_episode;
  const auto long_row = held_reference(
      {{0, 0, 0, "0.75", "0", "1"}, {0, 0, 1, "0.28125", "0", "1"}, {1, 0, end, "1", "8"}});
  EXPECT_EQ(long_row.value().values.at(0).value, Rational(13));
  EXPECT_FALSE(held_reference({{0, 0, 0, "1", "1"}, {0, 0, end, "0.03125"}}));
  // Staying for free seems better than the 1 for leaving, and is worth 0.
  EXPECT_FALSE(held_reference({{0, 0, end, "1", "1"}, {0, 1, 0, "1.03125"}}));
  // This row gains as much as its weight allows.
  EXPECT_EQ(
      held_reference({{0, 0, 0, "0.9990234375", "0", "1"}, {0, 0, end, "0.0654296875", "0", "1"}})
          .value()
          .values.at(0)
          .value,
      Rational(1024));
  // No double holds the number of steps.
  EXPECT_FALSE(held_reference({{0, 0, 0, "1", "1"}, {0, 0, end, "1e-310"}}));
  // A row on the way to an infinite total need not lose any.
  EXPECT_TRUE(held_reference({{0, 0, 0, "1", "1"}, {1, 0, 1, "1"}, {1, 0, 0, "0.03125"}}));
  // Rewards that cancel in fractions, and not in floats.
  EXPECT_FALSE(held_reference({{0, 0, end, "1"}, {0, 1, 0, "0.1", "9"}, {0, 1, 0, "0.9", "-1"}}));
  // Rewards that never stop, and cancel.
  EXPECT_FALSE(held_reference({{0, 0, 1, "1", "1"}, {1, 0, 0, "1", "-1"}}));
}

TEST(HeldValues, ImprovementTakesTheFirstBestAction) {
  const State end = end_of_episode;
  EXPECT_EQ(held_reference({{0, 0, end, "1"}, {0, 1, end, "1", "1"}, {0, 2, end, "1", "1"}})
                .value()
                .policy[0],
            1U);
}

TEST(HeldValues, AGreedyPolicyWithoutOneIsPassedOver) {
  const State end = end_of_episode;
  const Model model =
      written_model({{0, 0, end, "0.96875", "-1"}, {0, 1, 0, "1"}, {0, 1, end, "1e-9", "-10"}},
                    {.discount = 1, .repair = RowRepair::normalize});
  const Verdict verdict = judge(model, {.q_values = std::vector{-0.96875, -0.9687499, 0.0}});
  EXPECT_EQ(verdict.reading, Reading::as_held);
  EXPECT_FALSE(verdict.greedy_policy);
}

TEST(HeldValues, AreInfiniteWhereTheExactOnesAre) {
  // State 2 pays nothing on its cycle. The second action of state 0 loses more than it earns.
  const Model model = written_model({{0, 0, end_of_episode, "0.96875", "1"},
                                     {0, 1, 1, "0.5"},
                                     {0, 1, 3, "0.5"},
                                     {1, 0, 2, "1", "1"},
                                     {2, 0, 1, "1"},
                                     {3, 0, 3, "1", "-1"}},
                                    {.discount = 1, .repair = RowRepair::normalize});
  const double inf = HUGE_VAL;
  const Answer answer{.values = std::vector{0.96875, inf, inf, -inf},
                      .q_values = std::vector{0.96875, -inf, inf, inf, -inf, 0.0}};
  EXPECT_EQ(judge(model, answer).reading, Reading::as_held);
}

TEST(HeldValues, AQValueIsFiniteWhereTheGainsAfterItCancel) {
  const Model model = written_model({{0, 0, end_of_episode, "0.96875", "1"},
                                     {0, 1, 1, "0.5"},
                                     {0, 1, 2, "0.5"},
                                     {1, 0, 1, "1", "1"},
                                     {2, 0, 2, "1", "-1"}},
                                    {.discount = 1, .repair = RowRepair::normalize});
  const Answer answer{.q_values = std::vector{0.96875, 0.0, HUGE_VAL, -HUGE_VAL, 0.0}};
  EXPECT_EQ(judge(model, answer).reading, Reading::as_held);
}

TEST(HeldValues, ALossOf0NeedsTheBestGainWhereBoundsCannotTellIt) {
  // State 1 earns 1 for each step in its loop, and 5e-15 more on its way through state 2.
  std::vector<WrittenOutcome> outcomes{{0, 0, end_of_episode, "0.96875", "1"},
                                       {1, 0, 1, "1", "1"},
                                       {1, 1, 2, "1"},
                                       {2, 0, 1, "1", "2.00000000000001"}};
  std::vector values{0.96875, HUGE_VAL, HUGE_VAL};
  values.resize(150);  // A small model would be solved exactly.
  for (State state = 3; state < values.size(); ++state)
    outcomes.push_back({state, 0, end_of_episode, "1"});
  const Model model = written_model(outcomes, {.discount = 1, .repair = RowRepair::normalize});
  for (const Choice action : {0, 1}) {
    Policy policy = first_choices(model);
    policy[1] += action;
    const Answer answer{.values = values, .policies = {policy}, .policy_loss_bound = Rational(0)};
    EXPECT_EQ(judge(model, answer).passed(), action == 1);
  }
}

TEST(HeldValues, MassThatEveryRowLosesDoesNotMissATarget) {
  const Model model = written_model({{0, 0, 1, "0.96875", "1"}, {1, 0, 0, "0.96875"}},
                                    {.discount = 1, .repair = RowRepair::normalize});
  const Question until{.target = Target{{false, true}, Measure::reward}};
  EXPECT_EQ(judge(model, until, {.values = std::vector{0.96875, 0.0}}).reading, Reading::as_held);
}

TEST(HeldValues, APolicyWithoutOneDoesNotPassAsHeld) {
  const State end = end_of_episode;
  const Model model =
      written_model({{0, 0, end, "0.96875", "-1"}, {0, 1, 0, "1", "-1"}, {0, 1, end, "0.03125"}},
                    {.discount = 1, .repair = RowRepair::normalize});
  const JudgeOptions options{.tolerance = power(10, -6)};
  Answer answer{.values = std::vector{-0.96875}, .policies = {policy_from(model, {0})}};
  EXPECT_TRUE(judge(model, answer, options).passed());
  answer.policies = {policy_from(model, {1})};
  EXPECT_FALSE(judge(model, answer, options).passed());
}

}  // namespace
}  // namespace exactmdp::test::held_values
