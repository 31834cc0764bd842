/// \file
/// The advantage r + discount P V - V of a choice, exactly and in machine integers.
/// Its sign is turned where less is better, so that more advantage is always better.
#pragma once

#include <cstdint>
#include <vector>

#include "exactmdp/model/detail/prefetch.hpp"
#include "exactmdp/model/model.hpp"
#include "exactmdp/question/packed_values.hpp"

namespace exactmdp::bounded {

/// 1 if more reward is better, and otherwise -1.
inline int direction(const Model& model) {
  return model.objective() == Objective::max ? 1 : -1;
}

/// Advantages with no error, for any finite values, which must outlive this object.
class ExactAdvantages {
 public:
  ExactAdvantages(const Model& model, const PackedValues& values)
      : model_(model), values_(values.unpacked()) {}

  Rational operator()(State state, Choice choice) const;

 private:
  const Model& model_;
  const std::vector<Extended>& values_;
};

/// Advantages in units of the values' last decimal place, each less than `slack` from the truth.
///
/// A reward beyond 2^61 units counts as that much. So an advantage beyond `range` is only known to
/// be at least as far from 0 as it seems, up to the slack.
class IntegerAdvantages {
 public:
  static constexpr std::int64_t slack = 3;
  static constexpr std::int64_t range = std::int64_t{1} << 59;

  /// The largest |count| for which the slack holds and nothing overflows.
  static std::uint64_t largest_count(const Model& model);

  /// The values must keep to largest_count(), and outlive this object.
  IntegerAdvantages(const Model& model, const Decimals& values);

  // Rounding the reward, the weights together, and the sum each lose less than one unit.
  std::int64_t operator()(State state, Choice choice) const {
    Wide ahead = 0;
    visit_row(table_, choice, counts_.data(), [&](const Entry& entry) {
      ahead += Wide{weights_[entry.probability]} * counts_[entry.next];
    });
    const std::int64_t reward = rewards_[table_.rewards[choice]];
    return direction_ * (reward + static_cast<std::int64_t>(ahead >> weight_bits) - counts_[state]);
  }

 private:
  __extension__ using Wide = __int128;
  static constexpr int weight_bits = 62;

  const ModelTable& table_;
  const std::vector<std::int64_t>& counts_;
  std::int64_t direction_;
  std::vector<std::int64_t> weights_;  // By number: discount * probability * 2^62, rounded down.
  std::vector<std::int64_t> rewards_;  // By number: in units, rounded down.
};

}  // namespace exactmdp::bounded
