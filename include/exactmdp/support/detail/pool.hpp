/// \file
/// Numbering of distinct values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace exactmdp {

/// Gives each distinct value a position, in order of first appearance. It is a hash table with
/// linear probing that holds each value once. A pool of strings takes views as keys too.
template <class Value, class Hash = std::hash<std::conditional_t<std::is_same_v<Value, std::string>,
                                                                 std::string_view, Value>>>
class Pool {
 public:
  /// The position of a value, which is added if it is new.
  template <class Key>
  std::uint32_t intern(Key&& value) {
    if (2 * values_.size() >= slots_.size()) grow();
    const std::uint32_t hash = hash_of(value);
    Slot& slot = slots_[slot_of(value, hash)];
    if (slot.position == vacant) {
      values_.emplace_back(std::forward<Key>(value));
      slot = {hash, size() - 1};
    }
    return slot.position;
  }

  /// The position of a value, if it has one.
  template <class Key>
  [[nodiscard]] std::optional<std::uint32_t> find(const Key& value) const {
    if (slots_.empty()) return std::nullopt;
    const std::uint32_t position = slots_[slot_of(value, hash_of(value))].position;
    return position == vacant ? std::nullopt : std::optional(position);
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(values_.size()); }
  const Value& operator[](std::uint32_t position) const { return values_[position]; }
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }
  [[nodiscard]] std::vector<Value> release() && {
    slots_ = std::vector<Slot>();
    return std::move(values_);
  }

 private:
  static constexpr std::uint32_t vacant = std::numeric_limits<std::uint32_t>::max();
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t position = vacant;
  };

  // Fibonacci hashing, since the standard hash of an integer is the integer itself.
  static std::uint32_t hash_of(const auto& value) {
    return static_cast<std::uint32_t>(std::uint64_t{Hash{}(value)} * 0x9E3779B97F4A7C15 >> 32);
  }

  // The first slot for this hash that is vacant or that `matches`.
  [[nodiscard]] std::size_t probe(std::uint32_t hash, const auto& matches) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = hash & mask;
    while (slots_[index].position != vacant && !matches(slots_[index])) index = (index + 1) & mask;
    return index;
  }

  [[nodiscard]] std::size_t slot_of(const auto& value, std::uint32_t hash) const {
    return probe(hash,
                 [&](Slot slot) { return slot.hash == hash && values_[slot.position] == value; });
  }

  void grow() {
    const std::size_t count = slots_.empty() ? 16 : 2 * slots_.size();
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(count))) {
      if (slot.position != vacant) slots_[probe(slot.hash, [](Slot) { return false; })] = slot;
    }
  }

  std::vector<Value> values_;
  std::vector<Slot> slots_;  // A power of two in number, and at most half full.
};

}  // namespace exactmdp
