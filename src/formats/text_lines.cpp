#include "formats/text_lines.hpp"

#include <istream>

namespace exactmdp {
namespace {

bool is_white_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

}  // namespace

bool TextLines::next_any() {
  in_.getline(buffer_.get(), max_line_length + 1);
  if (in_.bad()) refuse("the file cannot be read");
  text_ = {};
  if (in_.gcount() == 0) return false;
  if (in_.fail())
    refuse_line(number_ + 1, "the line is longer than the limit of {} bytes", max_line_length);
  // The count includes the line's end.
  text_ = untrimmed_ = {buffer_.get(), buffer_.get() + in_.gcount() - (in_.eof() ? 0 : 1)};
  if (++number_ == 1 && text_.starts_with(byte_order_mark))
    text_.remove_prefix(byte_order_mark.size());
  text_ = trimmed(text_);
  if (text_.find('\r') != std::string_view::npos)
    refuse_line(number_, "a carriage return stands alone: save the file with LF or CRLF line ends");
  if (!is_blank_or_comment() && !is_utf8(text_)) refuse_line(number_, not_utf8_advice);
  return true;
}

bool TextLines::next() {
  while (next_any()) {
    if (!is_blank_or_comment()) return true;
  }
  return false;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_white_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_white_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  std::size_t length = 0;
  while (length < text.size() && !is_white_space(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text = trimmed(text.substr(length));
  return word;
}

std::optional<std::string_view> take_until(std::string_view& text, char mark) {
  const std::size_t position = text.find(mark);
  if (position == text.npos) return std::nullopt;
  return trimmed(std::exchange(text, trimmed(text.substr(position + 1))).substr(0, position));
}

std::uint64_t parse_count(std::string_view word, std::string_view role) {
  if (const auto count = as_count(word)) return *count;
  if (word.empty()) refuse("{} is missing", role);
  refuse("{} must be a whole number below 2^64, not {}", role, quote(word));
}

void require_index(std::uint64_t index, std::string_view role, std::uint64_t count) {
  if (index < count) return;
  refuse("{} is {}, but there are only {}, numbered from 0", role, index, count);
}

std::uint64_t parse_index(std::string_view word, std::string_view role, std::uint64_t count) {
  const std::uint64_t index = parse_count(word, role);
  require_index(index, role, count);
  return index;
}

}  // namespace exactmdp
