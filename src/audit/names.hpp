/// \file
/// The names of the audit's enumerators, in their order, and the parsers of its settings.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "exactmdp/errors.hpp"

namespace exactmdp {

inline constexpr std::array step_names{"backup", "greedy", "evaluation", "improvement", "stopping"};
inline constexpr std::array law_names{"contraction", "monotonicity", "shift"};
inline constexpr std::array precision_names{"double", "single"};
inline constexpr std::array undiscounted_names{"none", "proper", "finite", "any"};
inline constexpr std::array judged_states_names{"all", "reachable", "start"};

/// The enumerator of this name. Throws InputError if there is none.
template <class Enum>
Enum enumerator_named(std::span<const char* const> names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  throw InputError(fmt::format("{} is none of {}", quote(name), fmt::join(names, ", ")));
}

/// A parser of the whole numbers in a range, which throws InputError on any other text.
template <class Count>
auto count_between(Count least, Count most) {
  return [=](const std::string& text) {
    Count count = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (status == std::errc{} && *end == '\0' && least <= count && count <= most) return count;
    throw InputError(fmt::format("{} is no whole number from {} to {}", quote(text), least, most));
  };
}

}  // namespace exactmdp
