#include "exactmdp/errors.hpp"

#include <fmt/format.h>

namespace exactmdp {

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 80;
  if (text.size() <= longest) return fmt::format("{:?}", text);
  return fmt::format("{:?}...", text.substr(0, longest));
}

}  // namespace exactmdp
