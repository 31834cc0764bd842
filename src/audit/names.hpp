/// \file
/// The names of the audit's enumerators, in their order.
#pragma once

#include <algorithm>
#include <array>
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

}  // namespace exactmdp
