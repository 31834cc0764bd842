/// \file
/// The tokens of Cassandra's files: colons, wildcards, numbers and words.
#pragma once

#include <algorithm>
#include <array>
#include <iosfwd>
#include <string>
#include <string_view>

#include "formats/reading.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp::cassandra {

inline bool starts_like_number(std::string_view token) {
  return token.substr(0, 1).find_first_of("0123456789+-.") == 0;
}

/// The length of a word's first token. No space need come before a colon, between a wildcard and a
/// number, or between a number and the sign of the next.
inline std::size_t token_length(std::string_view word) {
  if (word.starts_with(':') || (word.starts_with('*') && starts_like_number(word.substr(1))))
    return 1;
  const std::size_t length = std::min(word.size(), word.find(':'));
  if (!starts_like_number(word)) return length;
  for (std::size_t i = 1; i < length; ++i) {
    if ((word[i] == '-' || word[i] == '+') && word[i - 1] != 'e' && word[i - 1] != 'E') return i;
  }
  return length;
}

/// Reads one token ahead. Line ends mean nothing, and `#` starts a comment.
class Tokens {
 public:
  explicit Tokens(std::istream& in) : lines_(in, "#") {}

  /// The next token, which is empty at the end of the file. It lasts until the one after is read.
  std::string_view peek() {
    while (word_.empty()) {
      word_ = take_word(rest_);
      if (!word_.empty()) break;
      if (!lines_.next()) return {};
      rest_ = lines_.text().substr(0, lines_.text().find('#'));
    }
    return word_.substr(0, token_length(word_));
  }

  std::string take() {
    std::string token(peek());
    word_.remove_prefix(token.size());
    line_ = lines_.number();
    return token;
  }

  /// Takes a token, and the one after it too if it is only a sign.
  std::string take_with_sign() {
    const std::string token = take();
    return token == "-" || token == "+" ? token + take() : token;
  }

  /// Takes the next token if it is this one.
  bool accept(std::string_view token) {
    if (peek() != token) return false;
    take();
    return true;
  }

  void expect_colon() {
    if (const std::string token = take(); token != ":")
      refuse("a colon must come before {}", quote(token));
  }

  /// Whether a list ends here, at a keyword or at the end of the file.
  bool at_keyword() {
    static constexpr std::array<std::string_view, 10> keywords{
        "", "discount", "values", "states", "actions", "observations", "start", "T", "O", "R"};
    return std::ranges::find(keywords, peek()) != keywords.end();
  }

  /// The line of the last token that was taken.
  [[nodiscard]] Place line() const { return line_; }

 private:
  TextLines lines_;
  std::string_view rest_;  // Of the line.
  std::string_view word_;  // What remains of the word in which the next token starts.
  Place line_ = 1;
};

}  // namespace exactmdp::cassandra
