#include "formats/json/tree.hpp"

#include <algorithm>

#include "exactmdp/formats/detail/remarks.hpp"
#include "formats/reading.hpp"

namespace exactmdp {

const JsonValue* JsonValue::find(std::string_view member) const {
  const auto place = std::ranges::find(items, member, &JsonValue::key);
  return place == items.end() ? nullptr : &*place;
}

std::string_view JsonValue::number_text(std::string_view role) const {
  if (kind != Kind::number && kind != Kind::string) refuse(role, "a number");
  return text;
}

std::string JsonValue::name(std::string_view role) const {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  if (kind == Kind::string) return std::string(text);
  if (kind == Kind::number && is_digit(text.back())) {
    if (std::ranges::all_of(text, is_digit)) return std::string(text);
    if (const Rational x = parse_number(text); denominator(x) == 1) return x.str();
  }
  refuse(role, "a string or an integer");
}

void JsonValue::refuse(std::string_view role, std::string_view wanted) const {
  std::string found = kind == Kind::string ? quote(text) : std::string(text);
  if (is_container()) found = kind == Kind::array ? "an array" : "an object";
  exactmdp::refuse("{} must be {}, not {}", role, wanted, found);
}

void require_version_1(const JsonValue& root) {
  const JsonValue* version = root.find("version");
  if (version == nullptr) return;
  at_line(version->line, [&] {
    if (version->name("the version") != "1") {
      version->refuse("the version", "1, the only one that this release reads");
    }
  });
}

std::map<std::string, std::string> read_json_remarks(std::istream& in) {
  const JsonDocument document(in, {.read_item = [](const JsonValue&, const JsonValue&) {}});
  std::map<std::string, std::string> remarks;
  for (const JsonValue& member : document.root().items) {
    if (!member.is_container() && member.kind != JsonValue::Kind::null)
      remarks.emplace(member.key, member.text);
  }
  return remarks;
}

}  // namespace exactmdp
