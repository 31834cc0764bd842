// The two readings of rounded rows. The truth for the second is found here by trying every policy.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "exactmdp/dp/linear_solve.hpp"
#include "exactmdp/formats/arrays.hpp"
#include "exactmdp/judge/judge.hpp"
#include "exactmdp/model/builder.hpp"
#include "tests/support/random_arrays.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

/// States 0 to 2 have two actions each, and states 3 and 4 only loop. State 3 is the target.
constexpr State acting_states = 3;
constexpr State all_states = 5;

/// Numbers by choice, the rows by successor too. They need not sum to 1.
struct Table {
  std::vector<std::vector<Rational>> rows;
  std::vector<Rational> rewards;  // Expected ones.
};

struct Optimum {
  std::vector<Rational> values;
  std::vector<unsigned> actions;
};

/// Every policy ends, so the one with the largest sum of values is the best everywhere.
Optimum best_of_all_policies(const Table& table, const Rational& discount, bool about_target) {
  Optimum best;
  Rational best_sum;
  for (unsigned bits = 0; bits < 1U << acting_states; ++bits) {
    Optimum own;
    SparseMatrix<Rational> matrix(acting_states);
    std::vector<Rational> rewards;
    for (State state = 0; state < acting_states; ++state) {
      const unsigned choice = 2 * state + own.actions.emplace_back(bits >> state & 1);
      for (State next = 0; next < acting_states; ++next) {
        matrix[state][next] = discount * table.rows[choice][next];
      }
      rewards.push_back(about_target ? table.rows[choice][3] : table.rewards[choice]);
    }
    own.values = solve_fixed_point(matrix, rewards);
    const Rational sum = own.values[0] + own.values[1] + own.values[2];
    if (bits > 0 && sum <= best_sum) continue;
    best = own;
    best_sum = sum;
  }
  best.values.insert(best.values.end(), {Rational(about_target ? 1 : 0), Rational(0)});
  return best;
}

struct Printed {
  Model model;
  Table held;
};

/// A probability as a program saves it. The formats `float32` and `float64` stand for arrays.
WrittenNumber printed(double probability, const std::string& format) {
  if (format == "float32") return shortest_decimal(static_cast<float>(probability));
  if (format == "float64") return shortest_decimal(probability);
  return parse_written_number(fmt::format(fmt::runtime(format), probability));
}

Rational held_value(double probability, const std::string& format) {
  if (format == "float32") return exact_value(static_cast<float>(probability));
  return exact_value(nearest<double>(printed(probability, format).value));
}

Printed random_printed_model(const std::string& format, const Rational& discount) {
  const auto draw = [](int below) { return *rc::gen::resize(100, rc::gen::inRange(1, below)); };
  ModelBuilder builder;
  Table held;
  for (Choice choice = 0; choice < 2 * acting_states; ++choice) {
    const std::vector<int> weights{draw(99'999), draw(99'999), draw(99'999), 20 + draw(99),
                                   20 + draw(99)};
    const double total = weights[0] + weights[1] + weights[2] + weights[3] + weights[4];
    const Rational of_choice = draw(9);
    held.rows.emplace_back();
    held.rewards.push_back(of_choice);
    for (State next = 0; next < all_states; ++next) {
      const Rational reward = draw(9);
      builder.add({.state = std::to_string(choice / 2),
                   .action = std::to_string(choice % 2),
                   .next = std::to_string(next),
                   .probability = printed(weights[next] / total, format),
                   .reward = reward,
                   .choice_reward = of_choice});
      held.rewards.back() +=
          reward * held.rows.back().emplace_back(held_value(weights[next] / total, format));
    }
  }
  for (const char* state : {"3", "4"}) builder.add({state, "0", state, parse_written_number("1")});
  const RowRepair repair = format == "float32" ? RowRepair::float32 : RowRepair::decimal;
  return {std::move(builder).build({.discount = discount, .repair = repair}), held};
}

Table table_of(const Model& model) {
  Table table;
  for (Choice choice = 0; choice < 2 * acting_states; ++choice) {
    table.rewards.push_back(model.reward(choice));
    table.rows.emplace_back(all_states);
    for (const auto& [next, p] : model.transitions(choice)) table.rows.back()[next] = p;
  }
  return table;
}

Answer answer_of(const Model& model, const Optimum& optimum) {
  Policy policy = first_choices(model);
  for (State state = 0; state < acting_states; ++state) policy[state] += optimum.actions[state];
  return {.values = std::vector<GivenValue>(optimum.values.begin(), optimum.values.end()),
          .policy = as_stochastic(model, policy)};
}

TEST(Readings, BothPassAndAnAnswerFarFromBothFailsInEveryNumberFormat) {
  for (const std::string format : {"{:.6f}", "{:.8f}", "{:.6g}", "{:.10g}", "{:.12g}", "{:.15g}",
                                   "{:.17g}", "{:.6e}", "{:.18e}", "float32", "float64"}) {
    SCOPED_TRACE(format);
    check_property([&] {
      const bool about_target = *rc::gen::element(false, false, true);
      const Rational discount =
          about_target ? 1 : *rc::gen::element(fraction(9, 10), 1 - power(10, -4), Rational(1));
      const auto [model, held] = random_printed_model(format, discount);
      const auto verdict_on = [&, model = model](const Answer& answer) {
        const JudgeOptions options{.tolerance = power(10, -6)};
        return about_target ? judge(model, Question{Target{{false, false, false, true, false}}},
                                    answer, options)
                            : judge(model, answer, options);
      };
      const Optimum repaired = best_of_all_policies(table_of(model), discount, about_target);
      const Optimum as_held =
          best_of_all_policies(held, exact_value(nearest<double>(discount)), about_target);
      RC_ASSERT(verdict_on(answer_of(model, repaired)).passed());
      const Verdict second = verdict_on(answer_of(model, as_held));
      RC_ASSERT(second.passed());
      if (second.reading == Reading::as_held) RC_ASSERT(second.values->error.sign() == 0);

      const State state = *rc::gen::element<State>(0, 1, 2);
      const auto [low, high] = std::minmax(repaired.values[state], as_held.values[state]);
      const Rational far = power(10, -4);
      std::vector<Rational> wrong{low - far, high + far};
      if (high - low >= 2 * far) wrong.push_back((low + high) / 2);
      for (Optimum changed : {repaired, as_held}) {
        changed.values[state] = *rc::gen::elementOf(wrong);
        RC_ASSERT(!verdict_on(answer_of(model, changed)).passed());
      }
    });
  }
}

/// One state that pays 3, and stays or ends with the written probabilities.
Model staying_model(const char* stay, const char* end, const Rational& discount) {
  ModelBuilder builder;
  builder.add({"a", "x", "a", parse_written_number(stay), 3});
  builder.add({"a", "x", std::nullopt, parse_written_number(end), 3});
  return std::move(builder).build({.discount = discount});
}

Verdict verdict_on_value(const Model& model, const Rational& value) {
  return judge(model, {.values = {{Extended(value)}}});
}

TEST(Readings, TheVerdictSaysWhichServedAndWhenRoundingMayExplainAFailure) {
  for (const Rational& discount : {fraction(9, 10), 1 - power(10, -9), Rational(1)}) {
    const Model model = staying_model("0.666666", "0.333333", discount);
    const Rational repaired = 3 / (1 - discount * fraction(2, 3));
    const Rational held = 3 * parse_number("0.999999") / (1 - discount * parse_number("0.666666"));
    EXPECT_EQ(verdict_on_value(model, repaired).reading, Reading::repaired);
    EXPECT_EQ(verdict_on_value(model, held).reading, Reading::as_held);
    const Verdict between = verdict_on_value(model, (repaired + held) / 2);
    ASSERT_FALSE(between.passed());
    EXPECT_EQ(between.values->causes.at(0).kind, CauseKind::rounded_rows);
    EXPECT_TRUE(verdict_on_value(model, held - fraction(1, 1000)).values->causes.empty());
  }
}

// The held equation V = 3.000003 + V has no solution.
TEST(Readings, ARowThatKeepsAllItsMassHasNoSecondReading) {
  const Model model = staying_model("1", "0.000001", 1);
  EXPECT_TRUE(verdict_on_value(model, 3'000'003).passed());
  const Verdict verdict = verdict_on_value(model, 3'000'000);
  ASSERT_FALSE(verdict.passed());
  EXPECT_EQ(verdict.values->causes.at(0).kind, CauseKind::rounded_rows);
}

TEST(Readings, FloatsOfSinglePrecisionHaveASecondReadingWithoutAnyRepair) {
  const std::vector<std::int64_t> zero{0};
  const std::vector<std::int64_t> starts{0, 2};
  const std::vector<std::int64_t> successors{0, -1};
  const Model model = model_from_arrays({.state_count = 1,
                                         .states = zero,
                                         .actions = zero,
                                         .row_starts = starts,
                                         .successors = successors,
                                         .probabilities = column_of(std::vector{0.999F, 0.001F}),
                                         .rewards = column_of(std::vector{0.1F}),
                                         .discount = 1});
  ASSERT_EQ(model.adjustments().rows, 0U);
  EXPECT_TRUE(verdict_on_value(model, 100).passed());
  const Verdict held = verdict_on_value(model, exact_value(0.1F) / (1 - exact_value(0.999F)));
  EXPECT_EQ(held.reading, Reading::as_held);
  EXPECT_FALSE(verdict_on_value(model, parse_number("100.0005")).passed());
}

}  // namespace
}  // namespace exactmdp::test
