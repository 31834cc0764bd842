/// \file
/// The rules of docs/verdicts.md in plain fractions, and random answers near the tolerance.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "tests/judge/cases.hpp"

namespace exactmdp::test::reckoning {

/// One number that is judged.
struct Item {
  std::size_t step;
  State state;
  std::optional<Choice> action;
  GivenValue given;
  Extended right;
  Extended gap;             ///< Between two equal infinite totals, that of the gains.
  bool is_in_gain = false;  ///< Whether it is that.
  Rational tolerance;
  Rational allowed;

  [[nodiscard]] bool passes() const { return gap <= Extended(allowed); }
  [[nodiscard]] Rational size() const { return right.is_finite() ? abs(right.finite()) : 0; }
};

using Items = std::vector<Item>;

/// An answer, and all that it is judged by.
struct Case {
  Model model;
  Question question;
  JudgeOptions options;
  Answer answer;
  std::vector<bool> judged;
  StepTable right;  ///< The values of each step that is judged.
  std::vector<Extended> right_q;

  [[nodiscard]] Extended error_of(const Item& item) const {
    if (item.is_in_gain && !item.passes()) return Extended::infinity();
    const bool divides = options.relative && item.gap.is_finite() && item.size() > 0;
    return divides ? Extended(item.gap.finite() / item.size()) : item.gap;
  }

  /// The items with what each may be off by.
  [[nodiscard]] Items with_tolerances(Items items, bool is_loss) const {
    std::vector<Rational> largest(right.size());
    for (const Item& item : items) largest[item.step] = max(largest[item.step], item.size());
    for (Item& item : items) {
      item.tolerance = options.tolerance.value_or(fraction(1, 1'000'000));
      const Rational& scale = largest[item.step];
      if (!options.tolerance && !options.relative && scale > 0 && scale < 1)
        item.tolerance *= scale;
      const bool counts_as_it_is = !item.right.is_finite() || (item.size() == 0 && !is_loss);
      item.allowed = item.tolerance * (options.relative && !counts_as_it_is ? item.size() : 1);
      if (!options.tolerance) {
        item.allowed = max<Rational>(
            item.allowed, options.relative ? power(10, -250) : item.size() / power(2, 50));
      }
    }
    return items;
  }

  [[nodiscard]] Items values() const {
    Items items;
    for (std::size_t step = 0; step < right.size(); ++step) {
      const GivenValues& given = step == 0 ? *answer.values : answer.later_values[step - 1];
      for (const State state : model.visible_states()) {
        if (judged[state]) items.push_back(item(step, state, given[state], right[step][state]));
      }
    }
    return with_tolerances(items, false);
  }

  [[nodiscard]] Items q_values() const {
    const std::vector<bool> is_final = final_states(model, question);
    Items items;
    for (Choice choice = 0; choice < model.choice_count(); ++choice) {
      const State state = model.state_of(choice);
      if (!judged[state] || is_final[state]) continue;
      items.push_back(item(0, state, (*answer.q_values)[choice], right_q[choice]));
      items.back().action = choice;
    }
    return with_tolerances(items, false);
  }

  [[nodiscard]] Items losses(const PolicySequence& policies) const {
    const StepTable attained = values_of_steps(right.size(), model, question, policies);
    Items items;
    for (std::size_t step = 0; step < right.size(); ++step) {
      for (const State state : model.visible_states()) {
        if (!judged[state]) continue;
        Item& loss =
            items.emplace_back(item(step, state, attained[step][state], right[step][state]));
        loss.is_in_gain =
            question.is_discounted() && !loss.right.is_finite() && loss.given == loss.right;
        if (!loss.is_in_gain) continue;
        const Question average{.criterion = Criterion::average};
        loss.gap = magnitude(values_before(0, model, average, policies)[state] -
                             values_before(0, model, average, {})[state]);
      }
    }
    return with_tolerances(items, true);
  }

 private:
  static Item item(std::size_t step, State state, const GivenValue& given, const Extended& right) {
    return {step,  state, {},
            given, right, given ? magnitude(*given - right) : Extended::infinity()};
  }
};

inline Extended largest_gap(const Items& items) {
  return std::ranges::max(items, {}, &Item::gap).gap;
}

inline std::vector<bool> plainly_judged(const Model& model, const Question& question,
                                        JudgedStates which) {
  std::vector<bool> judged(model.state_count());
  for (const State state : model.visible_states()) judged[state] = which == JudgedStates::all;
  for (const Successor& start : model.starts()) judged[start.next] = true;
  const std::vector<bool> is_final = final_states(model, question);
  for (State round = 0; which == JudgedStates::reachable && round < model.state_count(); ++round) {
    for (Choice choice = 0; choice < model.choice_count(); ++choice) {
      if (!judged[model.state_of(choice)] || is_final[model.state_of(choice)]) continue;
      for (const auto& [next, probability] : model.transitions(choice))
        judged[next] = judged[next] || !is_final[next];
    }
  }
  return judged;
}

/// Moves some of the right numbers by about what is allowed. Half of the time, all still pass.
inline void disturb(Dice& dice, const Items& items, const auto& number_of) {
  const bool may_fail = dice.one_in(2);
  for (const Item& item : items) {
    if (dice.one_in(2)) continue;
    const int tenths = may_fail ? dice.pick({5, -9, 11, -11, 30}) : dice.pick({1, -5, 9, -9, 10});
    GivenValue& number = number_of(item);
    if (number->is_finite()) number = number->finite() + fraction(tenths, 10) * item.allowed;
    if (may_fail && dice.one_in(12))
      number = dice.pick<GivenValue>({std::nullopt, Extended::infinity(), -item.right});
  }
}

/// Mostly a bound near the least true one.
inline std::optional<Extended> draw_bound(Dice& dice, const Items& items) {
  if (dice.one_in(2)) return std::nullopt;
  if (dice.one_in(8)) return Extended::infinity(dice.pick({1, -1}));
  const Extended gap = largest_gap(items);
  if (!gap.is_finite() || dice.one_in(8)) return Extended(power(10, -3));
  return gap.finite() * fraction(dice.pick({9, 10, 11, 20}), 10);
}

inline void draw_numbers(Dice& dice, Case& drawn, bool has_values, bool has_q_values) {
  Answer& answer = drawn.answer;
  if (has_values) {
    for (const std::vector<Extended>& values : drawn.right) {
      answer.later_values.emplace_back(std::vector<GivenValue>(
          values.begin(), values.begin() + drawn.model.visible_state_count()));
    }
    answer.values = answer.later_values.front();
    answer.later_values.erase(answer.later_values.begin());
    disturb(dice, drawn.values(), [&](const Item& item) -> GivenValue& {
      return (item.step == 0 ? *answer.values : answer.later_values[item.step - 1])[item.state];
    });
    if (dice.one_in(4)) answer.values = answer.values->nearest_doubles();
    answer.error_bound = draw_bound(dice, drawn.values());
  }
  if (has_q_values) {
    answer.q_values = std::vector<GivenValue>(drawn.right_q.begin(), drawn.right_q.end());
    disturb(dice, drawn.q_values(),
            [&](const Item& item) -> GivenValue& { return (*answer.q_values)[*item.action]; });
  }
}

/// Its question and its options are as judge() completes them.
inline Case draw_case(Dice& dice) {
  auto [model, question] = draw_any_question(dice);
  JudgeOptions options{.tolerance = dice.pick<std::optional<Rational>>(
                           {std::nullopt, std::nullopt, power(10, -6), fraction(1, 3), 2}),
                       .relative = dice.one_in(3)};
  if (question.target && !options.tolerance) options.relative = true;
  if (dice.one_in(2)) {
    const auto any_state = [&, count = model.visible_state_count()] {
      return static_cast<State>(dice.below(count));
    };
    model = model.with_starts({{any_state(), fraction(1, 3)}, {any_state(), fraction(2, 3)}});
    options.states = dice.pick({JudgedStates::all, JudgedStates::reachable, JudgedStates::start});
  }
  Case drawn{model, question, options, {}, plainly_judged(model, question, options.states)};

  const std::vector<bool> is_final = final_states(model, question);
  const auto acts = [&](State state) { return drawn.judged[state] && !is_final[state]; };
  const bool has_q_values = question.criterion == Criterion::total &&
                            std::ranges::any_of(model.states(), acts) && dice.one_in(3);
  const bool has_policy = !dice.one_in(3);
  const bool has_values = (!has_policy && !has_q_values) || dice.one_in(2);
  drawn.options.of_policy = has_policy && (has_values || has_q_values) && dice.one_in(5);
  if (has_policy) drawn.answer.policies = draw_policies(dice, model, question);
  const PolicySequence sought = drawn.options.of_policy ? drawn.answer.policies : PolicySequence();
  const std::size_t steps = has_values ? 1 + dice.below(question.horizon.value_or(0) + 1) : 1;
  drawn.right = values_of_steps(steps, model, question, sought);
  if (has_q_values) drawn.right_q = true_q_values(model, question, sought);
  drawn.question.q_values = has_q_values;

  if (has_policy && !drawn.options.of_policy) {
    const Items losses = drawn.losses(drawn.answer.policies);
    drawn.answer.policy_loss_bound = draw_bound(dice, losses);
    if (const Extended& gap = losses[dice.below(losses.size())].gap;
        gap.is_finite() && gap.sign() > 0 && dice.one_in(2))
      drawn.options.tolerance = gap.finite() * fraction(dice.pick({9, 10, 11}), 10);
  }
  if (drawn.answer.policies.size() == 1 && dice.one_in(3))
    drawn.answer.policy = as_stochastic_step(model, std::exchange(drawn.answer.policies, {})[0]);
  draw_numbers(dice, drawn, has_values, has_q_values);
  return drawn;
}

}  // namespace exactmdp::test::reckoning
