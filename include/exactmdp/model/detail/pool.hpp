/// \file
/// Numbering of distinct values.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

namespace exactmdp {

/// Gives each distinct value a position, in order of first appearance.
template <class Value, class Hash = std::hash<Value>>
class Pool {
 public:
  /// The position of a value, which is added if it is new.
  std::uint32_t intern(const Value& value) {
    const auto [place, added] = positions_.try_emplace(value, size());
    if (added) values_.push_back(value);
    return place->second;
  }

  [[nodiscard]] std::optional<std::uint32_t> find(const Value& value) const {
    const auto place = positions_.find(value);
    return place == positions_.end() ? std::nullopt : std::optional(place->second);
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(values_.size()); }
  const Value& operator[](std::uint32_t position) const { return values_[position]; }
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }
  [[nodiscard]] std::vector<Value> release() && { return std::move(values_); }

 private:
  std::vector<Value> values_;
  std::unordered_map<Value, std::uint32_t, Hash> positions_;
};

}  // namespace exactmdp
