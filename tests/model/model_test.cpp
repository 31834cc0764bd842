// What a model says of itself, and the copies that differ from it in one thing.
#include "exactmdp/model/model.hpp"

#include <gmock/gmock.h>

#include "exactmdp/model/row_builder.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test::models {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Model named(const std::string& state, const std::string& action) {
  RowBuilder rows(std::vector{state});
  rows.add_state();
  rows.add_choice(action, 0, {{0, 1}});
  return std::move(rows).build(1);
}

TEST(Model, EqualsOnlyOneWithTheSameNamesAndNumbers) {
  std::vector<Model> models{named("a", "x"), named("b", "x"), named("a", "y"), named("0", "")};
  for (const char* notation :
       {"0>0", "1>0", "terminal", "0>0, 0>0; 0>0", "0>0; 0>0, 0>0", "0>0; 0>0", "0>1; 0>0",
        "0>0:1/3 + 1:2/3; 0>0", "0>0:2/3 + 1:1/3; 0>0", "0>end", "0>1; terminal"})
    models.push_back(model_from(notation, 1));
  RowBuilder lookalike(std::vector<std::string>{"0", "(end of episode)"});
  lookalike.add_state();
  lookalike.add_choice("0", 0, {{1, 1}});
  lookalike.add_terminal_state();
  models.push_back(std::move(lookalike).build(1));
  models.push_back(models[0].with_discount(0));
  models.push_back(models[0].with_objective(Objective::min));
  for (const Model& a : models) {
    for (const Model& b : models) EXPECT_EQ(a == b, &a == &b);
  }
}

TEST(Model, NamesItsStatesAndFindsThoseOfItsChoices) {
  const Model model = model_from("0>0, 0>end; 0>0", 1);
  EXPECT_EQ(model.visible_state_count(), 2U);
  EXPECT_THAT(
      (std::array{model.state_of(0), model.state_of(1), model.state_of(2), model.state_of(3)}),
      ElementsAre(0, 0, 1, 2));
  EXPECT_EQ(model.state_name(1), "1");
  EXPECT_THAT(model.state_name(2), HasSubstr("end"));
  EXPECT_EQ(named("a", "x").state_name(0), "a");
  EXPECT_TRUE(model.rows()->came_exact && !model.rows()->has_repairs);
}

TEST(Model, TheHiddenEndCanBeAddedToAShape) {
  ModelShape shape = model_from("0>0, 0>0", 1).shape();
  shape.add_end_state();
  const Model ending = model_from("0>0, 0>end", 1);
  EXPECT_EQ(Model(std::make_shared<const ModelShape>(shape), ending.rows(), 1, Objective::max),
            ending);
}

TEST(Model, HasADiscountFrom0To1) {
  const Model model = model_from("0>0", 1);
  EXPECT_EQ(model.with_discount(0, Binary::float32).discount_binary(), Binary::float32);
  EXPECT_THROW(std::ignore = model.with_discount(-power(10, -30)), InputError);
  EXPECT_THAT(refusal([&] { std::ignore = model.with_discount(1 + power(10, -15)); }),
              HasSubstr("1.000000000000001"));
}

TEST(Model, HasLabelsAndStartsOnlyOnItsOwnStates) {
  const Model model = model_from("0>0; 0>end", 1);
  const Labels labels{{"a", {}}, {"b", {0, 1}}};
  EXPECT_EQ(model.with_labels(labels).labels(), labels);
  EXPECT_THROW(std::ignore = model.with_labels({{"a", {0}}, {"b", {0, 2}}}), InputError);
  const Rational half = fraction(1, 2);
  EXPECT_THAT(model.with_starts({{1, half}, {0, 0}, {1, half}}).starts(),
              ElementsAre(Successor{1, 1}));
  EXPECT_THAT(model.starting_at({1, 0, 1}).starts(),
              ElementsAre(Successor{0, half}, Successor{1, half}));
  EXPECT_THAT(model.starting_at({0}).with_starts({}).starts(), ElementsAre());
  for (const auto& starts :
       std::vector<std::vector<Successor>>{{{2, 1}}, {{0, 2}, {1, -1}}, {{0, half}}})
    EXPECT_THROW(std::ignore = model.with_starts(starts), InputError);
}

TEST(Model, HasALargestSize) {
  EXPECT_EQ(checked_model_size(max_model_size), max_model_size);
  EXPECT_THAT(refusal<LimitError>([] { checked_model_size(max_model_size + 1); }),
              HasSubstr("4000000000"));
  // A stopped model numbers a loop for each state after the choices.
  const auto full = std::make_shared<const ModelShape>(
      ModelShape{.first_choice = {0, max_model_size}, .terminal = {false}});
  EXPECT_THROW(std::ignore = Model(full, nullptr, 1, Objective::max).stopped_at({true}),
               LimitError);
}

TEST(RowBuilder, RefusesStatesAndActionsOutOfTurn) {
  const auto why = [](std::string_view steps) {
    return refusal([&] {
      RowBuilder rows({std::string("a"), std::string("b")});
      for (const char step : steps) {
        if (step == 's') rows.add_state();
        if (step == 't') rows.add_terminal_state();
        if (step == 'c') rows.add_choice("go", 0, {{0, 1}});
        if (step == 'w') rows.add_choice("go", 0, {{0, 1 + power(10, -15)}});
      }
      std::ignore = std::move(rows).build(1);
    });
  };
  EXPECT_THAT(why("scsc"), HasSubstr("nothing was refused"));
  EXPECT_THAT(why("tts"), HasSubstr("more states"));
  EXPECT_THAT(why("ttt"), HasSubstr("more states"));
  EXPECT_THAT(why("t"), HasSubstr("fewer states"));
  EXPECT_THAT(why("c"), HasSubstr("before any state"));
  EXPECT_THAT(why("ttc"), HasSubstr(R"(state "b", action "go": a terminal state)"));
  EXPECT_THAT(why("st"), HasSubstr(R"(state "a" has no action)"));
  EXPECT_THAT(why("sw"), HasSubstr("1.000000000000001"));
  EXPECT_THAT(refusal([] { RowBuilder(0); }), HasSubstr("no states"));
  EXPECT_THAT(refusal([] { RowBuilder(std::vector<std::string>(2, "a")); }),
              HasSubstr("two states"));
  EXPECT_THAT(refusal([] { model_from("0>0; 0>0:1/2 + 2:1/2", 1); }), HasSubstr(R"(state "1")"));
}

TEST(RowBuilder, StoresEachPossibleSuccessorOnceAndInOrder) {
  EXPECT_EQ(model_from("0>1:1/8 + 0:1/8 + end:0 + 1:1/4 + 1:1/2; 0>1", 1),
            model_from("0>0:1/8 + 1:7/8; 0>1", 1));
  RowBuilder rows(1);
  rows.keep_end_state();
  rows.set_adjustments({3});
  rows.add_terminal_state();
  const Model model = std::move(rows).build(1);
  EXPECT_EQ(model.state_count(), 2U);
  EXPECT_EQ(model.adjustments().rows, 3U);
  EXPECT_TRUE(model.is_terminal(1) && model.transitions(1).front().probability == 1);
}

}  // namespace
}  // namespace exactmdp::test::models
