#include "formats/text_lines.hpp"

#include "formats/reading.hpp"

namespace exactmdp {
namespace {

bool is_white_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

}  // namespace

bool TextLines::read_line() {
  buffer_.clear();
  for (;; rest_ = {}) {
    if (rest_.empty()) rest_ = read_some(in_, block_);
    if (rest_.empty()) return !buffer_.empty();
    const std::size_t end = rest_.find('\n');
    buffer_ += rest_.substr(0, end);
    if (buffer_.size() > max_line_length)
      refuse_line(number_ + 1, "the line is longer than the limit of {} bytes", max_line_length);
    if (end == std::string_view::npos) continue;
    rest_.remove_prefix(end + 1);
    return true;
  }
}

bool TextLines::next_any() {
  if (!read_line()) {
    text_ = {};
    return false;
  }
  text_ = buffer_;
  if (++number_ == 1 && text_.starts_with(byte_order_mark))
    text_.remove_prefix(byte_order_mark.size());
  text_ = trimmed(text_);
  if (text_.find('\r') != std::string_view::npos)
    refuse_line(number_, "a carriage return stands alone: save the file with LF or CRLF line ends");
  if (!is_comment() && !is_utf8(text_)) refuse_line(number_, not_utf8_advice);
  return true;
}

bool TextLines::next() {
  while (next_any()) {
    if (!text_.empty() && !is_comment()) return true;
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
