#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "exactmdp/errors.hpp"
#include "formats/json/tree.hpp"

namespace exactmdp::test {
namespace {

std::string spelt_out(const JsonValue& value) {
  std::string text =
      fmt::format("({} {} {} {}", static_cast<int>(value.kind), value.line, value.key, value.text);
  for (const JsonValue& item : value.items) text += spelt_out(item);
  return text + ')';
}

/// The items two levels down, or the message. Only items that are streamed take the short cut.
std::string items_of(const std::string& document, bool streamed) {
  std::istringstream in(document);
  std::string items;
  const JsonItemReader add = [&](const JsonValue&, const JsonValue& item) {
    items += spelt_out(item);
  };
  try {
    const JsonValue root = read_json(in, streamed ? add : nullptr);
    if (streamed) return items;
    for (const JsonValue& list : root.items) {
      for (const JsonValue& item : list.items) add(list, item);
    }
    return items;
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(JsonRecords, TheShortCutAgreesWithTheParserOnEverySmallEdit) {
  const std::string document = R"({"list": [{"a": [1], "b": "x"}, {"a": -10.5e+10, "b": null},
    {"a": 0,
     "b": "é}"} , {"a": "1/3", "b": -1}, {"a": 1.0, "b": 2}, {"a": 3, "b": 4}]})";
  ASSERT_THAT(items_of(document, true), ::testing::HasSubstr("(3 3 b é})"));
  for (std::size_t place = 0; place < document.size(); ++place) {
    for (const char* text :
         {"",  "0", "1", "-", "+", ".", "e",  "a",  "\"", "\\",   "\\n", ",",
          ":", "{", "}", "[", "]", " ", "\n", "\t", "\f", "\xff", "NaN", "true"}) {
      for (const std::size_t replaced : {0, 1}) {
        const std::string edited = std::string(document).replace(place, replaced, text);
        ASSERT_EQ(items_of(edited, true), items_of(edited, false)) << edited;
      }
    }
  }
}

TEST(JsonRecords, ARecordMayLieAcrossTwoBlocksOfInput) {
  std::string list;
  for (int i = 0; i < 8; ++i) list += fmt::format("{{\"a\": {}0.5, \"b\": \"x\"}},\n", i + 1);
  for (std::size_t spaces = (1 << 16) - 150; spaces < (1 << 16) - 100; ++spaces) {
    const std::string document = std::string(spaces, ' ') + "[[" + list + "{}]]";
    ASSERT_EQ(items_of(document, true), items_of("[[" + list + "{}]]", false));
  }
}

}  // namespace
}  // namespace exactmdp::test
