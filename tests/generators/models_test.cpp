#include "exactmdp/generators/models.hpp"

#include <map>

#include <gmock/gmock.h>

#include "exactmdp/dp/bellman.hpp"
#include "exactmdp/generators/shrink.hpp"
#include "exactmdp/number/print.hpp"
#include "tests/support/enumeration.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

using Classes = std::set<std::string>;

void add_classes_of_ties(const Model& model, Classes& classes) {
  const std::vector<Rational> optimum = true_optimum(model);
  for (const State state : model.states()) {
    std::vector<Choice> optimal;
    for (const Choice choice : model.choices(state)) {
      const Rational gap = abs(optimum[state] - q_value(model, choice, optimum));
      if (gap == 0) optimal.push_back(choice);
      if (gap > 0 && gap < power(10, -8)) classes.insert("near tie");
    }
    if (optimal.size() < 2) continue;
    classes.insert("exact tie");
    if (model.reward(optimal[0]) != model.reward(optimal[1]))
      classes.insert("tie of unlike actions");
  }
}

void add_classes_of_rows(const Model& model, Classes& classes) {
  std::set<State> entered;
  for (const State state : model.visible_states()) {
    bool can_leave = false;
    for (const Choice choice : model.choices(state)) {
      const std::size_t width = model.transitions(choice).size();
      if (width == 1 && !model.is_terminal(state)) classes.insert("deterministic row");
      if (width == model.state_count() && width > 2) classes.insert("dense row");
      for (const auto& [next, probability] : model.transitions(choice)) {
        if (next != state) entered.insert(next);
        can_leave = can_leave || next != state;
      }
    }
    if (model.is_terminal(state)) classes.insert("terminal state");
    if (!can_leave && !model.is_terminal(state)) classes.insert("absorbing state");
  }
  for (State state = 1; state < model.visible_state_count(); ++state) {
    if (!entered.contains(state)) classes.insert("unreachable state");
  }
}

Classes classes_of(const Model& model) {
  Classes classes{"discount " + to_fraction(model.discount()),
                  model.objective() == Objective::max ? "max" : "min"};
  add_classes_of_ties(model, classes);
  add_classes_of_rows(model, classes);
  if (model.shape().has_end_state) classes.insert("ended episode");
  for (Choice a = 0; a < model.choice_count(); ++a) {
    for (Choice b = 0; b < model.choice_count(); ++b) {
      const Rational &x = model.reward(a), &y = model.reward(b);
      if (x * y < 0) classes.insert("rewards of both signs");
      if (y != 0 && abs(x / y) > 1'000'000) classes.insert("rewards of very different sizes");
    }
  }
  return classes;
}

TEST(model_drafts, reach_every_hard_class_in_one_model_of_fifty) {
  std::map<std::string, int> seen;
  int models = 0;
  check_property(
      [&] {
        ++models;
        for (const std::string& name : classes_of(to_model(*model_drafts()))) ++seen[name];
      },
      4000);  // The rarest class has one model in 20, and no seed may put it under one in 50.
  for (const char* name : {"exact tie", "tie of unlike actions", "near tie", "discount 0",
                           "discount 999/1000", "max", "min", "absorbing state", "terminal state",
                           "unreachable state", "ended episode", "deterministic row", "dense row",
                           "rewards of both signs", "rewards of very different sizes"}) {
    EXPECT_GE(seen[name] * 50, models) << name;
  }
}

/// The draft to which a search for one with this feature shrinks.
ModelDraft smallest_with(const std::function<bool(const Model&)>& feature) {
  ModelDraft last_found;
  const auto report = find_counterexample(
      [&] {
        const ModelDraft draft = *model_drafts({.max_states = 6});
        if (!feature(to_model(draft))) return;
        last_found = draft;
        RC_FAIL("found");
      },
      1000);
  EXPECT_TRUE(report);
  return last_found;
}

TEST(model_drafts, shrink_any_model_to_one_free_loop) {
  const ModelDraft draft = smallest_with(
      [](const Model& model) { return !model.shape().has_end_state && !model.is_terminal(0); });
  EXPECT_EQ(to_model(draft), model_from("0>0", fraction(1, 2)));
}

TEST(model_drafts, shrink_a_tie_to_two_actions_of_one_state) {
  const ModelDraft draft = smallest_with([](const Model& model) {
    return model.choices(0).size() > 1 && model.reward(0) == model.reward(1);
  });
  ASSERT_EQ(draft.states.size(), 1);
  EXPECT_EQ(draft.states[0].actions.size(), 2);
  EXPECT_EQ(draft.discount, fraction(1, 2));
}

TEST(simpler_drafts, stay_valid_and_in_their_family) {
  const ModelFamily plain{.objective = Objective::min,
                          .terminal_states = false,
                          .uneven_actions = false,
                          .decimal_probabilities = true};
  check_property([&] {
    const ModelDraft draft = *model_drafts(plain);
    for (const ModelDraft& simpler : simpler_drafts(draft, plain)) {
      const Model model = to_model(simpler);
      RC_ASSERT(simpler != draft);
      RC_ASSERT(model.objective() == Objective::min);
      RC_ASSERT(model.choice_count() == model.state_count() * model.choices(0).size());
      for (const Rational& number : model.exact_rows().numbers)
        RC_ASSERT(to_exact_decimal(number).has_value());
    }
  });
}

}  // namespace
}  // namespace exactmdp::test
