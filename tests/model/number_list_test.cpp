#include "exactmdp/model/detail/number_list.hpp"

#include <gmock/gmock.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/detail/ball.hpp"

namespace exactmdp::test {
namespace {

TEST(NumberList, GivesBackEachNumberAsItWasWritten) {
  const std::string tiny = "0." + std::string(9, '0') + "25e-5000";
  std::vector<WrittenNumber> numbers{{fraction(1, 3)}, {2}, shortest_decimal(0.1F)};
  for (const std::string& text :
       std::vector<std::string>{"0", "0.250", "12e3", "-1.5", "2/7", "1e-400", "1e5000", "1e-5000",
                                "12." + std::string(5001, '0'), tiny, "-" + tiny, "1.25e-5000",
                                "0." + std::string(120, '3')})
    numbers.push_back(parse_written_number(text));
  for (const bool is_long : {false, true}) {
    NumberList list;
    while (is_long && list.size() < 1 << 14) list.add("1");
    for (const WrittenNumber& number : numbers) {
      const NumberId id = list.add(number);
      EXPECT_EQ(list.written(id), number) << number.value;
      EXPECT_EQ(list.doubles[id], double_with_sign(number.value));
      EXPECT_EQ(list.held(id), number.binary == Binary::float32 ? 0.1F : list.doubles[id]);
    }
    EXPECT_THAT(list.short_number(list.add(shortest_decimal(0.25F))).value(),
                testing::FieldsAre(25, 0, 2));
    EXPECT_THAT(list.short_number(list.add("10/7")).value(), testing::FieldsAre(10, 7, 0));
    EXPECT_THAT(list.short_number(0).value(), testing::FieldsAre(1, is_long ? 0 : 3, 0));
    EXPECT_THROW(list.add("0." + std::string(6000, '0') + "1e6001"), InputError);
  }
  const NumberList floats{{0.1, 0, -1}};
  EXPECT_EQ(floats.held(0), 0.1);
  EXPECT_THAT(floats.short_number(0).value(), testing::FieldsAre(1, 0, 1));
  EXPECT_EQ(floats.short_number(1).value().digits, 0U);
  EXPECT_FALSE(floats.short_number(2));
  EXPECT_EQ(widened(0.1F), 0.1);
  EXPECT_EQ(widened(-1.17549435e-38F), -1.1754944e-38);
}

TEST(NumberList, KnowsWhetherItHasAFractionAndRefusesWhatIsNoNumber) {
  for (const bool as_text : {false, true}) {
    NumberList list;
    const auto add = [&](const char* text) {
      as_text ? list.add(text) : list.add(parse_written_number(text));
      return list.has_fractions;
    };
    EXPECT_FALSE(add("0"));
    EXPECT_TRUE(add("1/3"));
    EXPECT_TRUE(add("0"));
  }
  NumberList list;
  EXPECT_EQ(list.written(list.add(WrittenNumber{fraction(1, 3), false, 2})).value, fraction(1, 3));
  EXPECT_GT(list.doubles.at(list.add("1e-400")), 0);
  for (const char* text : {"0.5x", "inf"}) EXPECT_THROW(list.add(text), InputError);
}

}  // namespace
}  // namespace exactmdp::test
