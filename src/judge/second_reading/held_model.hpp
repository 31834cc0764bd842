/// \file
/// A model as a solver holds it: each number as a float, rows unscaled, and expected rewards taken
/// with those rows. A row of weights, which misses 1 by a tenth or more, is held as divided.
#pragma once

#include <optional>

#include "exactmdp/graph/detail/components.hpp"
#include "exactmdp/model/rebuild.hpp"

namespace exactmdp {

/// Held rows need not sum to 1, so this is no Model. Copies share their data.
class HeldModel {
 public:
  /// The choices of the states outside `relevant` stay there and pay 0.
  HeldModel(Model model, StateSet relevant);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const StateSet& relevant() const { return relevant_; }
  [[nodiscard]] Rational discount() const;
  /// Whether floats can hold all its numbers.
  [[nodiscard]] bool is_finite() const;

  /// One of the model's choices. Successors may repeat.
  [[nodiscard]] Action action(State state, Choice choice) const;

  /// About the share by which a choice's numbers differ from the exact ones.
  [[nodiscard]] double drift(State state, Choice choice) const;
  /// About the largest size of the rewards whose mean a choice pays, if it pays by outcome.
  [[nodiscard]] double outcome_reward_size(Choice choice) const;

  /// A little more than the sum of any row, and than 1.
  [[nodiscard]] double sum_above_all() const;
  /// The model of the rows divided by such a number, where what each lacks of 1 ends the episode. It
  /// has the hidden end. Without a divisor, each row is divided by its own sum, and no state is added.
  /// Its discount is 1, and it is made exact only on demand.
  [[nodiscard]] Model divided(std::optional<double> divisor) const;

 private:
  [[nodiscard]] bool is_as_written(Choice choice) const;
  void for_each(State state, Choice choice, const auto& visit) const;
  [[nodiscard]] double sum(State state, Choice choice) const;
  template <class Number>
  [[nodiscard]] Number reward(State state, Choice choice) const;
  [[nodiscard]] DoubleRows divided_doubles(std::optional<double> divisor, bool adds_end) const;
  [[nodiscard]] ExactRows divided_exactly(std::optional<double> divisor, bool adds_end) const;

  Model model_;
  StateSet relevant_;
};

}  // namespace exactmdp
