// Whatever is found out about written rows in machine numbers, against repair_row() on each.
#include "tests/model/written_rows.hpp"

#include <gmock/gmock.h>

#include "model/written_doubles.hpp"
#include "model/written_row.hpp"
#include "tests/support/doubles.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::written {
namespace {

using testing::HasSubstr;

std::vector<WrittenNumber> numbers_of(const WrittenRows& rows, std::uint32_t row) {
  std::vector<WrittenNumber> numbers;
  for (const std::uint32_t entry : rows.entries(row))
    numbers.push_back(rows.probabilities.written(entry));
  return numbers;
}

void assert_sum_is_known(const WrittenRow& row) {
  Rational sum;
  bool has_negative = false;
  for (const WrittenNumber& number : numbers_of(row.rows, row.row)) {
    sum += number.value;
    has_negative = has_negative || number.value < 0;
  }
  RC_ASSERT(row.sums_to_one() == (sum == 1 && !has_negative));
  if (const std::optional<double> miss = row.short_miss())
    RC_ASSERT(abs(exact_value(*miss) - abs(sum - 1)) <= abs(sum - 1) / power(10, 9));
}

/// The first choice whose row repair_row() refuses, with the cause.
std::optional<std::string> first_refusal(const WrittenRows& rows) {
  for (Choice choice = 0; choice < rows.choice_count(); ++choice) {
    try {
      repair_row(numbers_of(rows, rows.row_of(choice)), rows.repair);
    } catch (const InputError& error) {
      return fmt::format("choice {}: {}", choice, error.what());
    }
  }
  return std::nullopt;
}

void assert_means_its_rows(const Model& model, const WrittenRows& rows) {
  RowAdjustments adjustments = rows.earlier_adjustments;
  for (Choice choice = 0; choice < rows.choice_count(); ++choice) {
    const std::vector<WrittenNumber> numbers = numbers_of(rows, rows.row_of(choice));
    const std::vector<Rational> meant = repair_row(numbers, rows.repair);
    adjustments.record(numbers, meant);
    std::vector<Rational> found(meant.size());
    for (const auto& [next, probability] : model.transitions(choice)) found[next] = probability;
    RC_ASSERT(found == meant);
    Rational reward = rows.rewards.empty() ? 0 : rows.rewards.written(choice).value;
    for (std::size_t i = 0; i < meant.size() && !rows.outcome_rewards.empty(); ++i)
      reward += meant[i] * rows.outcome_rewards.written(rows.first_entry[choice] + i).value;
    RC_ASSERT(model.reward(choice) == reward);
    RC_ASSERT(model.exact_reward_alone(choice) == reward);
  }
  RC_ASSERT(model.adjustments().rows == adjustments.rows);
  RC_ASSERT(model.adjustments().largest_change == adjustments.largest_change);
  RC_ASSERT(model.rows()->has_repairs == (adjustments.rows > 0));
  check_doubles(model);
}

/// No test meets the worst case, so this counts: an entry, the sum's entries and additions, the division.
void assert_radius_counts_each_rounding(const Model& model, const WrittenRows& rows) {
  const RowSurvey survey = survey_rows(rows);
  const ProbabilityRadius radius = model.doubles().radius;
  RC_ASSERT(radius.around(1).radius < 1e-12);
  for (std::uint32_t index = 0; survey.has_repairs && index < rows.row_count(); ++index) {
    double sum = 0;
    for (const std::uint32_t entry : rows.entries(index))
      sum += std::fmax(rows.probabilities[entry], 0);
    const auto length = static_cast<double>(rows.entries(index).size());
    const double miss = std::abs(sum - 1) <= length * 0x1p-49 ? std::abs(sum - 1) : 0;
    RC_ASSERT(radius.share > 1.000001 * ((length + 2) * unit_roundoff + miss));
  }
}

void assert_agrees_with_repair(const WrittenRows& rows) {
  for (std::uint32_t row = 0; row < rows.row_count(); ++row) assert_sum_is_known({rows, row});
  if (const std::optional<std::string> refused = first_refusal(rows)) {
    RC_ASSERT(refusal([&] { model_of(rows); }).starts_with(*refused));
    return;
  }
  const std::uint64_t conversions = exact_conversions();
  const Model model = model_of(rows);
  std::ignore = model.exact_reward_alone(0);
  RC_ASSERT(exact_conversions() == conversions);
  assert_radius_counts_each_rounding(model, rows);
  assert_means_its_rows(model, rows);
  RC_ASSERT(exact_conversions() == conversions + 1);
  RC_ASSERT(!model.rows()->came_exact);
}

TEST(WrittenRows, EachEdgeRowAloneMeansWhatRepairMakesOfIt) {
  using enum RowRepair;
  for (const auto* rows : {&distributions(), &edge_rows()}) {
    for (const Texts& row : *rows) {
      SCOPED_TRACE(testing::PrintToString(row));
      check_property(
          [&] {
            for (const RowRepair repair : {strict, decimal, float32, normalize}) {
              for (const bool as_floats : {false, true})
                assert_agrees_with_repair(written_rows({row}, repair, as_floats));
            }
          },
          1);
    }
  }
}

TEST(WrittenRows, SoDoSeveralWithRewardsHoweverTheyAreStored) {
  check_property(
      [] {
        Dice dice;
        assert_agrees_with_repair(draw_written_rows(dice));
      },
      1000);
}

TEST(WrittenRows, SoDoPrintedOnes) {
  check_property(
      [] {
        Dice dice;
        assert_agrees_with_repair(
            written_rows({draw_printed_row(dice)}, RowRepair::decimal, dice.one_in(2)));
      },
      500);
}

TEST(WrittenRows, SoDoLongOnesWhoseAdditionsAllRoundTheSameWay) {
  for (const char* tiny : {"1.1e-16", "1.12e-16", "1.6e-15"}) {
    for (const char* first : {"1", "4"}) {
      Texts row(100, tiny);
      row.front() = first;
      check_property(
          [&] {
            assert_agrees_with_repair(written_rows({{"1"}, row, {"1"}}, RowRepair::normalize));
          },
          1);
    }
  }
}

TEST(WrittenRows, SoDoLongOnesOfWeightsAndOfSimpleFractions) {
  Texts simple(21, "0.025000000000001");
  simple.front() = "0.500000000000001";
  for (const Texts& row : {Texts(400, "1"), simple})
    check_property([&] { assert_agrees_with_repair(written_rows({row}, RowRepair::normalize)); },
                   1);
}

TEST(WrittenRows, ShortNumbersAreSummedInMachineIntegers) {
  const auto miss_of = [](const Texts& row, bool as_floats = false) {
    return WrittenRow{written_rows({row}, RowRepair::decimal, as_floats), 0}.short_miss();
  };
  EXPECT_EQ(miss_of({"1/3", "1/2", "0/7", "1/6"}), 0);
  EXPECT_EQ(miss_of({"3/10000000000", "2/20000000000", "9999999996/10000000000"}), 0);
  EXPECT_EQ(miss_of({"0.25", "0", "0.75"}, true), 0);
  EXPECT_DOUBLE_EQ(miss_of({"1", "1e-36", "0e-99"}).value(), 1e-36);
  EXPECT_DOUBLE_EQ(miss_of({"2", "1.5"}).value(), 2.5);
  EXPECT_EQ((WrittenRow{written_rows({{"1", "-0.25"}}, RowRepair::decimal), 0}.sum()), 1);
}

TEST(WrittenRows, DoublesVouchForRoundingOnlyWithRoomForTheirOwn) {
  const auto vouches = [](const Texts& row, double miss, RowRepair repair = RowRepair::decimal) {
    return WrittenRow{written_rows({row}, repair), 0}.is_surely_rounded(miss);
  };
  const Texts six_places(2, "0.499999");
  EXPECT_TRUE(vouches(six_places, 0.99e-6));
  EXPECT_FALSE(vouches(six_places, 0.9995e-6));
  EXPECT_TRUE(vouches(six_places, 0.99e-5, RowRepair::float32));
  EXPECT_TRUE(vouches({"0.3333333432674408"}, 0.99e-5));
  // Printing explains 5e-14, and the sum's roundings may hide 2.2e-14.
  EXPECT_TRUE(vouches(Texts(100, "0.010000000000001"), 2e-14));
  EXPECT_FALSE(vouches(Texts(100, "0.010000000000001"), 3e-14));
}

TEST(WrittenRows, AFewTransitionsAreUpTo10000WithSharedRowsCountedForEachChoice) {
  const auto has_few = [](std::size_t rows, std::size_t length, std::size_t copies) {
    WrittenRows written = written_rows(std::vector(rows, Texts(length, "1")), RowRepair::normalize);
    for (std::uint32_t i = 0; i < rows * copies; ++i) written.shared_row.push_back(i % rows);
    return model_of(written).has_few_transitions();
  };
  EXPECT_TRUE(has_few(2, 50, 100));
  EXPECT_FALSE(has_few(2, 50, 101));
}

TEST(WrittenRows, TheLargestChangeIsFoundAmongRowsThatDoublesCannotTellApart) {
  std::vector<std::vector<Texts>> tables{
      {{"0.50000000000000000001"}, {"0.49999999999999999999"}},
      {{"0.5", "0.5000000000000006"}, {"0.499999999999999", "0.5000000000000009"}},
      {{"0.4"}, {"2"}},
      {{"0.4"}, {"2", "2"}},
      {{"0.5", "0.499999"}, {"0.5001", "0.499899"}, {"0.5", "0.499999"}},
      {{"1", "1"}, {"0.2", "0.2", "0.01"}, {"0.2", "0.05"}}};
  for (int digits = 11; digits < 40; ++digits)
    tables.push_back(
        {{fmt::format("0.{}0000000000000001", digits)}, {fmt::format("0.{}", digits)}});
  for (const std::vector<Texts>& table : tables)
    check_property([&] { assert_agrees_with_repair(written_rows(table, RowRepair::normalize)); },
                   1);
}

TEST(WrittenRows, ManyAreSurveyedAsAFewAre) {
  // Enough rows for several slices of work, with the one that matters first or last.
  for (const bool is_first : {false, true}) {
    const auto among_many = [&](const Texts& row, RowRepair repair) {
      WrittenRows rows = written_rows({{"1"}, row}, repair, true);
      const std::uint32_t count = 20'000;
      rows.first_entry.resize(count + 1);
      for (std::uint32_t i = 1; i <= count; ++i)
        rows.first_entry[i] = i + (is_first || i == count ? row.size() - 1 : 0);
      rows.next.assign(rows.first_entry.back(), 0);
      rows.probabilities.ids.assign(rows.next.size(), 0);
      std::iota(rows.probabilities.ids.begin() + (is_first ? 0 : count - 1),
                rows.probabilities.ids.begin() + (is_first ? 0 : count - 1) + std::ssize(row), 1);
      return rows;
    };
    const RowAdjustments adjustments = adjustments_of(among_many({"1", "3"}, RowRepair::normalize));
    EXPECT_EQ(adjustments.rows, 1U);
    EXPECT_EQ(adjustments.largest_change, fraction(9, 4));
  }
  const RowSurvey notable{3, true, true, true, 0.5, 7};
  for (auto [survey, later] : {std::pair(notable, RowSurvey()), std::pair(RowSurvey(), notable)}) {
    survey.merge(later);
    EXPECT_THAT(survey, testing::FieldsAre(3, true, true, true, 0.5, 7));
  }
  RowSurvey plain;
  plain.merge({});
  EXPECT_THAT(plain, testing::FieldsAre(std::nullopt, false, false, false, 0, 1));
}

TEST(WrittenRows, ARefusalNamesTheOptionThatWouldReadTheRow) {
  const auto why = [](const Texts& row, RowRepair repair = RowRepair::decimal) {
    return refusal([&] { model_of(written_rows({row}, repair)); });
  };
  EXPECT_THAT(why({"0", "0"}), HasSubstr("--drop-zero-rows"));
  EXPECT_THAT(why({"0", "0.5"}),
              testing::AllOf(HasSubstr("--normalize"), Not(HasSubstr("--drop"))));
  EXPECT_THAT(why({"0.5"}, RowRepair::strict), Not(HasSubstr("--")));
  EXPECT_THAT(why({"-0.5", "1"}), Not(HasSubstr("--")));
  EXPECT_THROW(
      rows_of(written_rows({{"0"}}, RowRepair::decimal), [](Choice, const std::string&) {}),
      InputError);
}

}  // namespace
}  // namespace exactmdp::test::written
