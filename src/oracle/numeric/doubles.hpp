/// \file
/// The long vectors of the bounded path, and measures of their progress.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "exactmdp/certificate/detail/backup.hpp"
#include "exactmdp/model/detail/model_slices.hpp"

namespace exactmdp::oracle {

using Doubles = LongVector<double>;
using Rewards = std::span<const double>;  ///< By choice.

/// Rewards within this size, and sums of their squares, are far from overflow.
inline constexpr double largest_reward = 1e100;

/// By choice: its reward, turned so that more is better.
inline Doubles turned_rewards(const Model& model) {
  Doubles rewards(model.doubles().rewards.begin(), model.doubles().rewards.end());
  if (direction(model) < 0) std::ranges::transform(rewards, rewards.begin(), std::negate());
  return rewards;
}

/// The same within the largest_reward, so that a huge penalty still rules its action out.
/// If that changes none, they are the model's own array.
inline SharedArray<double> moderate_rewards(const Model& model) {
  const SharedArray<double>& own = model.doubles().rewards;
  const auto moderated = [turn = direction(model)](double reward) {
    return std::clamp(turn * reward, -largest_reward, largest_reward);
  };
  if (std::ranges::equal(own, own, {}, moderated)) return own;
  UnfilledVector<double> rewards(own.size());
  std::ranges::transform(own, rewards.begin(), moderated);
  return rewards;
}

/// By choice: `reward(state, choice)`, turned likewise. Threads share out the slices of states.
inline Doubles turned_rewards(const Model& model, const Slices& slices, const auto& reward) {
  Doubles rewards(model.choice_count());
  slices.for_each([&](Slice slice) {
    for (const State state : slice.each()) {
      for (const Choice choice : model.choices(state))
        rewards[choice] = direction(model) * reward(state, choice);
    }
  });
  return rewards;
}

/// The least and the greatest of some numbers.
struct Extent {
  double low = HUGE_VAL;
  double high = -low;
  double sum = 0;  ///< Keeps a NaN, which comparisons would drop.

  void add(double x) { merge({x, x, x}); }
  void merge(const Extent& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    sum += other.sum;
  }

  /// The largest magnitude, which is infinite if any number was not finite.
  [[nodiscard]] double size() const { return std::isfinite(sum) ? std::max(high, -low) : HUGE_VAL; }
  [[nodiscard]] double middle() const { return (low + high) / 2; }
  [[nodiscard]] double radius() const { return (high - low) / 2; }
};

/// Counts the rounds since the residual last halved.
class StallCounter {
 public:
  void observe(double residual) {
    idle_ = residual <= milestone_ / 2 ? 0 : idle_ + 1;
    if (idle_ == 0) milestone_ = residual;
  }
  [[nodiscard]] int idle_rounds() const { return idle_; }

 private:
  double milestone_ = HUGE_VAL;
  int idle_ = 0;
};

}  // namespace exactmdp::oracle
