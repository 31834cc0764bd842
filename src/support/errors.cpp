#include "exactmdp/errors.hpp"

#include <fmt/format.h>

namespace exactmdp {
namespace {

std::string as_argument(const Option& named) {
  return fmt::format("--{}{}{}", named.name, named.value.empty() ? "" : " ", named.value);
}

std::string (*spelling)(const Option&) = as_argument;

}  // namespace

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 80;
  if (text.size() <= longest) return fmt::format("{:?}", text);
  return fmt::format("{:?}...", text.substr(0, longest));
}

std::string spelt_option(std::string_view name, std::string_view value) {
  return spelling({.name = name, .value = value});
}

std::string spelt_flag(std::string_view name) {
  return spelling({.name = name, .is_flag = true});
}

void spell_options_with(std::string (*spell)(const Option&)) {
  spelling = spell;
}

}  // namespace exactmdp
