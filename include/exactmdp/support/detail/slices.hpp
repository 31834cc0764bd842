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
      : count_(count), length_(std::max<std::size_t>(1, count * work_per_slice / (work + 1))) {}

  /// Calls `work(slice)` for each slice, in any order.
  void for_each(const auto& work) const {
    in_parallel(size(), [&](std::size_t index) { work(at(index)); });
  }

  /// Does for_each(), and merges the results in the order of the slices by `total.merge(part)`.
  template <class Work>
  auto fold(const Work& work) const {
    std::vector<decltype(work(Slice{}))> parts(size());
    for_each([&](Slice slice) { parts[slice.begin / length_] = work(slice); });
    for (std::size_t index = 1; index < parts.size(); ++index) parts.front().merge(parts[index]);
    return std::move(parts.front());
  }

 private:
  static constexpr std::size_t work_per_slice = std::size_t{1} << 18;

  [[nodiscard]] std::size_t size() const { return (count_ + length_ - 1) / length_; }
  [[nodiscard]] Slice at(std::size_t index) const {
    return {static_cast<std::uint32_t>(index * length_),
            static_cast<std::uint32_t>(std::min(count_, (index + 1) * length_))};
  }

  std::size_t count_;
  std::size_t length_;
};

}  // namespace exactmdp
