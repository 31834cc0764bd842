/// \file
/// Work on threads whose result does not depend on their number.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <vector>

#include "exactmdp/support/detail/parallel.hpp"

namespace exactmdp {

/// Consecutive positions, from `begin` up to but without `end`.
struct Slice {
  std::uint32_t begin;
  std::uint32_t end;

  [[nodiscard]] auto each() const { return std::views::iota(begin, end); }
  [[nodiscard]] bool contains(std::uint32_t position) const {
    return position - begin < end - begin;
  }
};

/// Cuts a range into slices by its size alone. A small range is one slice, and starts no thread.
class Slices {
 public:
  /// For `count` positions that take `work` steps in all.
  Slices(std::size_t count, std::size_t work)
      : count_(count),
        size_(std::min(count, work < least_shared ? 1 : (work / least_shared / 2 + 1) * 2)) {}

  /// Calls `work(slice)` for each slice, in any order.
  void for_each(const auto& work) const {
    in_parallel(size_, [&](std::size_t index) { work(at(index)); });
  }

  /// Does for_each(), and merges the results in the order of the slices by `total.merge(part)`.
  template <class Work>
  auto fold(const Work& work) const {
    std::vector<decltype(work(Slice{}))> parts(size_);
    in_parallel(size_, [&](std::size_t index) { parts[index] = work(at(index)); });
    for (std::size_t index = 1; index < parts.size(); ++index) parts.front().merge(parts[index]);
    return std::move(parts.front());
  }

 private:
  static constexpr std::size_t least_shared = std::size_t{1} << 18;

  [[nodiscard]] Slice at(std::size_t index) const {
    return {static_cast<std::uint32_t>(count_ * index / size_),
            static_cast<std::uint32_t>(count_ * (index + 1) / size_)};
  }

  std::size_t count_;
  std::size_t size_;  // Even, unless it is 1 or the count, so that two threads finish together.
};

}  // namespace exactmdp
