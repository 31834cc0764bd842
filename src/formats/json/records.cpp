#include "formats/json/records.hpp"

#include <algorithm>
#include <string_view>

#include "formats/reading.hpp"

namespace exactmdp {
namespace {

/// Takes tokens off the front of a text. A method returns false if its token is not there.
class RecordScanner {
 public:
  RecordScanner(std::string_view text, Place line)
      : next_(text.data()), end_(text.data() + text.size()), line_(line) {}

  [[nodiscard]] const char* position() const { return next_; }
  [[nodiscard]] Place line() const { return line_; }

  bool take_token(char symbol) {
    if (take(symbol)) return true;
    skip_spaces();
    return take(symbol);
  }

  bool take_member(JsonValue& member) {
    std::string_view text;
    if (!take_token('"') || !take_rest_of_string(text) || text != member.key || !take_token(':'))
      return false;
    if (take_token('"')) {
      member.kind = JsonValue::Kind::string;
      if (!take_rest_of_string(text)) return false;
    } else if (peek() == 'n' && std::string_view(next_, end_).starts_with("null")) {
      member.kind = JsonValue::Kind::null;
      text = "null";
      next_ += text.size();
    } else {
      member.kind = JsonValue::Kind::number;
      if (!take_number(text)) return false;
    }
    member.text = text;
    member.line = line_;
    return true;
  }

 private:
  /// The next byte, or 0 at the end.
  [[nodiscard]] char peek() const { return next_ == end_ ? '\0' : *next_; }

  bool take(char symbol) {
    if (peek() != symbol) return false;
    ++next_;
    return true;
  }

  template <class Test>
  std::string_view take_while(const Test& test) {
    const char* const first = next_;
    next_ = std::ranges::find_if_not(first, end_, test);
    return {first, next_};
  }

  void skip_spaces() {
    take_while([this](char c) {
      if (c == '\n') ++line_;
      return c == ' ' || c == '\n' || c == '\t' || c == '\r';
    });
  }

  bool take_rest_of_string(std::string_view& text) {
    unsigned char all_bits = 0;
    text = take_while([&](unsigned char c) {
      all_bits |= c;
      return c >= ' ' && c != '"' && c != '\\';
    });
    return take('"') && (all_bits < 128 || is_utf8(text));
  }

  /// Returns how many there were.
  std::size_t take_digits() {
    return take_while([](char c) { return c >= '0' && c <= '9'; }).size();
  }

  /// Leaves out the numbers that JsonBytes puts in quotes, and `-0`, which the parser reads as `0`.
  bool take_number(std::string_view& text) {
    const char* const first = next_;
    take('-');
    if (!take('0') && take_digits() == 0) return false;
    if (take('.') && take_digits() == 0) return false;
    if (take('e') || take('E')) {
      if (!take('+')) take('-');
      if (const auto digits = take_digits(); digits == 0 || digits > 2) return false;
    }
    text = {first, next_};
    return text.size() <= 200 && text != "-0";
  }

  const char* next_;
  const char* end_;
  Place line_;
};

}  // namespace

bool read_like_record(JsonBytes& bytes, JsonValue& record) {
  const std::string_view text = bytes.ahead();
  RecordScanner scanner(text, bytes.line());
  if (record.items.empty() || !scanner.take_token(',') || !scanner.take_token('{')) return false;
  record.line = scanner.line();
  for (JsonValue& member : record.items) {
    member.items.clear();
    const char after = &member == &record.items.back() ? '}' : ',';
    if (!scanner.take_member(member) || !scanner.take_token(after)) return false;
  }
  // The parser's messages quote the text since the latest string, so another must follow.
  RecordScanner beyond = scanner;
  if (!beyond.take_token(',') || !beyond.take_token('{') || !beyond.take_token('"')) return false;
  bytes.skip(scanner.position() - text.data(), scanner.line());
  return true;
}

}  // namespace exactmdp
