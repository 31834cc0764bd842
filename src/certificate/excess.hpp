/// \file
/// The sign of r + P y - y - x for one choice, which is all that the checker of intervals computes.
#pragma once

#include <optional>

#include "exactmdp/certificate/detail/backup.hpp"
#include "exactmdp/certificate/detail/enclosure.hpp"
#include "exactmdp/certificate/verify.hpp"

namespace exactmdp {

/// A vector of a certificate, with a ball around each entry. The vector must outlive this object.
struct NearValues {
  explicit NearValues(const PackedValues& numbers) : exact(numbers), balls(numbers.enclosures()) {}

  const PackedValues& exact;
  Balls balls;

  [[nodiscard]] bool are_equal(State a, State b) const {
    return balls[a].center == balls[b].center && (a == b || exact.are_equal(a, b));
  }
};

/// The sum r + discount P y - y(s) - x(s), at the model's discount. A null vector is 0.
/// The entries that it reads must be finite.
struct Excess {
  const Model& model;
  bool has_reward;
  const NearValues* y;
  const NearValues* x;
  Filter filter = Filter::enclosures;
  Discounting discounting{model.discount()};

  /// The sign in exact arithmetic.
  [[nodiscard]] int exact_sign(State state, Choice choice) const;
  /// The same, or nothing if doubles leave it open or are switched off.
  [[nodiscard]] std::optional<int> quick_sign(State state, Choice choice) const;

  [[nodiscard]] int sign(State state, Choice choice) const {
    const std::optional<int> quick = quick_sign(state, choice);
    return quick ? *quick : exact_sign(state, choice);
  }
};

}  // namespace exactmdp
