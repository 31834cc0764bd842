/// \file
/// JSON with its numbers as they were written and with the line of each value.
#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/model/builder.hpp"

namespace exactmdp {

/// The deepest nesting that is read. No format here needs more than 4.
inline constexpr std::size_t max_json_depth = 64;

/// A JSON value. Its methods throw InputError without a line, which the caller adds.
struct JsonValue {
  enum class Kind { null, boolean, number, string, array, object };

  Kind kind = Kind::null;
  Place line = 0;
  std::string key;   ///< In an object, its key. In an array, its index.
  std::string text;  ///< Of a boolean, a number or a string.
  std::vector<JsonValue> items;

  [[nodiscard]] bool is_container() const { return kind == Kind::array || kind == Kind::object; }
  /// The member with this key, or nullptr.
  [[nodiscard]] const JsonValue* find(std::string_view member) const;
  /// The text of a number or a string. `role` names the value in the message.
  [[nodiscard]] const std::string& number_text(std::string_view role) const;
  /// A string, or the digits of an integer. Numerical libraries write the integer 1 as `1.0` too.
  [[nodiscard]] std::string name(std::string_view role) const;
  /// Says that the value should have been something else.
  [[noreturn]] void refuse(std::string_view role, std::string_view wanted) const;
};

/// Receives an item of one of the root's containers.
using JsonItemReader = std::function<void(const JsonValue& container, const JsonValue& item)>;

/// Reads one document, with `NaN`, `Infinity` and `-Infinity` as strings. With a `read_item`, the
/// items two levels down are handed to it and not kept: of an object's only the keys stay.
/// Throws InputError, with the line, on bad syntax, a repeated key or too deep a nesting.
JsonValue read_json(std::istream& in, const JsonItemReader& read_item = nullptr);

/// Throws InputError if the document states a version other than 1.
void require_version_1(const JsonValue& root);

}  // namespace exactmdp
