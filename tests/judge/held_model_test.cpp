// The numbers of a model as a solver holds it, and the models that are made of them.
#include "judge/second_reading/held_model.hpp"

#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/judge/cases.hpp"
#include "tests/judge/written_models.hpp"
#include "tests/support/doubles.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::held_numbers {
namespace {

Rational as_float(const std::string& text) {
  return exact_value(text.starts_with('f') ? std::stof(text.substr(1)) : std::stod(text));
}

using Row = std::map<State, Rational>;

Row row_of(const Action& action) {
  Row row;
  for (const auto& [next, probability] : action.successors) row[next] += probability;
  return row;
}

Rational sum_of(const Row& row) {
  Rational sum;
  for (const auto& [next, probability] : row) sum += probability;
  return sum;
}

HeldModel wholly_held(const Model& model) {
  return {model, StateSet(model.state_count(), true)};
}

/// Three states of two actions, whose rows miss 1 by less than a tenth.
std::vector<WrittenOutcome> draw_outcomes(Dice& dice) {
  const std::vector<std::vector<std::string>> rows{{"1"},
                                                   {"0.666666", "0", "0.333333"},
                                                   {"0.7", "0.2", "0.1"},
                                                   {"f0.3", "f0.7"},
                                                   {"0.5", "0.59"},
                                                   {"0.91"},
                                                   {"0.1", "0.1", "0.1", "0.1", "0.3", "0.3"}};
  const auto reward = [&](bool may_pay) {
    return may_pay ? dice.pick({"0", "0.1", "-0.1", "f0.7", "3"}) : "0";
  };
  const bool pays_by_choice = dice.one_in(2);
  const bool pays_by_outcome = dice.one_in(2);
  const bool may_end = dice.one_in(2);
  std::vector<WrittenOutcome> outcomes;
  for (int choice = 0; choice < 6; ++choice) {
    const std::string of_choice = reward(pays_by_choice);
    for (const std::string& probability : rows[dice.below(rows.size())]) {
      outcomes.push_back(
          {static_cast<State>(choice / 2), choice % 2,
           may_end && dice.one_in(4) ? end_of_episode : static_cast<State>(dice.below(3)),
           probability, reward(pays_by_outcome), of_choice});
    }
  }
  return outcomes;
}

TEST(HeldModel, HasEachNumberAsItsFloatAndEachRowUnscaled) {
  check_property([] {
    Dice dice;
    const std::vector<WrittenOutcome> outcomes = draw_outcomes(dice);
    ModelBuilder builder = builder_of(outcomes);
    const Rational excess = dice.pick<Rational>({0, fraction(1, 3)});
    builder.add_unrepaired_excess(excess);
    const Model model = std::move(builder).build({.discount = 1, .repair = RowRepair::normalize});
    StateSet relevant(model.state_count(), true);
    relevant[dice.below(3)] = false;
    const HeldModel held(model, relevant);
    for (Choice choice = 0; choice < 6; ++choice) {
      const State state = choice / 2;
      Row row;
      Rational of_choice;
      Rational of_outcomes = choice == 5 ? excess : 0;
      for (const WrittenOutcome& outcome : outcomes) {
        if (2 * outcome.state + outcome.action != choice || outcome.probability == "0") continue;
        row[std::min<State>(outcome.next, 3)] += as_float(outcome.probability);
        of_choice = as_float(outcome.choice_reward);
        of_outcomes += as_float(outcome.probability) * as_float(outcome.reward);
      }
      const Action action = held.action(state, choice);
      RC_ASSERT(row_of(action) == (relevant[state] ? row : Row{{state, 1}}));
      RC_ASSERT(action.reward == (relevant[state] ? of_choice + of_outcomes : 0));
    }
  });
}

TEST(HeldModel, HasTheDoublesOfExactRowsAndOfWeights) {
  const Model exact = model_from("1/3>0:1/4 + end:3/4", 1);
  const auto weighted = [](const char* stay, const char* end) {
    return written_model({{0, 0, 0, stay, "0", "1/3"}, {0, 0, end_of_episode, end, "0", "1/3"}},
                         {.discount = 1, .repair = RowRepair::normalize});
  };
  for (const Model& model : {exact, weighted("0.275", "0.825"), weighted("0.225", "0.675")}) {
    const Action action = wholly_held(model).action(0, 0);
    EXPECT_EQ(action.reward, exact_value(1.0 / 3));
    EXPECT_DOUBLE_EQ(nearest<double>(row_of(action)[0]), 0.25);
    EXPECT_DOUBLE_EQ(nearest<double>(row_of(action)[1]), 0.75);
  }
}

TEST(HeldModel, NeedsRewardsThatDoublesCanHold) {
  EXPECT_TRUE(wholly_held(model_from("1e300>0", 1)).is_finite());
  EXPECT_FALSE(wholly_held(model_from("1e400>0", 1)).is_finite());
  EXPECT_FALSE(
      wholly_held(written_model({{0, 0, 0, "0.5", "1e400"}, {0, 0, 0, "0.5", "-1e400"}}, {1}))
          .is_finite());
}

void assert_divides(const HeldModel& held, bool leaks) {
  const Model& model = held.model();
  const std::optional<double> divisor = leaks ? std::optional(held.sum_above_all()) : std::nullopt;
  const Model divided = held.divided(divisor);
  const State end = model.visible_state_count();
  RC_ASSERT(divided.state_count() == (leaks ? end + 1 : model.state_count()));
  RC_ASSERT(divided.discount() == 1);
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    const State state = model.state_of(choice);
    const Action action = held.action(state, choice);
    Row row = row_of(action);
    const Rational bottom =
        leaks && !model.is_terminal(state) ? exact_value(*divisor) : sum_of(row);
    for (auto& [next, probability] : row) probability /= bottom;
    const Rational leak = 1 - sum_of(row);
    RC_ASSERT(leak.sign() == (leaks && !model.is_terminal(state) ? 1 : 0));
    if (leak > 0) row[end] += leak;
    RC_ASSERT(row_of(action_of(divided, choice)) == row);
    RC_ASSERT(divided.reward(choice) == action.reward);
  }
  if (leaks) RC_ASSERT(row_of(action_of(divided, divided.choice_count() - 1)) == (Row{{end, 1}}));
  RC_ASSERT(divided.exact_rows().rewards.size() == divided.choice_count());
  check_doubles(divided);
  const DoubleRows& doubles = divided.doubles();
  RC_ASSERT(doubles.radius.around(1).radius < 1e-13);
  // A leak must outweigh the roundings behind it: those of its row's sum, and three more.
  for (Choice choice = 0; leaks && choice < model.choice_count(); ++choice) {
    const auto entries = doubles.entries(choice);
    if (!model.is_terminal(model.state_of(choice)))
      RC_ASSERT(doubles.probabilities[entries.back()] >=
                static_cast<double>(entries.size() + 2) * unit_roundoff);
  }
}

TEST(HeldModel, IsDividedAlikeInFractionsAndInDoubles) {
  check_property([] {
    Dice dice;
    ModelBuilder builder = builder_of(draw_outcomes(dice));
    builder.add_unrepaired_excess(dice.pick<Rational>({0, fraction(1, 3)}));
    const Model model =
        dice.one_in(4) ? draw_asked(3).model
                       : std::move(builder).build({.discount = 1, .repair = RowRepair::normalize});
    assert_divides(wholly_held(model), dice.one_in(2));
  });
}

TEST(HeldModel, IsDividedRightlyWhereEveryAdditionRoundsTheSameWay) {
  // Beside 1, the first two are lost whole, and the third counts twice.
  for (const double tiny : {0x1p-53, 0x1p-1074, 0x1.01p-53}) {
    for (const std::size_t length : {1, 2, 40}) {
      std::vector<WrittenOutcome> outcomes(length, {0, 0, 1, fmt::format("{}", tiny)});
      outcomes.insert(outcomes.begin(), {0, 0, 0, "1"});
      // The reward's terms cancel in doubles, but not in fractions.
      outcomes.insert(outcomes.end(), {{1, 0, 0, "0.1", "3", "-0.30000000000000004"},
                                       {1, 0, 1, "0.9", "0", "-0.30000000000000004"}});
      const HeldModel held =
          wholly_held(written_model(outcomes, {.discount = 1, .repair = RowRepair::normalize}));
      for (const bool leaks : {false, true})
        check_property([&] { assert_divides(held, leaks); }, 1);
    }
  }
}

}  // namespace
}  // namespace exactmdp::test::held_numbers
