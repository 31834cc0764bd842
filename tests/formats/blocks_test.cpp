// Files are read in blocks, and nothing may depend on where a block ends.
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/csv/table.hpp"
#include "formats/json/tree.hpp"
#include "tests/support/errors.hpp"

namespace exactmdp::test {
namespace {

std::string spelt_out(const JsonValue& value) {
  std::string text = fmt::format("({} {}={}", value.line, value.key, value.text);
  for (const JsonValue& item : value.items) text += spelt_out(item);
  return text + ')';
}

TEST(Blocks, AJsonTokenMayLieAcrossTwo) {
  const std::string document = "{\"a\":\n[-10.5e+400,\n\"\\u00e9\",NaN\n\n],\"b\": null\n}";
  for (std::size_t spaces = (1 << 16) - document.size() - 2; spaces <= (1 << 16) + 2; ++spaces) {
    std::istringstream sound(std::string(spaces, ' ') + document);
    ASSERT_EQ(spelt_out(JsonDocument(sound).root()),
              "(1 =(2 a=(2 0=-10.5e+400)(3 1=é)(3 2=NaN))(5 b=null))");
    std::istringstream unsound(std::string(spaces, ' ') + document + "\n]");
    ASSERT_THAT(refusal([&] { JsonDocument{unsound}; }), ::testing::StartsWith("line 7: "));
  }
}

TEST(Blocks, AJsonStringClosesUpAfterItsEscapes) {
  std::istringstream in(R"(["", "ab", "\"", "a\tb\\c", "\u20acx\ud83d\ude00y", "a\u0000b"])");
  const JsonDocument document(in);
  std::vector<std::string_view> texts;
  for (const JsonValue& item : document.root().items) texts.push_back(item.text);
  EXPECT_THAT(texts, ::testing::ElementsAre("", "ab", "\"", "a\tb\\c", "€x😀y",
                                            std::string_view("a\0b", 3)));
}

TEST(Blocks, ACsvRowMayLieAcrossTwo) {
  constexpr std::size_t row_count = 200'000;
  for (const char* end : {"\n", "\r\n", "\r"}) {
    for (const std::size_t broken_every : {1, 7, 1'000'000}) {
      const auto remark = [&](std::size_t row) {
        return fmt::format("some text,{0}and some more,{0}", row % broken_every == 0 ? end : "");
      };
      std::string text = fmt::format("state,note{}", end);
      for (std::size_t row = 0; row < row_count; ++row)
        text += fmt::format("{},\"{}\"{}", row, remark(row), end);
      std::istringstream in(text);
      std::size_t count = 0;
      std::size_t right = 0;
      Place next_line = 2;
      CsvTable(in, transition_roles()).for_each_row([&](const CsvRow& row, Place line) {
        if (row[0] == std::to_string(count) && row[1] == remark(count) && line == next_line)
          ++right;
        next_line += count++ % broken_every == 0 ? 3 : 1;
      });
      EXPECT_EQ(count, row_count);
      EXPECT_EQ(right, row_count);
    }
  }
}

TEST(Blocks, AFaultInALaterOneNamesItsLine) {
  std::string text = "state,note\n";
  for (int row = 0; row < 300'000; ++row) text += "\u20ac\u20ac\u20ac,\"a\nb\"\n";
  for (const auto& [last_row, message] :
       {std::pair("x,\xff\n", "line 600002: the file is not UTF-8"),
        std::pair("x,\"a\nb\"c\n", "line 600003: a quote is out of place"),
        std::pair("x,\"a\nb\n", "line 600002: a quote is never closed")}) {
    std::istringstream in(text + last_row);
    CsvTable table(in, transition_roles());
    EXPECT_THAT(refusal([&] { table.for_each_row([](const CsvRow&, Place) {}); }),
                ::testing::StartsWith(message));
  }
}

}  // namespace
}  // namespace exactmdp::test
