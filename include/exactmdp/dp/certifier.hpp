/// \file
/// Bounds that hold for the true model, however the values were computed.
#pragma once

#include <optional>
#include <vector>

#include "exactmdp/certificate/bounds.hpp"

namespace exactmdp {

/// Each state's largest expected number of steps to a terminal state, over all policies.
/// The discount is ignored, and every policy must be proper.
std::vector<Rational> longest_durations(const Model& model);

/// Asks the checker's proved_bounds() about a run's iterates. At discount 1, if every policy is
/// proper, it supplies the durations that the checker needs.
class Certifier {
 public:
  explicit Certifier(Model model);

  /// What is proved of these values and this policy, or nothing if there is no bound.
  [[nodiscard]] std::optional<Guarantee> certify(const std::vector<Rational>& v,
                                                 const Policy& policy) const;

  /// For values that certify() gave no bound: whether a smaller residual would give one.
  [[nodiscard]] bool needs_smaller_residual(const std::vector<Rational>& v) const;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const std::optional<PackedValues>& durations() const { return durations_; }

 private:
  Model model_;
  std::optional<PackedValues> durations_;
};

}  // namespace exactmdp
