/// \file
/// Small things that all readers need.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/model/builder.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp {

/// What to tell the owner of a file in another encoding.
inline constexpr std::string_view not_utf8_advice =
    "the file is not UTF-8 text: save it as UTF-8, or unpack it if it is compressed";

/// The bytes with which some programs open a UTF-8 file.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The most bytes in a line, in a row of a table, or in a JSON string or number.
inline constexpr std::size_t max_line_length = std::size_t{32} << 20;

/// The most JSON values, or rows of an answer, beyond those that the model has use for.
inline constexpr std::size_t max_extra_entries = 1'000'000;

/// More entries than any answer or solution has use for, if it holds the policies of so many steps.
inline std::size_t most_entries(const Model& model, std::uint64_t steps) {
  constexpr std::size_t most_tables = 16;
  return (most_tables + steps) * (std::size_t{model.state_count()} + model.choice_count());
}

/// Whether the bytes are well-formed UTF-8.
bool is_unicode(std::string_view text);

/// Whether they are also text, which holds no zero byte.
bool is_utf8(std::string_view text);

/// Fills the buffer as far as the stream goes, and returns the filled part.
/// Throws InputError if the stream fails.
std::string_view read_some(std::istream& in, std::span<char> buffer);

/// Throws an error whose message is formatted as by fmt::format().
template <class Error = InputError, class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
  throw Error(fmt::format(cause, std::forward<Args>(args)...));
}

/// The same for an InputError that names a line.
template <class... Args>
[[noreturn]] void refuse_line(Place line, fmt::format_string<Args...> cause, Args&&... args) {
  refuse("line {}: {}", line, fmt::format(cause, std::forward<Args>(args)...));
}

/// with_context() for a line.
template <class Read>
decltype(auto) at_line(Place line, const Read& read) {
  return with_context([line] { return "line " + std::to_string(line); }, read);
}

/// The state and the action of an outcome, for a message.
std::string describe_choice(std::string_view state, std::string_view action);

/// Throws InputError unless a header's count is what the file then held.
void require_claimed(std::string_view what, std::uint64_t claimed, std::uint64_t found);

/// The number that a text of nothing but digits stands for, if it fits 64 bits.
inline std::optional<std::uint64_t> as_count(std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), count);
  return status == std::errc{} && end == text.end() ? std::optional(count) : std::nullopt;
}

/// The same if the text has no leading zero, and so is the name of a numbered state.
inline std::optional<std::uint64_t> as_numeral(std::string_view text) {
  return text.size() > 1 && text[0] == '0' ? std::nullopt : as_count(text);
}

/// Remembers the builder's numbers for the names or the bytes that a file repeats.
class TextCache {
 public:
  /// The number for a text. `intern()` gives it, unless it is remembered.
  std::uint32_t look_up(std::string_view text, const auto& intern) {
    if (!ids_.empty() && texts_[latest_] == text) return ids_[latest_];
    if (const auto known = texts_.find(text)) return ids_[latest_ = *known];
    constexpr std::size_t most_remembered = 1 << 18;
    if (ids_.size() == most_remembered) *this = {};
    ids_.push_back(intern());
    latest_ = texts_.intern(text);
    return ids_.back();
  }

 private:
  Pool<std::string> texts_;
  std::vector<std::uint32_t> ids_;
  std::uint32_t latest_ = 0;  // The position of the latest text, which is often the next too.
};

}  // namespace exactmdp
