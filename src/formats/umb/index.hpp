/// \file
/// The `index.json` of a UMB archive, which gives the sizes and the types of its arrays.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <set>
#include <string>
#include <vector>

namespace exactmdp::umb {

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

}  // namespace exactmdp::umb
