// Every member of a verdict against a plain reckoning, whatever was known of the right values.
#include <gmock/gmock.h>

#include "judge/findings.hpp"
#include "tests/judge/reckoning.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::reckoning {
namespace {

void assert_worst_agrees(const Case& drawn, const Finding& finding, const Items& items) {
  RC_ASSERT(finding.worst_step.has_value() == (drawn.right.size() > 1));
  const auto worst = std::ranges::find_if(items, [&](const Item& item) {
    return item.step == finding.worst_step.value_or(0) && item.state == finding.worst_state &&
           item.action == finding.worst_action;
  });
  RC_ASSERT(worst != items.end());
  RC_ASSERT(worst->passes() == finding.passed);
  const Rational& uncertainty = finding.uncertainty;
  RC_ASSERT(is_within(finding.right, worst->right, uncertainty));
  RC_ASSERT(finding.given.has_value() == worst->given.has_value());
  if (finding.given) RC_ASSERT(is_within(*finding.given, *worst->given, uncertainty));
  if (uncertainty == 0 || !drawn.options.relative)
    RC_ASSERT(is_within(finding.error, drawn.error_of(*worst), uncertainty));
  if (uncertainty == 0 || drawn.options.tolerance) RC_ASSERT(finding.tolerance == worst->tolerance);
  if (uncertainty > 0) return;
  const auto first = std::ranges::max_element(
      items, {}, [&](const Item& item) { return std::pair(!item.passes(), drawn.error_of(item)); });
  RC_ASSERT(finding.error == drawn.error_of(*first));
  if (finding.error.sign() > 0 && !first->is_in_gain) RC_ASSERT(worst == first);
}

void assert_errors_agree(const Case& drawn, const Finding& finding, const Items& items) {
  std::vector<double> errors(drawn.model.visible_state_count(), NAN);
  for (const Item& item : items)
    errors[item.state] = std::fmax(errors[item.state], nearest_double(drawn.error_of(item)));
  RC_ASSERT(finding.errors.size() == errors.size());
  for (const State state : drawn.model.visible_states()) {
    const double stated = finding.errors[state];
    if (std::isnan(errors[state])) RC_ASSERT(std::isnan(stated));
    if (std::isnan(errors[state]) || stated == errors[state]) continue;
    RC_ASSERT(finding.uncertainty > 0);
    if (drawn.options.relative) continue;
    // Beside a sure failure, what bounds leave open is passed over.
    const double slack = nearest<double>(finding.uncertainty) * (1 + 1e-9) + 1e-15 * errors[state];
    RC_ASSERT(!(stated > errors[state] + slack));
    if (finding.passed) RC_ASSERT(stated >= errors[state] - slack);
  }
}

void assert_agrees(const Case& drawn, const Finding& finding, const Items& items) {
  RC_ASSERT(finding.passed == std::ranges::all_of(items, &Item::passes));
  if (finding.passed) RC_ASSERT(finding.causes.empty());
  assert_worst_agrees(drawn, finding, items);
  assert_errors_agree(drawn, finding, items);
}

void assert_losses_agree(const Case& drawn, const Finding& finding, const Items& losses) {
  assert_agrees(drawn, finding, losses);
  RC_ASSERT(finding.regret.has_value() == !drawn.model.starts().empty());
  Extended regret;
  for (const Successor& start : drawn.model.starts()) {
    const Item& loss = *std::ranges::find(losses, start.next, &Item::state);
    if (loss.is_in_gain && std::isnan(finding.errors[start.next])) return;
    regret = regret.is_finite() && drawn.error_of(loss).is_finite()
                 ? Extended(regret.finite() + start.probability * loss.gap.finite())
                 : Extended::infinity();
  }
  if (finding.regret) RC_ASSERT(is_within(*finding.regret, regret, finding.uncertainty));
}

void assert_greedy_policy_agrees(const Case& drawn, const Verdict& verdict) {
  const Answer& answer = drawn.answer;
  if (!answer.q_values || !answer.played().empty() || drawn.question.horizon) {
    RC_ASSERT(!verdict.greedy_policy);
    return;
  }
  const std::vector<GivenValue> q = *answer.q_values;
  if (std::ranges::count(q, GivenValue()) > 0) return;
  Policy greedy;
  for (const State state : drawn.model.states()) {
    greedy.push_back(std::ranges::max(drawn.model.choices(state), {}, [&](Choice choice) {
      return drawn.model.objective() == Objective::max ? *q[choice] : -*q[choice];
    }));
  }
  assert_losses_agree(drawn, verdict.greedy_policy.value(), drawn.losses({greedy}));
}

/// Each claimed bound that says anything, with the least true one.
using Bounds = std::vector<std::pair<Extended, Extended>>;

void assert_bounds_agree(const Verdict& verdict, Bounds bounds) {
  std::erase_if(bounds, [](const auto& bound) { return bound.first == Extended::infinity(); });
  const bool is_skipped = std::ranges::any_of(verdict.notes, [](const std::string& note) {
    return note.starts_with("The claimed bounds");
  });
  RC_ASSERT(verdict.bounds.has_value() == (!bounds.empty() && !is_skipped));
  if (is_skipped) RC_ASSERT(!(verdict.passed() || bounds.empty()));
  if (!verdict.bounds) return;
  const auto is_true = [](const auto& bound) { return bound.first >= bound.second; };
  RC_ASSERT(verdict.bounds->passed == std::ranges::all_of(bounds, is_true));
  RC_ASSERT(verdict.bounds->causes.empty() == verdict.bounds->passed);
  RC_ASSERT(std::ranges::any_of(bounds, [&](const auto& bound) {
    return is_true(bound) == verdict.bounds->passed &&
           verdict.bounds->tolerance == (bound.first.is_finite() ? bound.first.finite() : -1);
  }));
}

void assert_agrees(const Case& drawn, const Verdict& verdict) {
  const Answer& answer = drawn.answer;
  RC_ASSERT(verdict.relative == drawn.options.relative);
  RC_ASSERT(verdict.values.has_value() == answer.values.has_value());
  RC_ASSERT(verdict.q_values.has_value() == answer.q_values.has_value());
  RC_ASSERT(verdict.policy.has_value() == (!answer.played().empty() && !drawn.options.of_policy));
  Bounds bounds;
  if (verdict.values) {
    const Items values = drawn.values();
    assert_agrees(drawn, *verdict.values, values);
    if (answer.error_bound) bounds.emplace_back(*answer.error_bound, largest_gap(values));
  }
  if (verdict.policy) {
    const Items losses = drawn.losses(answer.played());
    assert_losses_agree(drawn, *verdict.policy, losses);
    if (answer.policy_loss_bound)
      bounds.emplace_back(*answer.policy_loss_bound, largest_gap(losses));
  }
  if (verdict.q_values) assert_agrees(drawn, *verdict.q_values, drawn.q_values());
  assert_greedy_policy_agrees(drawn, verdict);
  assert_bounds_agree(verdict, bounds);
  const auto& first = verdict.values   ? verdict.values
                      : verdict.policy ? verdict.policy
                                       : verdict.q_values;
  RC_ASSERT(verdict.tolerance == first->tolerance);
}

Trial trial_of(const Case& drawn) {
  return {drawn.model, drawn.question, drawn.answer, drawn.options, drawn.judged};
}

TEST(Verdict, OnASmallModelEveryMemberIsExact) {
  check_property(
      [] {
        Dice dice;
        const Case drawn = draw_case(dice);
        // The answer and the options say these, and not the question.
        Question question = drawn.question;
        question.tolerance = 5;
        question.relative = question.occupancy = question.q_values = dice.one_in(2);
        JudgeOptions options = drawn.options;
        if (question.target && !options.tolerance) options.relative = false;
        const Verdict verdict = judge(drawn.model, question, drawn.answer, options);
        if (verdict.reading == Reading::as_held) return;
        RC_ASSERT(verdict.reading == Reading::exact);
        for (const auto& finding :
             {verdict.values, verdict.policy, verdict.q_values, verdict.greedy_policy}) {
          if (finding) RC_ASSERT(finding->uncertainty == 0);
        }
        assert_agrees(drawn, verdict);
      },
      300);
}

TEST(Verdict, ByTheOraclesBoundsEveryMemberIsWithinItsUncertainty) {
  int decided = 0;
  check_property(
      [&] {
        Dice dice;
        const Case drawn = draw_case(dice);
        const Trial trial = trial_of(drawn);
        const auto found = find_by_bounds(
            trial, oracle_references(drawn.model, drawn.options.oracle, sought_values(trial)));
        if (!found) return;
        assert_agrees(drawn, found->verdict);
        ++decided;
      },
      200);
  EXPECT_GT(decided, 100);
}

/// Estimates of which many are as far from the truth as their radius allows.
Estimates blurred(Dice& dice, StepTable truth, const Rational& radius) {
  std::vector<Estimates> steps;
  for (std::vector<Extended>& numbers : truth) {
    for (Extended& x : numbers) {
      if (x.is_finite()) x = x.finite() + dice.pick({-1, 0, 1}) * radius;
    }
    steps.push_back(estimates_within(numbers, radius));
  }
  Estimates first = steps.front();
  first.later.assign(steps.begin() + 1, steps.end());
  return first;
}

/// It offers the answer's own policy if it can, with the least bound that is true of it.
Reference coarse_reference(Dice& dice, const Case& drawn, const Rational& scale) {
  const auto radius = [&dice, scale] {
    return scale * dice.pick<Rational>({0, fraction(1, 5000), fraction(1, 20), fraction(1, 4)});
  };
  Reference reference{.values = blurred(dice, drawn.right, radius()),
                      .q_values = blurred(dice, {drawn.right_q}, radius())};
  reference.evaluate = [&dice, &drawn, radius](const PolicySequence& policies) {
    return blurred(dice, values_of_steps(drawn.right.size(), drawn.model, drawn.question, policies),
                   radius());
  };
  if (drawn.question.horizon) return reference;
  const PolicySequence played = drawn.answer.played();
  reference.policy =
      played.empty() ? dice.policy_of(drawn.model) : first_taken(drawn.model, played[0]);
  if (drawn.options.of_policy) return reference;
  if (dice.one_in(3) || !largest_gap(drawn.losses({reference.policy})).is_finite())
    reference.policy = solve(drawn.model, drawn.question).policy;
  const Items losses = drawn.losses({reference.policy});
  if (reference.values.is_exact && largest_gap(losses).sign() > 0)
    reference.values = blurred(dice, drawn.right, scale / 100);
  reference.policy_loss_bound = largest_gap(losses).finite();
  reference.policy_is_enclosed = std::ranges::all_of(losses, [&](const Item& loss) {
    const Estimate estimate = reference.values.at(loss.state);
    return is_within(*loss.given, estimate.value, estimate.radius);
  });
  return reference;
}

TEST(Verdict, ByTheLeastHelpfulBoundsEveryMemberIsWithinItsUncertainty) {
  int decided = 0;
  check_property(
      [&] {
        Dice dice;
        const Case drawn = draw_case(dice);
        Question asked = drawn.question;
        const Rational scale = drawn.options.tolerance.value_or(power(10, -6));
        for (int attempt = 0; attempt < 2; ++attempt) {
          asked.tolerance = attempt == 0 ? std::optional<Rational>(scale / 4) : std::nullopt;
          const auto found = find(trial_of(drawn), asked, coarse_reference(dice, drawn, scale));
          if (!found) continue;
          assert_agrees(drawn, found->verdict);
          ++decided;
        }
      },
      300);
  EXPECT_GT(decided, 200);
}

}  // namespace
}  // namespace exactmdp::test::reckoning
