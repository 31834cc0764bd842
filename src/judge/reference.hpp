/// \file
/// The truth that an answer is held against, under one reading of the model's rows.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "exactmdp/certificate/solution.hpp"
#include "exactmdp/oracle/options.hpp"
#include "exactmdp/reachability/target.hpp"

namespace exactmdp {

/// Optimal values, or a policy's, and how well they are known.
struct Truth {
  Solution solution;
  Rational error_bound;
  Rational policy_loss_bound;
};

/// The optimum, and the way to the values of any policy.
struct Reference {
  Truth optimum;
  /// Gives nothing if the policy has no value under this reading.
  std::function<std::optional<Truth>(const StochasticPolicy<Rational>&)> evaluate;
};

/// The exact reference. The arguments must outlive it, and the target may be null.
Reference exact_reference(const Model& model, const Target* target, const OracleOptions& options);

/// A reference within an accuracy, or nothing if only the exact path can give one.
std::optional<Reference> bounded_reference(const Model& model, const Rational& accuracy,
                                           const OracleOptions& options);

/// By state: whether nothing that happens after it counts.
std::vector<bool> ends_of(const Model& model, const Target* target);

}  // namespace exactmdp
