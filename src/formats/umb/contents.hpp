/// \file
/// What a UMB archive holds: an `index.json`, and little-endian arrays without headers.
#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <boost/endian/arithmetic.hpp>

#include "formats/reading.hpp"

namespace exactmdp::umb {

using Word = boost::endian::little_uint64_t;
using HalfWord = boost::endian::little_uint32_t;

/// The type of an array's values.
struct ValueType {
  std::string name;
  std::uint64_t bits = 0;
};

/// A label or a reward.
struct Annotation {
  std::string name;                  ///< Its alias, or else its identifier.
  std::string folder;                ///< Such as `annotations/rewards/time`.
  std::set<std::string> applies_to;  ///< Of `states`, `choices` and `branches`.
  ValueType type;
  bool is_distribution = false;

  [[nodiscard]] std::string array_for(std::string_view entity) const {
    return fmt::format("{}/{}/values.bin", folder, entity);
  }
};

/// What the index says of an MDP or a DTMC. The counts are claims, which the arrays must bear out.
struct Index {
  bool is_chain = false;
  std::uint64_t states = 0;
  std::uint64_t initial_states = 0;
  std::uint64_t choices = 0;
  std::uint64_t choice_actions = 0;
  std::uint64_t branches = 0;
  ValueType probability_type;
  std::vector<Annotation> labels;
  std::vector<Annotation> rewards;
};

/// Throws InputError, which names the model's type if that is neither MDP nor DTMC.
Index read_index(std::istream& in);

/// Gives a builder's number for the value at a position of an array.
using Numbers = std::function<NumberId(std::uint64_t position)>;

/// The arrays by name. Each method throws InputError unless one has the length that it is given.
struct Arrays : std::map<std::string, std::string> {
  /// The bytes of so many values. A missing array has none.
  [[nodiscard]] std::string_view bytes(const std::string& name, std::uint64_t length,
                                       std::uint64_t width) const;
  template <class Unsigned>
  [[nodiscard]] std::span<const Unsigned> integers(const std::string& name,
                                                   std::uint64_t length) const {
    const std::string_view held = bytes(name, length, sizeof(Unsigned));
    return {reinterpret_cast<const Unsigned*>(held.data()), held.size() / sizeof(Unsigned)};
  }
  /// Divides `total` things among the owners: owner i has those from [i] up to [i + 1].
  /// A missing array gives one to each.
  [[nodiscard]] std::vector<std::uint64_t> offsets(const std::string& name, std::uint64_t owners,
                                                   std::uint64_t total) const;
  /// Doubles, rationals or integers. A missing array holds ones.
  [[nodiscard]] Numbers numbers(const std::string& name, std::uint64_t length,
                                const ValueType& type, ModelBuilder& builder) const;
  /// The states in a bit set, rising. A missing array holds none.
  [[nodiscard]] std::vector<State> states(const std::string& name, std::uint64_t length) const;
};

}  // namespace exactmdp::umb
