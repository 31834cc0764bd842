/// \file
/// Small things that all readers need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "exactmdp/errors.hpp"
#include "exactmdp/model/builder.hpp"

namespace exactmdp {

/// What to tell the owner of a file in another encoding.
inline constexpr std::string_view not_utf8_advice =
    "the file is not UTF-8 text: save it as UTF-8, or unpack it if it is compressed";

/// The bytes with which some programs open a UTF-8 file.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Whether the bytes are UTF-8 text, which holds no zero byte.
bool is_utf8(std::string_view text);

/// Fills the buffer as far as the stream goes, and returns the filled part.
/// Throws InputError if the stream fails.
std::string_view read_some(std::istream& in, std::span<char> buffer);

/// Throws an InputError that names the line.
[[noreturn]] void refuse_line(Place line, std::string_view cause);

/// with_context() for a line.
template <class Read>
decltype(auto) at_line(Place line, const Read& read) {
  return with_context([line] { return "line " + std::to_string(line); }, read);
}

/// The state and the action of an outcome, for a message.
std::string describe_choice(const Outcome& outcome);

/// Throws InputError unless a header's count is what the file then held.
void require_claimed(std::string_view what, std::uint64_t claimed, std::uint64_t found);

/// The number that a text of nothing but digits stands for, if it fits 64 bits.
std::optional<std::uint64_t> as_count(std::string_view text);

/// parse_written_number(), remembering the few texts that make up most files.
class NumberCache {
 public:
  /// The reference lasts until the next call.
  const WrittenNumber& parse(std::string_view text);

 private:
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_map<std::string, WrittenNumber, TextHash, std::equal_to<>> known_;
};

}  // namespace exactmdp
