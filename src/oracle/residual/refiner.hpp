/// \file
/// Iterative refinement of decimal values, to any number of places.
#pragma once

#include <cstdint>
#include <optional>

#include "exactmdp/certificate/detail/residuals.hpp"
#include "oracle/numeric/policy_iteration.hpp"

namespace exactmdp::oracle {

/// V* - V is the optimal value of the same rows with the advantages of V as their rewards. So each
/// round takes the advantages precisely, solves for that correction in doubles, and adds it.
/// The discount must be below 1. The arguments must outlive this object.
class Refiner {
 public:
  Refiner(const Model& model, const WorkMonitor& monitor);

  /// Refines until the size of the residuals is proved to be at most `goal`.
  /// Returns false if doubles stop making progress before that.
  bool reach(const Rational& goal);
  /// The same, but it gives up rather than turn to exact residuals.
  bool try_to_reach(const Rational& goal);

  /// What the checker's pass showed. reach() must have succeeded.
  [[nodiscard]] const Residuals& residuals() const { return *residuals_; }
  [[nodiscard]] const PackedValues& values() const { return values_; }
  [[nodiscard]] const Policy& policy() const { return iteration_.policy(); }

 private:
  /// Rewards by choice that stand for `scale` times as much.
  struct ScaledRewards {
    Doubles rewards;
    Rational scale;
  };

  [[nodiscard]] ScaledRewards advantages() const;
  void add(const Doubles& correction, const Rational& scale, std::int64_t places);
  bool add_counts(const Doubles& correction, double factor, std::int64_t places);
  void measure();

  const Model& model_;
  const WorkMonitor& monitor_;
  bool is_small_;  // Then full precision and exact residuals cost next to nothing.
  PackedValues values_;
  PolicyIteration iteration_;
  std::optional<Residuals> residuals_;  // Nothing before the first measure().
  bool measured_quickly_ = false;
  bool needs_exact_residuals_;
};

}  // namespace exactmdp::oracle
