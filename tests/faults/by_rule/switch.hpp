/// \file
/// The switches of the faults that rules.py writes into a copy of the sources.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>

namespace faults {

/// Prints each number the first time that it is given.
[[gnu::noinline, gnu::cold]] inline void report_reached(std::uint64_t fault) {
  static std::array<std::atomic<std::uint64_t>, 1U << 16U> reached;
  for (std::uint64_t place = fault;; ++place) {
    std::atomic<std::uint64_t>& slot = reached[place % reached.size()];
    std::uint64_t held = slot;
    if (held == 0 && slot.compare_exchange_strong(held, fault)) break;
    if (held == fault) return;
  }
  std::puts(("reached fault " + std::to_string(fault)).c_str());
}

/// The number of the fault that is on. With 0 the run reports those that it reaches.
inline std::uint64_t chosen = 1;

constexpr bool on(std::uint64_t fault) {
  if (std::is_constant_evaluated()) return false;
  if (chosen == 0) report_reached(fault);
  return fault == chosen;
}

/// A fault counts as reached only where it would change the outcome.
constexpr bool force(std::uint64_t fault, bool wrong, bool right) {
  return wrong != right && on(fault) ? wrong : right;
}

template <class Right, class AtEquality, class Reversed>
constexpr bool compare(std::uint64_t at_equality, std::uint64_t reversed, const auto& a,
                       const auto& b) {
  const bool right = Right()(a, b);
  const bool first = force(at_equality, AtEquality()(a, b), right);
  return first != right ? first : force(reversed, Reversed()(a, b), right);
}

}  // namespace faults
