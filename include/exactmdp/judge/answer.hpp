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

/// Which entries an answer leaves out, where it is judged in some states only. Each set is empty
/// if nothing is left out. The answer holds some number or action there, which is not used.
struct Omissions {
  std::vector<bool> values;                ///< By state.
  std::vector<std::vector<bool>> actions;  ///< For each of Answer::played(), by state.
  std::vector<bool> q_values;              ///< By choice.
  /// Like `actions`: all the places of Answer::policy_undefined_at. Only those that are played fail.
  std::vector<std::vector<bool>> undefined_actions;
};

/// Values, a policy, Q-values, or any of them together.
struct Answer {
  std::optional<std::vector<GivenValue>> values;     ///< One for each visible state.
  std::optional<StochasticPolicy<Rational>> policy;  ///< as_stochastic() makes one of a Policy.
  /// A state where the policy's probabilities were NaN or infinite. Such a policy fails.
  std::optional<State> policy_undefined_at;
  /// What was assumed or passed over in reading it. Each is a sentence without its full stop.
  std::vector<std::string> notes;
  /// Under a horizon, the policy of each step. Without these, `policy` is played at every step.
  PolicySequence policies;
  std::optional<std::vector<GivenValue>> q_values;  ///< One for each choice of the model.
  Omissions omitted;
  /// Takes the place of `values`, in doubles that mean what given_value() says. With these, and with
  /// one Policy in `policies`, a right answer for a large model is judged at the speed of floats.
  std::optional<std::vector<double>> float_values;
  std::optional<Extended> error_bound;        ///< A claim that no value is further off than this.
  std::optional<Extended> policy_loss_bound;  ///< A claim that the policy loses no more anywhere.

  /// `policies` or else `policy`. It is empty if the answer has neither.
  [[nodiscard]] PolicySequence played() const {
    return policies.empty() && policy ? PolicySequence{*policy} : policies;
  }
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
