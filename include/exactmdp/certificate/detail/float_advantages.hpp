/// \file
/// Advantages from a model's floats, with a proved distance to the exact ones. docs/floats.md has
/// the proof.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "exactmdp/model/detail/float_rows.hpp"
#include "exactmdp/model/detail/prefetch.hpp"
#include "exactmdp/question/packed_values.hpp"

namespace exactmdp::bounded {

/// The twin of IntegerAdvantages for a model of floats: advantages in units of the values' last
/// decimal place, each less than `slack` from the truth. One beyond `range` is only known to be at
/// least as far from 0 as it seems, up to the slack. If the range is negative, nothing is known.
///
/// A row sums to 1, so r + discount P V - V is r - (1 - discount) V + discount P (V(t) - V(s)).
/// In that form an error in the probabilities weighs only differences of values.
class FloatAdvantages {
 public:
  /// The largest |count| for which nothing overflows.
  static constexpr std::uint64_t largest_count = std::uint64_t{1} << 57;
  /// Whether the slack holds for these values.
  static bool suits(const Decimals& values) {
    return values.largest_count() <= largest_count && values.places > -100 && values.places < 100;
  }

  /// The values must suit, and outlive this object.
  FloatAdvantages(const Model& model, const Decimals& values);

  std::int64_t operator()(State state, Choice choice) const {
    const std::int64_t own = counts_[state];
    double ahead = 0;
    if (means_.empty()) {
      ahead = mean_above(choice, own);
    } else {
      const SharedMean& mean = means_[rows_.shared_row[choice]];
      ahead = static_cast<double>(mean.base - own) + mean.above;
    }
    const double reward = std::clamp(rows_.rewards[choice] * scale_, -reward_limit_, reward_limit_);
    return direction_ * static_cast<std::int64_t>(reward - fading_ * static_cast<double>(own) +
                                                  discount_ * ahead);
  }

  std::int64_t slack;
  std::int64_t range;

 private:
  /// The mean of the counts over a row, as one of them and the rest.
  struct SharedMean {
    std::int64_t base;
    double above;
  };

  [[nodiscard]] double mean_above(std::uint32_t row, std::int64_t base) const {
    double sum = 0;
    double total = 0;
    visit_row(rows_, row, counts_.data(), [&](State next, double probability) {
      sum += probability * static_cast<double>(counts_[next] - base);
      total += probability;
    });
    return sum / total;
  }

  const FloatRows& rows_;
  const std::vector<std::int64_t>& counts_;
  std::int64_t direction_;
  double discount_;
  double fading_;  // 1 - discount.
  double scale_;   // The number 1 in units.
  double reward_limit_;
  std::vector<SharedMean> means_;  // By stored row, if rows are shared.
};

}  // namespace exactmdp::bounded
