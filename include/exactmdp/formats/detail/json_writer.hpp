/// \file
/// The one writer of JSON text. It streams, so a document need not fit in memory.
#pragma once

#include <concepts>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

namespace exactmdp {

/// The text as a JSON string. Throws InputError unless it is UTF-8.
std::string json_string(std::string_view text);

/// Places the commas, the quotes and the line ends of one document, which a newline ends.
class JsonWriter {
 public:
  enum class Layout { one_line, item_per_line };

  explicit JsonWriter(std::ostream& out) : out_(&out) {}

  /// Writes an object, whose members `fill()` writes.
  void object(Layout layout, const auto& fill) { nest("{}", layout, fill); }
  /// Writes an array likewise.
  void array(Layout layout, const auto& fill) { nest("[]", layout, fill); }
  /// Starts a member, whose value is written next.
  JsonWriter& key(std::string_view name);

  /// Calls `write(json, i)` for each i below `count`, on all threads. Each call writes any number of
  /// items or members to the writer that it is given, and they appear here in order. A call is as much
  /// work as writing `weight` short items.
  void items(std::size_t count, const std::function<void(JsonWriter&, std::size_t)>& write,
             std::size_t weight = 1);

  void value(std::string_view text);
  void value(std::unsigned_integral auto x) {
    token(std::same_as<decltype(x), bool> ? (x ? "true" : "false") : std::to_string(x));
  }
  /// Writes what is JSON already: a number, `null`, or what json_string() gave.
  void token(std::string_view json);

 private:
  void nest(std::string_view brackets, Layout layout, const auto& fill) {
    token(brackets.substr(0, 1));
    const Layout outer = std::exchange(layout_, layout);
    ++depth_;
    next_ = Next::first_item;
    fill();
    layout_ = outer;
    close(brackets.back());
  }
  void close(char bracket);

  enum class Next { value, first_item, later_item };

  std::ostream* out_;  // Null in a writer of some items(), which keeps all in its buffer.
  std::string buffer_;
  Layout layout_ = Layout::one_line;
  Next next_ = Next::value;
  std::size_t depth_ = 0;
};

}  // namespace exactmdp
