#include "formats/json/bytes.hpp"

#include <string_view>

#include "formats/reading.hpp"

namespace exactmdp {
namespace {

bool is_in_bare_word(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '-' ||
         c == '+' || c == '.';
}

bool needs_quotes(std::string_view word) {
  if (word.size() < 3) return false;
  if (word == "NaN" || word == "Infinity" || word == "-Infinity") return true;
  if (word.front() != '-' && (word.front() < '0' || word.front() > '9')) return false;
  // 200 digits with an exponent of two digits stay below 1e308.
  const std::size_t exponent = word.find_first_of("eE");
  const std::size_t last_digits = word.size() - 1 - word.find_last_not_of("0123456789");
  return word.size() > 200 || (exponent != std::string_view::npos && last_digits > 2);
}

}  // namespace

bool JsonBytes::refill() {
  position_ = 0;
  block_.clear();
  while (block_.empty()) {
    if (rest_.empty()) {
      rest_ = read_some(in_, input_);
      // The parser would take a zero byte for the end of the file.
      if (rest_.find('\0') != std::string_view::npos)
        throw InputError(std::string(not_utf8_advice));
    }
    if (rest_.empty()) {
      end_word();
      break;
    }
    copy_through_brace();
  }
  return !block_.empty();
}

/// Moves input to the block, up to the first closing brace outside a string.
void JsonBytes::copy_through_brace() {
  std::string_view input = rest_;
  std::size_t copied = 0;  // The input up to here is in the block or in the word.
  for (std::size_t i = 0; i < input.size(); ++i) {
    const char c = input[i];
    if (in_string_) {
      in_string_ = escaped_ || c != '"';
      escaped_ = !escaped_ && c == '\\';
    } else if (is_in_bare_word(c)) {
      if (copied < i) block_ += input.substr(copied, i - copied);
      word_ += c;
      copied = i + 1;
    } else {
      if (!word_.empty()) end_word();
      in_string_ = c == '"';
      if (c == '}') input = input.substr(0, i + 1);
    }
  }
  block_ += input.substr(copied);
  rest_.remove_prefix(input.size());
}

void JsonBytes::end_word() {
  if (needs_quotes(word_)) word_ = '"' + word_ + '"';
  block_ += word_;
  word_.clear();
}

}  // namespace exactmdp
