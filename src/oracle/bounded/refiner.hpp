/// \file
/// Iterative refinement of decimal values, to any number of places.
#pragma once

#include <cstdint>
#include <optional>

#include "exactmdp/certificate/detail/residuals.hpp"
#include "oracle/bounded/component_iteration.hpp"
#include "oracle/bounded/float_iteration.hpp"

namespace exactmdp::bounded {

/// V* - V is the optimal value of the same rows with the advantages of V as their rewards. So each
/// round takes the advantages precisely, solves for that correction in doubles, and adds it.
/// The discount must be below 1. The arguments must outlive this object.
class Refiner {
 public:
  Refiner(const Model& model, const oracle::WorkMonitor& monitor);

  /// Refines until the size of the residuals is proved to be at most `goal`.
  /// Returns false if doubles stop making progress before that.
  bool reach(const Rational& goal);
  /// The same, but it gives up rather than turn to exact residuals.
  bool try_to_reach(const Rational& goal);

  /// What the checker's pass showed. reach() must have succeeded.
  [[nodiscard]] const Residuals& residuals() const { return *residuals_; }
  [[nodiscard]] const PackedValues& values() const { return values_; }
  [[nodiscard]] const Policy& policy() const { return policy_; }

 private:
  /// Rewards by choice that stand for `scale` times as much.
  struct ScaledRewards {
    Doubles rewards;
    Rational scale;
  };

  [[nodiscard]] ScaledRewards advantages() const;
  std::optional<Doubles> solve(const Doubles& rewards, double goal);
  void add(const Doubles& correction, const Rational& scale, std::int64_t places);
  bool add_counts(const Doubles& correction, double factor, std::int64_t places);
  void measure();

  const Model& model_;
  const oracle::WorkMonitor& monitor_;
  bool is_small_;  // Then full precision and exact residuals cost next to nothing.
  PackedValues values_;
  Policy policy_;
  std::optional<Residuals> residuals_;  // Nothing before the first measure().
  bool measured_quickly_ = false;
  bool needs_exact_residuals_;
  std::optional<FloatIteration> by_sweeps_;  // Until the model proves to mix slowly.
  std::optional<ComponentIteration> by_components_;
};

}  // namespace exactmdp::bounded
