#include <algorithm>
#include <ostream>
#include <vector>

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "exactmdp/formats/detail/json_writer.hpp"
#include "exactmdp/support/detail/parallel.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

bool needs_no_escape(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
}

}  // namespace

std::string json_string(std::string_view text) {
  if (needs_no_escape(text)) return std::string(1, '"').append(text) += '"';
  if (!is_unicode(text)) refuse("the name {} is not UTF-8", quote(text));
  rapidjson::StringBuffer json;
  rapidjson::Writer<rapidjson::StringBuffer>(json).String(
      text.data(), static_cast<rapidjson::SizeType>(text.size()));
  return {json.GetString(), json.GetSize()};
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  (buffer_ += ':') += ' ';
  next_ = Next::value;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  if (!needs_no_escape(text)) return token(json_string(text));
  token({});
  ((buffer_ += '"') += text) += '"';
}

void JsonWriter::items(std::size_t count,
                       const std::function<void(JsonWriter&, std::size_t)>& write,
                       std::size_t weight) {
  const std::size_t share = 1 + 4096 / std::max<std::size_t>(weight, 1);
  const std::size_t batch = 16 * share;
  // Only the very first item has no comma before it.
  std::size_t done = 0;
  while (done < count && (next_ != Next::later_item || count - done < share)) write(*this, done++);
  for (; done < count; done += batch) {
    const std::size_t end = std::min(count, done + batch);
    std::vector<std::string> texts((end - done + share - 1) / share);
    *out_ << std::exchange(buffer_, {});
    in_parallel(texts.size(), [&](std::size_t index) {
      JsonWriter part = *this;
      part.out_ = nullptr;
      const std::size_t first = done + index * share;
      for (std::size_t i = first; i < std::min(end, first + share); ++i) write(part, i);
      texts[index] = std::move(part.buffer_);
    });
    for (const std::string& text : texts) *out_ << text;
  }
}

void JsonWriter::token(std::string_view json) {
  const Next place = std::exchange(next_, Next::later_item);
  if (out_ != nullptr && buffer_.size() >= std::size_t{1} << 16) {
    *out_ << buffer_;
    buffer_.clear();
  }
  if (place == Next::later_item) buffer_ += ',';
  if (place == Next::later_item && layout_ == Layout::one_line) buffer_ += ' ';
  if (place != Next::value && layout_ == Layout::item_per_line)
    (buffer_ += '\n').append(depth_, ' ');
  if (!json.empty()) buffer_ += json;
}

void JsonWriter::close(char bracket) {
  buffer_ += bracket;
  next_ = Next::later_item;
  if (--depth_ == 0) *out_ << std::exchange(buffer_, {}) << '\n';
}

}  // namespace exactmdp
