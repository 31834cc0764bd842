#include "exactmdp/formats/detail/json_writer.hpp"

#include <algorithm>
#include <ostream>

#include <nlohmann/json.hpp>

#include "exactmdp/errors.hpp"

namespace exactmdp {
namespace {

bool needs_no_escape(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
}

}  // namespace

std::string json_string(std::string_view text) {
  if (needs_no_escape(text)) return std::string(1, '"').append(text) += '"';
  try {
    return nlohmann::json(text).dump();
  } catch (const nlohmann::json::type_error&) {
    throw InputError("the name " + quote(text) + " is not UTF-8");
  }
}

JsonWriter& JsonWriter::key(std::string_view name) {
  if (needs_no_escape(name)) {
    token("\"");
    buffer_.append(name).append("\": ", 3);
  } else {
    value(name);
    buffer_ += ": ";
  }
  next_ = Next::value;
  return *this;
}

void JsonWriter::token(std::string_view json) {
  const Next place = std::exchange(next_, Next::later_item);
  if (place == Next::later_item) buffer_ += layout_ == Layout::one_line ? ", " : ",";
  if (place != Next::value && layout_ == Layout::item_per_line)
    (buffer_ += '\n').append(depth_, ' ');
  buffer_ += json;
  if (buffer_.size() < std::size_t{1} << 16) return;
  out_ << buffer_;
  buffer_.clear();
}

void JsonWriter::close(char bracket) {
  buffer_ += bracket;
  next_ = Next::later_item;
  if (--depth_ == 0) out_ << std::exchange(buffer_, {}) << '\n';
}

}  // namespace exactmdp
