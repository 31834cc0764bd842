#include "exactmdp/model/builder.hpp"

#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A builder of these outcomes, the first of which stands on line 1.
ModelBuilder builder_of(std::vector<Outcome> outcomes) {
  ModelBuilder builder;
  for (Place line = 0; Outcome & outcome : outcomes) {
    outcome.place = ++line;
    builder.add(outcome);
  }
  return builder;
}

Model finish(ModelBuilder builder) {
  return std::move(builder).build({.discount = fraction(1, 2)});
}

std::vector<std::string> state_names(const Model& model) {
  std::vector<std::string> names;
  for (const State state : model.visible_states()) names.push_back(model.state_name(state));
  return names;
}

TEST(model_builder, adds_up_repeated_outcomes_in_any_order) {
  const WrittenNumber third{fraction(1, 3)};
  const Model model = finish(builder_of({{"0", "0", "0", third, -1},
                                         {"0", "1", "0", {1}, 7},
                                         {"0", "0", std::nullopt, third, 8},
                                         {"0", "1", std::nullopt, {0}, 99},
                                         {"0", "0", "0", third, -4}}));
  EXPECT_EQ(model, model_from("1>0:2/3 + end:1/3, 7>0", fraction(1, 2)));
  EXPECT_EQ(model.visible_state_count(), 1);
  EXPECT_TRUE(model.is_terminal(1));
}

TEST(model_builder, orders_states_by_appearance_unless_they_are_numbered) {
  ModelBuilder named = builder_of({{"b", "go", "z", {1}}, {"a", "go", "b", {1}}});
  named.mark_terminal("z");
  EXPECT_THAT(state_names(finish(named)), ElementsAre("b", "a", "z"));
  EXPECT_THAT(state_names(finish(builder_of({{"1", "go", "0", {1}}, {"0", "go", "0", {1}}}))),
              ElementsAre("0", "1"));
  EXPECT_THAT(state_names(finish(builder_of({{"2", "go", "1", {1}}, {"1", "go", "1", {1}}}))),
              ElementsAre("1", "2"));
}

TEST(model_builder, takes_a_number_and_its_digits_for_one_state_however_large_it_is) {
  ModelBuilder builder;
  const NameId early = builder.intern_numbered_state(5000, 0);
  const NameId huge = builder.intern_numbered_state(1'000'000'000'000, 0);
  for (std::uint64_t number = 0; number < 5000; ++number) builder.intern_numbered_state(number, 0);
  EXPECT_EQ(builder.intern_state("5000", 0), early);
  EXPECT_EQ(builder.intern_state("1000000000000", 0), huge);
  EXPECT_NE(builder.intern_state("05000", 0), early);
}

TEST(model_builder, cites_the_line_of_an_unlisted_successor_within_its_row) {
  const WrittenNumber half{fraction(1, 2)};
  ModelBuilder builder = builder_of({{"a", "go", "a", half}, {"a", "go", "z", half}});
  builder.mark_terminal("z", 7);
  builder.declare_state("a");
  EXPECT_THAT(refusal([&] { finish(builder); }),
              HasSubstr(R"(line 2: state "a", action "go": "z" is not among)"));
}

TEST(model_builder, sums_rows_exactly_whose_denominators_have_no_short_multiple) {
  const Rational p = power(3, -39);
  const Rational q = power(7, -22);
  const auto rows = [&](const Rational& rest) {
    return builder_of({{"a", "x", "a", {p}},
                       {"a", "x", "a", {1 - p}},
                       {"a", "y", "a", {q}},
                       {"a", "y", "a", {rest}}});
  };
  EXPECT_EQ(finish(rows(1 - q)).choice_count(), 2);
  EXPECT_THAT(refusal([&] { finish(rows(1 - p)); }), HasSubstr("not 1"));
}

TEST(model_builder, orders_actions_by_appearance_within_their_state) {
  const Model model =
      finish(builder_of({{"a", "x", "a", {1}}, {"b", "y", "a", {1}}, {"b", "x", "a", {1}}}));
  EXPECT_EQ(model.action_name(1), "y");
  EXPECT_EQ(model.action_name(2), "x");
}

TEST(model_builder, names_the_place_and_the_cause_of_a_fault) {
  const ModelBuilder road = builder_of({{"road", "drive", "quarry", {1}}});
  EXPECT_THAT(refusal([&] { finish(road); }), HasSubstr(R"(line 1: state "quarry" has no action)"));

  ModelBuilder unlisted = road;
  unlisted.declare_state("road");
  EXPECT_THAT(refusal([&] { finish(unlisted); }), HasSubstr(R"("quarry" is not among the listed)"));

  ModelBuilder busy_terminal = road;
  busy_terminal.mark_terminal("road");
  EXPECT_THAT(refusal([&] { finish(busy_terminal); }), HasSubstr("terminal state can have no"));

  ModelBuilder misspelt = road;
  misspelt.mark_terminal("quary", 9);
  EXPECT_THAT(refusal([&] { finish(misspelt); }),
              HasSubstr(R"(line 9: the terminal state "quary")"));

  EXPECT_THAT(refusal([] { finish(builder_of({{"a", "go", "a", {fraction(1, 2)}}})); }),
              HasSubstr(R"(line 1: state "a", action "go": the probabilities sum to 0.5)"));
  EXPECT_THAT(refusal([] { finish({}); }), HasSubstr("no states"));
}

TEST(model_builder, reports_what_it_repaired) {
  const WrittenNumber third = parse_written_number("0.333333");
  const Model model = finish(builder_of(
      {{"a", "go", "a", third, 3}, {"a", "go", "a", third, 0}, {"a", "go", "a", third, 0}}));
  EXPECT_EQ(model.reward(0), 1);
  EXPECT_EQ(model.adjustments().rows, 1);
  EXPECT_EQ(model.adjustments().largest_change, fraction(1, 3'000'000));
}

TEST(row_builder, refuses_an_invalid_model) {
  EXPECT_THAT(refusal([] { model_from("0>1", 0); }), HasSubstr("a successor is not a state"));
  EXPECT_THAT(refusal([] { model_from("0>0:1/2", 0); }), HasSubstr("sum to 0.5"));
  EXPECT_THAT(refusal([] { model_from("0>0:2 + end:-1", 0); }), HasSubstr("negative"));
  EXPECT_THAT(refusal([] { model_from("0>0", 2); }), HasSubstr("discount must be from 0 to 1"));

  RowBuilder rows(1);
  rows.add_state();
  rows.add_choice("go", 0, {{0, 1}});
  EXPECT_THAT(refusal([&] { rows.add_choice("go", 0, {{0, 1}}); }), HasSubstr("already has"));
}

}  // namespace
}  // namespace exactmdp::test
