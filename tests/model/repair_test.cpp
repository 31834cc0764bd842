#include "exactmdp/model/repair.hpp"

#include <gmock/gmock.h>

#include "model/repair_rules.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

using ::testing::HasSubstr;

std::vector<Rational> meaning(std::initializer_list<const char*> texts,
                              RowRepair repair = RowRepair::decimal) {
  std::vector<WrittenNumber> row;
  for (const char* text : texts) row.push_back(parse_written_number(text));
  return repair_row(row, repair);
}

TEST(repair_row, never_changes_a_row_that_sums_to_one) {
  EXPECT_EQ(meaning({"0.3333333333333333", "0.6666666666666667"}),
            numbers_from("0.3333333333333333 0.6666666666666667"));
}

TEST(repair_row, finds_the_simple_fractions_behind_doubles) {
  EXPECT_EQ(meaning({"0.33333333333333337", "0.3333333333333333", "0.33333333333333337"}),
            numbers_from("1/3 1/3 1/3"));
}

TEST(repair_row, keeps_every_outcome_however_rare) {
  EXPECT_EQ(meaning({"1.0", "1e-18"}),
            numbers_from("1000000000000000000/1000000000000000001 1/1000000000000000001"));
  EXPECT_GT(meaning({"0.9999999999999999", "1e-17"})[1], 0);
  EXPECT_GT(meaning({"0.3333333333333333", "0.6666666666666666", "1e-400"})[2], 0);
}

TEST(repair_row, takes_the_noise_of_a_subtraction_for_0) {
  EXPECT_EQ(meaning({"0.9", "0.1", "-2.7755575615628914e-17"}), numbers_from("9/10 1/10 0"));
  EXPECT_EQ(meaning({"0.9", "0.1", "-8.8e-16"}), numbers_from("9/10 1/10 0"));
  EXPECT_THROW(meaning({"0.9", "0.1", "-8.9e-16"}), InputError);
}

TEST(repair_row, gives_doubles_that_were_singles_their_rule) {
  std::vector<WrittenNumber> row(3, shortest_decimal(double{1.0F / 3}));
  EXPECT_EQ(repair_row(row, RowRepair::decimal), numbers_from("1/3 1/3 1/3"));
  row[0] = shortest_decimal(std::nextafter(double{1.0F / 3}, 1.0));
  EXPECT_THROW(repair_row(row, RowRepair::decimal), InputError);
}

TEST(repair_row, finds_simple_fractions_up_to_its_two_limits) {
  EXPECT_EQ(meaning({"0.250000000000001", "0.75"}), numbers_from("1/4 3/4"));
  EXPECT_NE(meaning({"0.2500000000000011", "0.75"}), numbers_from("1/4 3/4"));
  EXPECT_EQ(meaning({"0.000001", "0.9999990000000001"}), numbers_from("0.000001 0.999999"));
  EXPECT_NE(meaning({"9.99999000001e-7", "0.9999990000010001"})[0], fraction(1, 1'000'001));
}

TEST(repair_row, scales_a_row_whose_miss_rounding_explains) {
  EXPECT_EQ(meaning({"0.333333", "0.333333", "0.333333"}), numbers_from("1/3 1/3 1/3"));
  EXPECT_EQ(meaning({"0.5", "0.499999"}), numbers_from("500000/999999 499999/999999"));
}

TEST(repair_row, scales_rows_rounded_to_significant_digits) {
  EXPECT_EQ(meaning({"0.916667", "0.0833333"}), numbers_from("9166670/10000003 833333/10000003"));
  EXPECT_NO_THROW(meaning({"0.999999", "1.23457e-06"}));
  EXPECT_THROW(meaning({"0.916668", "0.0833333"}), InputError);
}

TEST(repair_row, scales_rows_with_the_error_of_a_long_sum) {
  EXPECT_EQ(meaning({"0.50000000700000001", "0.50000000700000001"}), numbers_from("1/2 1/2"));
  EXPECT_THROW(meaning({"0.50000000800000001", "0.50000000800000001"}), InputError);
}

TEST(repair_row, names_the_cause_that_is_true) {
  EXPECT_THAT(refusal([] { meaning({"0.3333", "0.3333", "0.3333"}); }), HasSubstr("too coarse"));
  EXPECT_THAT(refusal([] { meaning({"0.25", "0.25"}); }), HasSubstr("may be missing"));
  EXPECT_THAT(refusal([] { meaning({"1", "1"}); }), HasSubstr("may be doubled"));
  EXPECT_THAT(refusal([] { meaning({"0", "0.0"}, RowRepair::normalize); }), HasSubstr("all zero"));
}

TEST(repair_row, normalizes_any_positive_row_when_asked) {
  EXPECT_EQ(meaning({"3", "1/2", "0.5"}, RowRepair::normalize), numbers_from("3/4 1/8 1/8"));
}

TEST(repair_row, refuses_any_other_row) {
  EXPECT_THAT(refusal([] { meaning({"0.33", "0.66"}); }), HasSubstr("sum to 0.99"));
  EXPECT_THAT(refusal([] { meaning({"0.5", "0.499998"}); }), HasSubstr("does not explain"));
  EXPECT_THAT(refusal([] { meaning({"1/2", "499999/1000000"}); }), HasSubstr("never repaired"));
  EXPECT_THAT(refusal([] { meaning({"1.5", "-0.5"}); }), HasSubstr("-0.5 is negative"));
  EXPECT_THAT(refusal([] { meaning({}); }), HasSubstr("sum to 0"));
}

TEST(repair_row, allows_what_the_source_explains) {
  EXPECT_THAT(refusal([] { meaning({"0.5", "0.499999"}, RowRepair::strict); }),
              HasSubstr("strict"));
  EXPECT_EQ(meaning({"0.499996", "0.499996"}, RowRepair::cassandra), numbers_from("1/2 1/2"));
  EXPECT_EQ(meaning({"0.50000006", "0.50000006"}, RowRepair::float32), numbers_from("1/2 1/2"));
  EXPECT_THROW(meaning({"0.50000006", "0.50000006"}), InputError);
  EXPECT_THROW(meaning({"0.500006", "0.500006"}, RowRepair::float32), InputError);
}

TEST(repair_row, takes_each_limit_itself_for_rounding) {
  const char* noise = "-8.8817841970012523233890533447265625e-16";
  EXPECT_NO_THROW(meaning({"1", noise}));
  EXPECT_THROW(meaning({"1", noise}, RowRepair::strict), InputError);
  EXPECT_NO_THROW(meaning({"0.5", "0.50000001490116119384765625"}));
  EXPECT_NO_THROW(meaning({"0.499995", "0.499995"}, RowRepair::float32));
  EXPECT_THAT(refusal([] { meaning({"0.3", "0.3", "0.3"}); }), HasSubstr("too coarse"));
  EXPECT_THAT(refusal([] { meaning({"0.2", "0.2", "0.2", "0.2", "0"}); }), HasSubstr("missing"));
  EXPECT_THAT(refusal([] { meaning({"0.33", "0.66"}); }), HasSubstr("missing"));
}

TEST(repair_row, takes_the_digits_that_were_kept_from_the_longest_entry) {
  EXPECT_NO_THROW(meaning({"1.23457e-06", "1"}));
  EXPECT_NO_THROW(meaning({"0.333333", "0.333333", "0.333333", "0"}));
  EXPECT_NO_THROW(meaning({"0.333333", "0.333333", "0.333333", "-1e-17"}));
  // The row 0.1234, 0.0012, 0.5, 0 was kept to four places, or to four digits.
  const std::vector<PrintedDigits> row{{4, 4}, {4, 2}, {1, 1}, {0, 0}};
  EXPECT_EQ(printing_error<Rational>(row), fraction(2, 10'000));
  EXPECT_DOUBLE_EQ(printing_error<double>(row), 2e-4);
  const std::vector<PrintedDigits> small{{9, 2}, {0, 0}};
  EXPECT_EQ(printing_error<Rational>(small), power(10, -9));
}

TEST(repair_row, shows_enough_digits_of_what_it_refuses) {
  const auto why = [](const char* text) {
    return refusal([&] { meaning({text}, RowRepair::strict); });
  };
  EXPECT_THAT(why("1.000000000002"), HasSubstr("sum to 1.000000000002,"));
  EXPECT_THAT(why("1.000000000001"), HasSubstr("sum to 1 + 1e-12,"));
  EXPECT_THAT(why("0.999999999999877"), HasSubstr("sum to 1 - 1.23e-13,"));
  EXPECT_THAT(why("-0.123456789"), HasSubstr("-0.123456789 is"));
}

TEST(repair_rules, hold_for_numbers_up_to_2) {
  EXPECT_TRUE(is_float32_value(2));
  EXPECT_FALSE(is_float32_value(4) || is_float32_value(-4));
  EXPECT_THAT(guess_simple_fraction(0).value(), ::testing::FieldsAre(0, 1));
  EXPECT_THAT(guess_simple_fraction(1.5).value(), ::testing::FieldsAre(3, 2));
  for (const double x : {-1e-30, 2.0, 1.0 / 1'000'001}) EXPECT_FALSE(guess_simple_fraction(x));
}

TEST(chosen_repair, is_what_the_user_asks_for_or_else_that_of_the_source) {
  EXPECT_EQ(chosen_repair(RowRepair::float32, false, false), RowRepair::float32);
  EXPECT_EQ(chosen_repair(RowRepair::float32, true, false), RowRepair::strict);
  EXPECT_EQ(chosen_repair(RowRepair::float32, false, true), RowRepair::normalize);
  EXPECT_THROW(chosen_repair(RowRepair::float32, true, true), InputError);
}

}  // namespace
}  // namespace exactmdp::test
