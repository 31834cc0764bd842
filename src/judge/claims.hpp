/// \file
/// The claims of each part of an answer, beside a reference. They keep their arguments.
#pragma once

#include <optional>

#include "judge/comparison.hpp"
#include "judge/trial.hpp"

namespace exactmdp {

/// The answer must have that part.
Claims claims_of_values(const Trial& trial, const Reference& reference, std::size_t step);
Claims claims_of_q_values(const Trial& trial, const Reference& reference);

/// What some policies attain, and so what they lose.
class Losses {
 public:
  /// `asked` is the reference's question. Nothing if the policies have no value under it.
  static std::optional<Losses> of(const Trial& trial, const Question& asked,
                                  const Reference& reference, const PolicySequence& policies);

  /// Those of the reference's own policy.
  Losses(const Trial& trial, const Reference& reference, std::size_t step = 0)
      : trial_(trial), reference_(reference), best_(reference.values.before_step(step)) {}

  /// What the same policies lose from a later step of the horizon on.
  [[nodiscard]] Losses from_step(std::size_t step) const;

  /// Between two equal infinite totals, the loss is that in the gain.
  [[nodiscard]] Claims claims() const;
  [[nodiscard]] const Estimates& attained() const { return attained_ ? *attained_ : best_; }
  /// Whether a state's two totals are the same infinity.
  [[nodiscard]] bool is_tie(State state) const;
  /// The expected loss from the start, if the model has starts.
  [[nodiscard]] std::optional<Extended> regret(const ToleranceRule& tolerance) const;
  /// The cause of a sure failure at a state, if the policy's gain is lower there.
  [[nodiscard]] std::optional<Cause> lower_gain(State state) const;

 private:
  struct Gains {
    Estimates best;
    Estimates own;
  };

  void find_gains(const Question& asked, const PolicySequence& policies);
  [[nodiscard]] bool is_loss_enclosed(State state) const;
  [[nodiscard]] ExactClaim exactly(State state) const;

  const Trial& trial_;
  const Reference& reference_;
  const Estimates& best_;
  std::optional<Estimates> attained_;  // Nothing if the policy is the reference's own.
  std::optional<Gains> gains_;         // Of the states that an infinite total can reach.
};

}  // namespace exactmdp
