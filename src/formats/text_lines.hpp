/// \file
/// Reading a text file by lines and words.
#pragma once

#include <memory>

#include "formats/reading.hpp"

namespace exactmdp {

/// The lines of a UTF-8 text, without a byte order mark and without the spaces around each.
class TextLines {
 public:
  /// Lines that start with `comment` are comments, whose bytes are not checked.
  TextLines(std::istream& in, std::string_view comment) : in_(in), comment_(comment) {}

  /// Moves to the next line of any kind, and says whether there is one.
  bool next_any();
  /// Moves to the next line that is neither blank nor a comment, and says whether there is one.
  bool next();

  /// Returns `read(text())`. An InputError from it gets the line.
  decltype(auto) parse(const auto& read) const {
    return at_line(number_, [&] { return read(text_); });
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  /// The line with its spaces.
  [[nodiscard]] std::string_view untrimmed() const { return untrimmed_; }
  [[nodiscard]] Place number() const { return number_; }
  [[nodiscard]] bool is_blank_or_comment() const {
    return text_.empty() || text_.starts_with(comment_);
  }

 private:
  std::istream& in_;
  std::string_view comment_;
  // It touches only as much memory as a line needs.
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(max_line_length + 1);
  std::string_view untrimmed_;
  std::string_view text_;
  Place number_ = 0;
};

/// The text without white space at either end.
std::string_view trimmed(std::string_view text);

/// Takes the first word off a text, with the white space around it. It is empty at the end.
std::string_view take_word(std::string_view& text);

/// Takes the part before a mark off a text, with the mark and the white space around it.
/// If there is no such mark, it gives nothing and the text stays.
std::optional<std::string_view> take_until(std::string_view& text, char mark);

/// The whole number that a word stands for. Throws InputError, which calls it `role`.
std::uint64_t parse_count(std::string_view word, std::string_view role);

/// Throws InputError, which calls the index `role`, unless it is below `count`.
void require_index(std::uint64_t index, std::string_view role, std::uint64_t count);

/// parse_count() for an index, which must be below `count`.
std::uint64_t parse_index(std::string_view word, std::string_view role, std::uint64_t count);

}  // namespace exactmdp
