// The values of all steps of a horizon, and the values of an answer's own policy.
#include <gmock/gmock.h>

#include "exactmdp/dp/finite_horizon.hpp"
#include "exactmdp/generators/models.hpp"
#include "exactmdp/judge/judge.hpp"
#include "exactmdp/model/builder.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::steps {
namespace {

using Table = std::vector<std::vector<Rational>>;

GivenValues visible(const Model& model, const std::vector<Rational>& values) {
  return std::vector<GivenValue>(values.begin(), values.begin() + model.visible_state_count());
}

/// By step, the end included: what the policies earn from there on.
Table values_by_step(const Model& model, const std::vector<Policy>& policies) {
  Table table(policies.size() + 1, std::vector<Rational>(model.state_count()));
  for (std::size_t step = policies.size(); step-- > 0;)
    table[step] = policy_operator(model, policies[step], table[step + 1]);
  return table;
}

std::vector<Policy> best_policies(const Model& model, unsigned horizon) {
  return backward_induction(model, std::vector<Rational>(model.state_count()), horizon).policies;
}

Answer answer_of(const Model& model, const Table& table, const std::vector<Policy>& policies) {
  Answer answer{.values = visible(model, table[0]), .policies = {policies.begin(), policies.end()}};
  for (const auto& values : table | std::views::drop(1))
    answer.later_values.push_back(visible(model, values));
  return answer;
}

bool has_cause(const std::optional<Finding>& finding, CauseKind kind) {
  return std::ranges::count(finding->causes, kind, &Cause::kind) > 0;
}

std::size_t index_below(std::size_t count) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, count));
}

const JudgeOptions loosely{.tolerance = fraction(1, 100)};

TEST(Steps, OneWrongValueOfAnyStepFailsThere) {
  check_property([] {
    const Model model = to_model(*model_drafts());
    const unsigned horizon = 1 + index_below(4);
    JudgeOptions options = loosely;
    options.of_policy = *rc::gen::arbitrary<bool>();
    std::vector<Policy> policies = best_policies(model, horizon);
    if (options.of_policy)
      policies[index_below(horizon)] = *rc::gen::elementOf(all_policies(model));
    Table table = values_by_step(model, policies);
    const Question question{.horizon = horizon};
    RC_ASSERT(judge(model, question, answer_of(model, table, policies), options).passed());

    const std::size_t step = index_below(horizon + 1);
    const std::size_t state = index_below(model.visible_state_count());
    table[step][state] += fraction(1, 50);
    const Finding wrong =
        *judge(model, question, answer_of(model, table, policies), options).values;
    RC_ASSERT(!wrong.passed);
    RC_ASSERT(wrong.worst_step.value() == step);
    RC_ASSERT(wrong.worst_state == state);
  });
}

TEST(Steps, BesideThemAPolicyIsJudgedFromEveryStep) {
  check_property([] {
    const Model model = to_model(*model_drafts());
    const unsigned horizon = 1 + index_below(4);
    std::vector<Policy> policies = best_policies(model, horizon);
    const Table best = values_by_step(model, policies);
    policies[index_below(horizon)] = *rc::gen::elementOf(all_policies(model));
    const Table attained = values_by_step(model, policies);
    Rational loss;
    for (std::size_t step = 0; step < horizon; ++step) {
      for (const State state : model.states())
        loss = max(loss, abs(best[step][state] - attained[step][state]));
    }
    const Finding finding =
        *judge(model, {.horizon = horizon}, answer_of(model, best, policies), loosely).policy;
    RC_ASSERT(finding.passed == (loss <= *loosely.tolerance));
    RC_ASSERT(abs(finding.error.finite() - loss) <= finding.uncertainty);
  });
}

TEST(Steps, EachHasItsOwnDefaultTolerance) {
  const Model model = model_from("0>0", fraction(1, 1000));
  const Question question{.horizon = 3, .final_values = {1}};
  Table table{{power(10, -9)}, {power(10, -6)}, {power(10, -3)}, {1}};
  EXPECT_TRUE(judge(model, question, answer_of(model, table, {})).passed());
  table[0][0] = 0;
  EXPECT_FALSE(judge(model, question, answer_of(model, table, {})).passed());
}

TEST(Steps, AClaimedBoundMustHoldAtEveryStep) {
  const Model model = model_from("1>0", 1);
  Answer answer = answer_of(model, {{2}, {fraction(201, 200)}, {0}}, {});
  answer.error_bound = fraction(1, 200);
  EXPECT_TRUE(judge(model, {.horizon = 2}, answer, loosely).passed());
  answer.error_bound = fraction(1, 300);
  EXPECT_EQ(judge(model, {.horizon = 2}, answer, loosely).bounds->worst_step, 1U);
  EXPECT_FALSE(judge(model, {.horizon = 2}, answer, loosely).passed());
}

TEST(Steps, APolicyAndItsClaimedBoundMustHoldFromTheLastStepThatHasValues) {
  // It pays to invest in state 0, unless the step is the last.
  const Model model = model_from("1>0, 0>1; 5>1", 1);
  const Policy invest = policy_from(model, {1});
  Answer answer = answer_of(model, {{5, 10}, {1, 5}}, {invest, invest});
  answer.policy_loss_bound = fraction(1, 2);
  const Verdict verdict = judge(model, {.horizon = 2}, answer);
  EXPECT_FALSE(verdict.policy->passed || verdict.bounds->passed);
  // The policy of the first step may be given once more.
  answer.policy = as_stochastic(model, invest);
  answer.policies.back() = first_choices(model);
  EXPECT_TRUE(judge(model, {.horizon = 2}, answer).passed());
}

TEST(Steps, TheCommonSlipsAreNamed) {
  const Model model = model_from("1>0; 3>1", 1);
  const auto finding_on = [&](const Table& table) {
    return judge(model, {.horizon = 3}, answer_of(model, table, {})).values;
  };
  EXPECT_TRUE(has_cause(finding_on({{0, 0}, {1, 3}, {2, 6}, {3, 9}}), CauseKind::reversed_values));
  EXPECT_TRUE(has_cause(finding_on({{2, 6}, {1, 3}, {0, 0}}), CauseKind::horizon_off_by_one));
  EXPECT_TRUE(has_cause(finding_on({{-3, -9}, {-2, -6}, {-1, -3}}), CauseKind::flipped_sign));
  EXPECT_TRUE(finding_on({{-3, -9}, {2, 7}, {1, 3}})->causes.empty());
  EXPECT_THROW(finding_on(Table(5, {0, 0})), InputError);
}

TEST(Steps, ExactValuesOfAllStepsKeepToTheMemoryLimit) {
  const Model model = model_from("0>0; 1>1", fraction(999, 1000));
  const Answer answer = answer_of(model, values_by_step(model, best_policies(model, 300)), {});
  JudgeOptions options{.tolerance = 0};
  EXPECT_TRUE(judge(model, {.horizon = 300}, answer, options).passed());
  options.oracle.memory_limit = 20'000;
  EXPECT_THROW(judge(model, {.horizon = 300}, answer, options), LimitError);
  options.oracle.memory_limit = 100;
  EXPECT_THROW(judge(model, {.horizon = 300}, {answer.values}, options), LimitError);
}

TEST(OfPolicy, ValuesAndQValuesPassJustIfTheyAreThePolicys) {
  check_property([] {
    const Model model = to_model(*model_drafts());
    const StochasticPolicy<Rational> policy =
        *rc::gen::arbitrary<bool>()
            ? uniform_policy(model)
            : as_stochastic(model, *rc::gen::elementOf(all_policies(model)));
    const std::vector<Rational> own = true_value(model, policy);
    const std::vector<Rational> q = q_values(model, own);
    JudgeOptions options = loosely;
    options.of_policy = true;
    Answer answer{.values = visible(model, own),
                  .policy = policy,
                  .q_values = std::vector<GivenValue>(q.begin(), q.end())};
    const Verdict right = judge(model, answer, options);
    RC_ASSERT(right.passed());
    RC_ASSERT(!(right.policy || right.greedy_policy));

    // The optimal numbers are now wrong ones, unless the policy attains them.
    const std::vector<Rational> optimum = true_optimum(model);
    const std::vector<Rational> best_q = q_values(model, optimum);
    answer.values = visible(model, optimum);
    answer.q_values = std::vector<GivenValue>(best_q.begin(), best_q.end());
    const Verdict other = judge(model, answer, options);
    RC_ASSERT(other.values->passed == (sup_distance(own, optimum) <= *options.tolerance));
    if (other.q_values)
      RC_ASSERT(other.q_values->passed == (sup_distance(q, best_q) <= *options.tolerance));
  });
}

TEST(OfPolicy, HasASecondReading) {
  for (const Rational& discount : {fraction(9, 10), Rational(1)}) {
    ModelBuilder builder;
    builder.add({"a", "poor", "a", parse_written_number("0.666666"), 3});
    builder.add({"a", "poor", std::nullopt, parse_written_number("0.333333"), 3});
    builder.add({"a", "good", std::nullopt, parse_written_number("1"), 50});
    const Model model = std::move(builder).build({.discount = discount});
    const auto verdict_on = [&](const Rational& value) {
      const Answer answer{.values = {{Extended(value)}}, .policies = {first_choices(model)}};
      return judge(model, answer, {.of_policy = true});
    };
    const Rational repaired = 3 / (1 - discount * fraction(2, 3));
    const Rational held = 3 * parse_number("0.999999") / (1 - discount * parse_number("0.666666"));
    EXPECT_TRUE(verdict_on(repaired).passed());
    EXPECT_EQ(verdict_on(held).reading, Reading::as_held);
    EXPECT_FALSE(verdict_on((repaired + held) / 2).passed());
    EXPECT_FALSE(verdict_on(50).passed());
  }
}

TEST(IndifferentStates, EveryPolicyHasTheSameValueThere) {
  check_property([] {
    const Model drawn = to_model(*model_drafts());
    const Model model = with_rewards(drawn, [](Choice choice) { return Rational(choice % 3); });
    Target target{std::vector<bool>(model.state_count()),
                  *rc::gen::element(Measure::probability, Measure::reward),
                  std::vector<bool>(model.state_count())};
    target.states[index_below(model.visible_state_count())] = true;
    const std::size_t avoided = index_below(model.visible_state_count());
    target.avoid[avoided] = !target.states[avoided];
    if (target.measure == Measure::reward) target.avoid.clear();
    Question question{.target = target};
    if (target.measure == Measure::probability && *rc::gen::arbitrary<bool>()) question.horizon = 2;
    const Model best = model.with_objective(*rc::gen::element(Objective::max, Objective::min));
    const Model worst =
        model.with_objective(best.objective() == Objective::max ? Objective::min : Objective::max);
    const std::vector<bool> indifferent = indifferent_states(best, question);
    const Solution high = solve(best, question);
    const Solution low = solve(worst, question);
    for (const State state : model.visible_states()) {
      if (indifferent[state]) RC_ASSERT(high.values[state] == low.values[state]);
    }
  });
}

}  // namespace
}  // namespace exactmdp::test::steps
