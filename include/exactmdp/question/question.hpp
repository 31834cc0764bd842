/// \file
/// What is asked about a model. The discount and the objective are the model's own.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// What is asked about reaching a target.
enum class Measure {
  probability,  ///< The probability of reaching it.
  /// The expected reward until it is reached, which is `inf` for a policy that may miss it.
  /// No reward may be negative.
  reward,
};

/// A set of states to reach. The model's discount plays no part.
struct Target {
  std::vector<bool> states;  ///< By state, the hidden end included.
  Measure measure = Measure::probability;
};

/// The default asks for the exact expected total reward at the model's discount.
struct Question {
  std::optional<Target> target;
  /// If set, solve() and evaluate() answer in decimals, with proved bounds that are at most this.
  std::optional<Rational> tolerance;
};

/// Throws InputError, with the reason, unless the question makes sense for the model.
void require_fits(const Model& model, const Question& question);

/// By state: whether nothing that happens after it counts, so that a policy needs no action there.
std::vector<bool> final_states(const Model& model, const Question& question);

}  // namespace exactmdp
