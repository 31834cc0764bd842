/// \file
/// The bytes of a JSON document, as the JSON parser needs them.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/model/builder.hpp"

namespace exactmdp {

/// Reads a stream in blocks and counts its lines. It puts quotes round the bare words at which
/// nlohmann's parser would stop: Python's NaN and infinities, and numbers beyond a double's range.
class JsonBytes {
 public:
  /// An input iterator. The default one is the end.
  struct Iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    JsonBytes* bytes = nullptr;

    char operator*() const { return bytes->block_[bytes->position_]; }
    Iterator& operator++() {
      bytes->line_ = bytes->next_line_;
      if (bytes->block_[bytes->position_++] == '\n') ++bytes->next_line_;
      return *this;
    }
    bool operator==(const Iterator& other) const { return is_end() == other.is_end(); }
    [[nodiscard]] bool is_end() const {
      return bytes == nullptr || (bytes->position_ == bytes->block_.size() && !bytes->refill());
    }
  };

  explicit JsonBytes(std::istream& in) : in_(in) {}

  Iterator begin() { return {this}; }
  /// The line of the last byte that was passed.
  [[nodiscard]] Place line() const { return line_; }

  /// The next bytes as the file has them, if a closing brace has just been passed. They may stop
  /// anywhere, and there may be none.
  [[nodiscard]] std::string_view ahead() const { return position_ == block_.size() ? rest_ : ""; }
  /// Hides the start of ahead() from the parser. It must end with a brace, on this line.
  void skip(std::size_t count, Place line) {
    rest_.remove_prefix(count);
    line_ = next_line_ = line;
  }

 private:
  bool refill();
  void copy_through_brace();
  void end_word();

  std::istream& in_;
  std::vector<char> input_ = std::vector<char>(1 << 16);
  std::string_view rest_;  // Of the input, after the block.
  std::string block_;
  std::size_t position_ = 0;
  std::string word_;  // The bare word that is being read.
  bool in_string_ = false;
  bool escaped_ = false;
  Place line_ = 1;
  Place next_line_ = 1;
};

}  // namespace exactmdp
