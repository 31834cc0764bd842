/// \file
/// The arrays of a UMB archive: little-endian, and without headers. Each class is a view of a
/// member's bytes, and throws InputError unless their length is what the index implies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/model/mdp.hpp"
#include "formats/reading.hpp"
#include "formats/umb/index.hpp"

namespace exactmdp::umb {

/// The bytes of each member of an archive, by name.
using Members = std::map<std::string, std::string>;

/// Unsigned integers of up to 8 bytes. A missing member holds zeros.
class Integers {
 public:
  Integers(const Members& members, const std::string& name, std::uint64_t count, std::size_t width);

  [[nodiscard]] bool is_missing() const { return !bytes_; }
  std::uint64_t operator[](std::uint64_t position) const;

 private:
  std::optional<std::string_view> bytes_;
  std::size_t width_;
};

/// Divides `total` things among `count` owners: owner i has those from [i] up to [i + 1].
/// A missing member gives one to each.
class Offsets {
 public:
  Offsets(const Members& members, const std::string& name, std::uint64_t count,
          std::uint64_t total);

  std::uint64_t operator[](std::uint64_t owner) const {
    return starts_.is_missing() ? owner : starts_[owner];
  }

 private:
  Integers starts_;
};

/// Doubles, rationals or integers. Repeated ones are seldom decoded again.
class Numbers {
 public:
  /// Every number of a missing member is `absent`.
  Numbers(const Members& members, const std::string& name, std::uint64_t count,
          const ValueType& type, std::string_view absent);
  /// Any number of zeros.
  Numbers() = default;

  /// The builder's number for the one at a position. Every call must pass the same builder.
  NumberId add_to(ModelBuilder& builder, std::uint64_t position);

 private:
  std::string name_;
  ValueType type_;
  std::optional<std::string_view> bytes_;
  std::string_view absent_ = "0";
  TextCache added_;  // By bytes.
  std::optional<std::string_view> latest_bytes_;
  NumberId latest_ = 0;
};

/// The states in a bit set, rising. A missing member holds none.
std::vector<State> states_in(const Members& members, const std::string& name, std::uint64_t count);

}  // namespace exactmdp::umb
