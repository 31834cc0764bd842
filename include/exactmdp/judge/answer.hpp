/// \file
/// What another solver claims about a model.
#pragma once

#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <vector>

#include "exactmdp/model/policy.hpp"
#include "exactmdp/number/extended.hpp"
#include "exactmdp/number/parse.hpp"

namespace exactmdp {

/// A claimed value. Nothing stands for NaN.
using GivenValue = std::optional<Extended>;

/// Values, a policy or both.
struct Answer {
  std::optional<std::vector<GivenValue>> values;     ///< One for each visible state.
  std::optional<StochasticPolicy<Rational>> policy;  ///< as_stochastic() makes one of a Policy.
  /// A state where the policy's probabilities were NaN or infinite. Such a policy fails.
  std::optional<State> policy_undefined_at;
  /// What was assumed or passed over in reading it. Each is a sentence without its full stop.
  std::vector<std::string> notes;
};

/// What a binary float claims: NaN, an infinity, or the shortest decimal that gives it back.
GivenValue given_value(double x);

/// The same in single precision, so that `0.1f` claims 1/10.
GivenValue given_value(std::same_as<float> auto x) {
  if (!std::isfinite(x)) return given_value(static_cast<double>(x));
  return shortest_decimal(x).value;
}

/// Notes, once, the order of states in which an array was read, unless that is 0 to n - 1.
void note_state_order(Answer& answer, const Model& model);

}  // namespace exactmdp
