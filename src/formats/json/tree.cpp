#include "formats/json/tree.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/json/bytes.hpp"
#include "formats/json/records.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

/// Turns nlohmann's SAX events into a JsonValue. The parser fixes the names of the methods.
class TreeBuilder {
 public:
  using Kind = JsonValue::Kind;

  TreeBuilder(JsonBytes& bytes, const JsonItemReader& read_item)
      : bytes_(bytes), read_item_(read_item) {}

  bool null() { return add_scalar(Kind::null, "null"); }
  bool boolean(bool value) { return add_scalar(Kind::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t n) { return add_scalar(Kind::number, std::to_string(n)); }
  bool number_unsigned(std::uint64_t n) { return add_scalar(Kind::number, std::to_string(n)); }
  bool number_float(double /*rounded*/, std::string text) {
    std::ranges::replace(text, ',', '.');  // The parser puts in the C locale's decimal mark.
    return add_scalar(Kind::number, std::move(text));
  }
  bool string(const std::string& text) { return add_scalar(Kind::string, text); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }

  bool key(const std::string& text) {
    key_ = text;
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::array); }
  bool end_array() { return close(); }
  bool end_object() {
    require_distinct_keys(open_.back().value->items);
    return close();
  }

  bool parse_error(std::size_t /*position*/, const std::string& token,
                   const nlohmann::json::exception& error) {
    if (!is_utf8(token)) {
      // Outside a string the parser stops within a character, so that is no sign of an encoding.
      const bool in_string =
          std::string_view(error.what()).find("invalid string") != std::string_view::npos;
      refuse_line(bytes_.line(), in_string
                                     ? not_utf8_advice
                                     : "this is not valid JSON: only ASCII may stand here, so no "
                                       "curly quote, no-break space or typographic minus");
    }
    // The message reads "... while parsing X - CAUSE; last read: 'TOKEN'", with no limit on TOKEN.
    std::string_view cause = error.what();
    if (const auto dash = cause.find(" - "); dash != std::string_view::npos) {
      cause.remove_prefix(dash + 3);
    }
    const std::size_t shown = std::min<std::size_t>(token.size(), 40);
    refuse_line(
        bytes_.line(),
        fmt::format("this is not valid JSON: {}{}", cause.substr(0, cause.find("; last read")),
                    token.empty() ? "" : ", at " + quote(token.substr(token.size() - shown))));
  }

  JsonValue release() && { return std::move(root_); }

 private:
  struct OpenContainer {
    JsonValue* value;  // Stays valid, since nothing is added beside it while it is open.
    std::size_t item_count = 0;
  };

  JsonValue& start_value(Kind kind) {
    JsonValue* value = &root_;
    if (!open_.empty()) {
      auto& [container, count] = open_.back();
      value = &container->items.emplace_back();
      value->key = container->kind == Kind::array ? std::to_string(count++) : std::move(key_);
    }
    value->kind = kind;
    value->line = bytes_.line();
    return *value;
  }

  bool end_value() {
    if (!read_item_ || open_.size() != 2) return true;
    auto& [open, count] = open_.back();
    JsonValue& container = *open;
    JsonValue& item = container.items.back();
    read_item_(container, item);
    const bool is_record = container.kind == Kind::array && item.kind == Kind::object;
    while (is_record && read_like_record(bytes_, item)) {
      item.key = std::to_string(count++);
      read_item_(container, item);
    }
    item.items = std::vector<JsonValue>();
    if (container.kind == Kind::array) container.items.pop_back();
    return true;
  }

  bool add_scalar(Kind kind, std::string text) {
    start_value(kind).text = std::move(text);
    return end_value();
  }

  bool open(Kind kind) {
    if (open_.size() == max_json_depth) {
      refuse_line(bytes_.line(),
                  fmt::format("the nesting is deeper than the limit of {}", max_json_depth));
    }
    JsonValue& value = start_value(kind);
    if (read_item_ && open_.size() == 2) value.items.reserve(5);  // The size of a transition.
    open_.push_back({&value});
    return true;
  }

  bool close() {
    open_.pop_back();
    return end_value();
  }

  void require_distinct_keys(const std::vector<JsonValue>& members) {
    // Keys that are numbers in their order need no sorting.
    const auto rank = [](const JsonValue& x) {
      return std::pair(x.key.size(), std::string_view(x.key));
    };
    if (std::ranges::adjacent_find(members, std::greater_equal{}, rank) == members.end()) return;
    sorted_.clear();
    for (const JsonValue& member : members) sorted_.emplace_back(member.key, member.line);
    std::ranges::sort(sorted_);
    const auto twice = std::ranges::adjacent_find(sorted_, {}, &KeyAndLine::first);
    if (twice != sorted_.end()) {
      refuse_line(twice[1].second, fmt::format("the key {} is given twice", quote(twice->first)));
    }
  }

  using KeyAndLine = std::pair<std::string_view, Place>;

  JsonBytes& bytes_;
  const JsonItemReader& read_item_;
  JsonValue root_;
  std::vector<OpenContainer> open_;
  std::string key_;
  std::vector<KeyAndLine> sorted_;  // Kept between objects to save allocations.
};

}  // namespace

const JsonValue* JsonValue::find(std::string_view member) const {
  const auto place = std::ranges::find(items, member, &JsonValue::key);
  return place == items.end() ? nullptr : &*place;
}

const std::string& JsonValue::number_text(std::string_view role) const {
  if (kind != Kind::number && kind != Kind::string) refuse(role, "a number");
  return text;
}

std::string JsonValue::name(std::string_view role) const {
  if (kind == Kind::string) return text;
  if (kind == Kind::number) {
    const auto is_mark = [](char c) { return c == '.' || c == 'e' || c == 'E'; };
    if (std::ranges::none_of(text, is_mark)) return text;
    if (const Rational x = parse_number(text); denominator(x) == 1) return x.str();
  }
  refuse(role, "a string or an integer");
}

void JsonValue::refuse(std::string_view role, std::string_view wanted) const {
  std::string found = kind == Kind::string ? quote(text) : text;
  if (is_container()) found = kind == Kind::array ? "an array" : "an object";
  throw InputError(fmt::format("{} must be {}, not {}", role, wanted, found));
}

JsonValue read_json(std::istream& in, const JsonItemReader& read_item) {
  JsonBytes bytes(in);
  const JsonBytes::Iterator start = bytes.begin();
  if (start == JsonBytes::Iterator{}) throw InputError("the file is empty");
  TreeBuilder builder(bytes, read_item);
  nlohmann::json::sax_parse(start, JsonBytes::Iterator{}, &builder);
  return std::move(builder).release();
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

}  // namespace exactmdp
