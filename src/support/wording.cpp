#include "exactmdp/support/detail/wording.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"

namespace exactmdp {

std::string printable(std::string_view text) {
  std::string escaped = fmt::format("{:?}", text);
  const bool plain = !text.empty() && escaped.size() == text.size() + 2 && text.front() != ' ' &&
                     text.back() != ' ';
  if (plain) return std::string(text);
  return escaped;
}

std::string quote_all(std::span<const std::string> names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 20);
  std::string list;
  for (const std::string& name : names.first(shown))
    list += (list.empty() ? "" : ", ") + quote(name);
  return shown == names.size() ? list : fmt::format("{} and {} more", list, names.size() - shown);
}

}  // namespace exactmdp
