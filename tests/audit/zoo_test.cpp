#include "tests/audit/zoo.hpp"

#include <algorithm>
#include <chrono>

#include <gtest/gtest.h>
#include <fmt/format.h>

#include "exactmdp/audit/report.hpp"

namespace exactmdp::test {
namespace {

AuditReport audit_zoo(Method method, Bug bug, const AuditOptions& options = {}) {
  ZooSolver solver(method, bug);
  return run_audit(solver, options);
}

struct Specimen {
  const char* name;
  Bug bug;
  State states;  // The most that its shrunk counterexample may have.
  Method method = Method::value_iteration;
  AuditOptions options;
};

#define SPECIMEN(bug, ...)      \
  Specimen {                    \
    #bug, Bug::bug, __VA_ARGS__ \
  }

std::vector<Specimen> faulty_solvers() {
  using enum Method;
  const AuditOptions policy{.parts = AnswerParts::policy};
  const AuditOptions q_values{.parts = AnswerParts::q_values};
  const AuditOptions average{.criterion = Criterion::average};
  const AuditOptions unichain{.criterion = Criterion::average, .unichain = true};
  const AuditOptions ten_steps{.horizon = 10};
  return {SPECIMEN(repeated_outcome_overwrites, 1), SPECIMEN(last_reward_wins, 1),
          SPECIMEN(prunes_rare_outcomes, 2), SPECIMEN(skips_last_action, 1),
          SPECIMEN(room_for_16_actions, 1), SPECIMEN(actions_sorted_as_text, 1),
          SPECIMEN(max_starts_at_zero, 1), SPECIMEN(discounts_the_reward, 1),
          SPECIMEN(single_precision, 1), SPECIMEN(cap_of_250_sweeps, 1),
          SPECIMEN(cap_of_10000_sweeps, 1), SPECIMEN(change_below_tolerance, 1),
          SPECIMEN(relative_change, 1), SPECIMEN(change_without_abs, 1),
          SPECIMEN(change_of_last_state, 2), SPECIMEN(stops_on_stable_policy, 1),
          SPECIMEN(divides_by_discount, 1), SPECIMEN(close_counts_as_tie, 1),
          SPECIMEN(policy_from_rewards, 2), SPECIMEN(six_significant_digits, 2),
          SPECIMEN(claims_a_tiny_error, 1), SPECIMEN(span_without_offset, 1, span_stop),
          SPECIMEN(span_in_place, 3, gauss_seidel, policy),
          SPECIMEN(span_in_place_policy_alone, 3, gauss_seidel),
          SPECIMEN(evaluates_by_100_sweeps, 1, policy_iteration),
          // Each improvement reaches one more state of a corridor.
          SPECIMEN(cap_of_20_policies, 20, policy_iteration),
          SPECIMEN(ignores_objective, 1, value_iteration, {.minimize = true}),
          SPECIMEN(ended_episode_stays, 1, value_iteration, {.terminal_states = true}),
          SPECIMEN(missing_action_pays_zero, 2, value_iteration, {.uneven_actions = true}),
          SPECIMEN(q_counts_reward_twice, 1, value_iteration, q_values),
          SPECIMEN(q_is_advantage, 1, value_iteration, q_values),
          SPECIMEN(q_of_best_action_alone, 1, value_iteration, q_values),
          SPECIMEN(no_aperiodicity_transform, 3, relative_value_iteration, unichain),
          SPECIMEN(transform_not_undone, 1, relative_value_iteration, unichain),
          SPECIMEN(cap_of_100_sweeps, 3, relative_value_iteration, unichain),
          SPECIMEN(one_gain_for_all_states, 2, relative_value_iteration, average),
          SPECIMEN(one_step_short, 1, backward_induction, ten_steps),
          SPECIMEN(ignores_discount, 1, backward_induction, ten_steps),
          SPECIMEN(policies_reversed, 2, backward_induction, ten_steps),
          SPECIMEN(first_policy_throughout, 2, backward_induction, ten_steps)};
}

std::vector<Specimen> correct_solvers() {
  using enum Method;
  const auto correct = [](const char* name, Method method, const AuditOptions& options = {}) {
    return Specimen{name, Bug::none, 0, method, options};
  };
  return {correct("value_iteration", value_iteration),
          correct("gauss_seidel", gauss_seidel),
          correct("span_stop", span_stop),
          correct("policy_iteration", policy_iteration),
          correct("wider_models", policy_iteration,
                  {.undiscounted = Undiscounted::proper, .uneven_actions = true, .minimize = true}),
          correct("discount_one", policy_iteration, {.min_discount = 1}),
          correct("q_values", policy_iteration, {.parts = AnswerParts::q_values}),
          correct("unichain", relative_value_iteration,
                  {.criterion = Criterion::average, .unichain = true}),
          correct("multichain", value_iteration, {.criterion = Criterion::average}),
          correct("horizon", backward_induction, {.horizon = 10})};
}

const auto name_of_specimen = [](const auto& named) { return named.param.name; };

class FaultySolver : public ::testing::TestWithParam<Specimen> {};

TEST_P(FaultySolver, IsCaughtAndShrunk) {
  auto [name, bug, states, method, options] = GetParam();
  options.fail_fast = true;
  const AuditReport report = audit_zoo(method, bug, options);
  ASSERT_EQ(report.findings.size(), 1U);
  const Counterexample& found = *report.counterexample;
  EXPECT_LE(found.posed.model.visible_state_count(), states) << describe(report);
  EXPECT_EQ(found.fault.kind,
            bug == Bug::divides_by_discount ? FaultKind::crash : FaultKind::wrong_answer);
  EXPECT_TRUE(found.fully_shrunk);
  EXPECT_TRUE(found.repeats);
}

INSTANTIATE_TEST_SUITE_P(Zoo, FaultySolver, ::testing::ValuesIn(faulty_solvers()),
                         name_of_specimen);

class CorrectSolver : public ::testing::TestWithParam<Specimen> {};

TEST_P(CorrectSolver, RaisesNoFalseAlarm) {
  const AuditReport report = audit_zoo(GetParam().method, Bug::none, GetParam().options);
  EXPECT_TRUE(report.passed()) << describe(report);
  EXPECT_GT(report.models_judged, 200U);
  EXPECT_EQ(report.models_judged, std::max(report.policies_judged, report.q_values_judged));
}

INSTANTIATE_TEST_SUITE_P(Zoo, CorrectSolver, ::testing::ValuesIn(correct_solvers()),
                         name_of_specimen);

/// Prints, and returns, on how many of the seeds from 1 to 20 the audit fails.
int count_failed_seeds(Specimen specimen) {
  specimen.options.fail_fast = true;
  specimen.options.shrink_time = Seconds(0);
  int failed = 0;
  std::uint32_t most_models = 0;
  Seconds slowest(0);
  for (specimen.options.seed = 1; specimen.options.seed <= 20; ++specimen.options.seed) {
    const auto start = std::chrono::steady_clock::now();
    const AuditReport report = audit_zoo(specimen.method, specimen.bug, specimen.options);
    slowest = std::max<Seconds>(slowest, std::chrono::steady_clock::now() - start);
    failed += report.passed() ? 0 : 1;
    most_models = std::max(most_models, report.models_posed);
  }
  fmt::print("{:<30} fails on {:>2} of 20 seeds, within {:>3} models and {:.2f} s\n", specimen.name,
             failed, most_models, slowest.count());
  return failed;
}

// These two take over a minute, and are run by hand: see docs/audit-results.md.
TEST(DISABLED_ZooRates, EveryFaultIsCaughtOnAtLeast19Of20Seeds) {
  for (const Specimen& specimen : faulty_solvers()) EXPECT_GE(count_failed_seeds(specimen), 19);
}

TEST(DISABLED_ZooRates, NoCorrectSolverFailsOnAny) {
  for (const Specimen& specimen : correct_solvers()) EXPECT_EQ(count_failed_seeds(specimen), 0);
}

TEST(Zoo, TheSearchFindsAPolicyFaultThatTheRandomModelsMostlyMiss) {
  int by_search_alone = 0;
  for (std::uint64_t seed = 2; seed <= 5; ++seed) {
    const AuditReport report = audit_zoo(Method::gauss_seidel, Bug::span_in_place,
                                         {.seed = seed,
                                          .parts = AnswerParts::policy,
                                          .max_discount = fraction(99, 100),
                                          .shrink_time = Seconds(0)});
    ASSERT_FALSE(report.passed());
    const auto passed = [&](const char* kind) {
      return std::ranges::count_if(report.passed_cases,
                                   [&](const std::string& name) { return name.starts_with(kind); });
    };
    by_search_alone += passed("random") == 200 && passed("search") < 100 ? 1 : 0;
  }
  EXPECT_GE(by_search_alone, 2);
}

TEST(Zoo, ClaimedBoundsAreJudged) {
  const AuditReport honest = audit_zoo(Method::span_stop, Bug::none, {.cases = 20});
  EXPECT_TRUE(honest.passed()) << describe(honest);
  EXPECT_EQ(honest.bounds_judged, honest.models_posed);

  const AuditReport boastful =
      audit_zoo(Method::value_iteration, Bug::claims_a_tiny_error, {.cases = 0});
  ASSERT_EQ(boastful.findings.size(), 1U);
  const Fault& fault = boastful.counterexample->fault;
  EXPECT_EQ(title_of(fault), "wrong-answer in the bounds (false-bound)");
  EXPECT_TRUE(fault.verdict->values->passed);
  EXPECT_EQ(fault.verdict->bounds->tolerance, power(10, -30));
  EXPECT_GT(fault.verdict->bounds->error, power(10, -29));
}

TEST(Zoo, WhatLiesOutsideTheOptionsIsNoFault) {
  const auto passes = [](Bug bug, AuditOptions options) {
    options.cases = 20;
    return audit_zoo(Method::value_iteration, bug, options).passed();
  };
  for (const Bug bug :
       {Bug::ignores_objective, Bug::ended_episode_stays, Bug::missing_action_pays_zero}) {
    EXPECT_TRUE(passes(bug, {}));
  }
  EXPECT_TRUE(passes(Bug::cap_of_250_sweeps, {.max_discount = fraction(1, 2)}));
  EXPECT_TRUE(passes(Bug::divides_by_discount, {.min_discount = fraction(1, 10)}));
  EXPECT_TRUE(passes(Bug::policy_from_rewards, {.parts = AnswerParts::values}));
  EXPECT_TRUE(passes(Bug::six_significant_digits, {.parts = AnswerParts::policy}));
  EXPECT_FALSE(passes(Bug::none, {.beyond_doubles = true, .fail_fast = true}));
  // A greedy policy may loop for ever.
  EXPECT_FALSE(passes(Bug::none, {.undiscounted = Undiscounted::finite, .fail_fast = true}));
}

}  // namespace
}  // namespace exactmdp::test
