#include <sstream>

#include <gmock/gmock.h>

#include "exactmdp/formats/csv.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/generators/models.hpp"
#include "exactmdp/model/rebuild.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "formats/other_tools.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

std::vector<std::string> draw_awkward_names(std::size_t count) {
  static const std::vector<std::string> names{
      "a",   "1",     "1.0", "007",  "-1", "-1.0", "-1,0", "=1+1", "'=x",   "'",     "a,b",
      "a;b", "\"q\"", " a ", "a\nb", "\t", "\\",   "état", "NaN",  "state", "1e400", "[0]"};
  return *rc::gen::unique<std::vector<std::string>>(count, rc::gen::elementOf(names));
}

Model draw_model_with_awkward_names() {
  const ModelDraft draft =
      *model_drafts({.discounts = {fraction(1, 3), 0, 1}, .largest_exponent = 400});
  RowBuilder rows(draw_awkward_names(draft.states.size()));
  for (const DraftState& state : draft.states) {
    state.actions.empty() ? rows.add_terminal_state() : rows.add_state();
    const std::vector<std::string> names = draw_awkward_names(state.actions.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
      rows.add_choice(names[i], state.actions[i].reward, state.actions[i].outcomes);
    }
  }
  return std::move(rows).build(draft.discount, draft.objective);
}

/// By the names of the state, the action and the successor: the probability and the reward.
auto rows_by_name(const Model& model) {
  std::map<std::array<std::string, 3>, std::pair<Rational, Rational>> rows;
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    const State state = model.state_of(choice);
    if (model.is_terminal(state)) continue;
    for (const auto& [next, probability] : model.transitions(choice)) {
      rows[{model.state_name(state), model.action_name(choice), model.state_name(next)}] = {
          probability, model.reward(choice)};
    }
  }
  return rows;
}

TEST(RoundTrip, JsonGivesTheSameModel) {
  check_property([] {
    const Model model = draw_model_with_awkward_names();
    std::stringstream text;
    write_json_model(text, model);
    RC_ASSERT(read_json_model(text, {.strict = true}).model == model);
  });
}

TEST(RoundTrip, CsvGivesTheSameModelOrSaysWhatChanges) {
  check_property([] {
    const Model model =
        *rc::gen::arbitrary<bool>() ? draw_model_with_awkward_names() : to_model(*model_drafts());
    const auto rows = rows_by_name(model);
    if (rows.empty()) return;
    ReadOptions options{
        .discount = model.discount(), .objective = model.objective(), .strict = true};
    for (const State state : model.visible_states()) {
      const auto leads_there = [&](const auto& row) {
        return row.first[2] == model.state_name(state);
      };
      if (model.is_terminal(state) && std::ranges::any_of(rows, leads_there)) {
        options.terminal.push_back(model.state_name(state));
      }
    }
    std::stringstream text;
    const auto notes = write_csv_model(text, {.model = model}, *rc::gen::element(',', '\t'));
    const Model again = read_csv_model(text, options).model;
    RC_ASSERT(rows_by_name(again) == rows);
    const bool warned = std::ranges::any_of(notes, [](const std::string& note) {
      return note.ends_with("order may change") ||
             note.find("nothing leads to") != std::string::npos;
    });
    if (!warned) RC_ASSERT(again == model);
  });
}

/// For a format that numbers its states.
void check_rows_by_position(const auto& write, const auto& read) {
  check_property([&] {
    const Model model = draw_model_with_awkward_names();
    const ReadOptions options{
        .discount = model.discount(), .objective = model.objective(), .strict = true};
    std::stringstream text;
    write(text, {.model = model});
    const ModelFile again = read(text, options);
    RC_ASSERT(again.model.shape().first_choice == model.shape().first_choice);
    for (Choice choice = 0; choice < model.choice_count(); ++choice) {
      RC_ASSERT(again.model.reward(choice) == model.reward(choice));
      RC_ASSERT(action_of(again.model, choice).successors == action_of(model, choice).successors);
    }
    // Now that it has nothing that the format cannot hold, it comes back whole.
    std::stringstream second;
    write(second, again);
    const ModelFile third = read(second, options);
    RC_ASSERT(third.model == again.model);
    RC_ASSERT(third.model.labels() == again.model.labels());
  });
}

TEST(RoundTrip, DrnGivesTheSameRowsByPosition) {
  check_rows_by_position(write_drn_model, read_drn_model);
}

TEST(RoundTrip, UmbGivesTheSameRowsByPosition) {
  check_rows_by_position(write_umb_model, read_umb_model);
}

TEST(RoundTrip, ASolutionComesBackAsASolutionAndAsAnAnswer) {
  check_property([] {
    const Model model = draw_model_with_awkward_names();
    const Solution solution = solve(model);
    std::stringstream json;
    write_json_solution(json, model, solution);
    RC_ASSERT(read_json_solution(json, model) == solution);

    std::stringstream csv;
    write_csv_answer(csv, model, solution);
    const Answer answer = read_csv_answer(csv, model);
    RC_ASSERT(answer.policy.value() == as_stochastic(model, solution.policy));
    for (const State state : model.visible_states()) {
      RC_ASSERT(answer.values->at(state).value() == solution.values[state]);
    }
  });
}

TEST(RoundTrip, DecimalsComeBackExactlyHoweverManyDigitsTheyHave) {
  check_property([] {
    const Model model = model_from("0>0; 0>1", 0);
    const int digits = *rc::gen::element(1, 14, 15, 16, 17, 18);
    const Rational unit = power(10, *rc::gen::element(0, -9, -22, -23, -320, -400, 300));
    const auto draw = [&] {
      const auto count = *rc::gen::resize(100, rc::gen::arbitrary<std::int64_t>());
      return Rational(Integer(count) % numerator(power(10, digits))) * unit;
    };
    const Solution solution{
        .values = packed({draw(), draw()}), .policy = {0, 1}, .accuracy = Accuracy::bounded};
    std::stringstream json;
    write_json_solution(json, model, solution);
    RC_ASSERT(read_json_solution(json, model) == solution);
  });
}

TEST(RoundTrip, AnAnswersNumberMeansWhatItSaysEvenBesideTheDoubleNearestToIt) {
  const Model model = model_from("0>0; 0>1", 0);
  for (const char* text :
       {"0.1", "0.10000000000000001", "1.2345678901234567e-05", "9007199254740993", "4e-324",
        "5e-324", "1e-400", "1e400", "-0.0", "-Infinity"}) {
    std::istringstream json(fmt::format(R"({{"values": [0.3, {}]}})", text));
    const GivenValues values = read_json_answer(json, model).values.value();
    EXPECT_EQ(values.at(0), Extended(fraction(3, 10)));
    EXPECT_EQ(values.at(1), parse_extended(text)) << text;
  }
}

}  // namespace
}  // namespace exactmdp::test
