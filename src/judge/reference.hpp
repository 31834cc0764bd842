/// \file
/// The truth that an answer is held against, under one reading of the model's rows.
#pragma once

#include <functional>
#include <optional>

#include "exactmdp/question/solution.hpp"

namespace exactmdp {

/// The optimum, and the way to the values of any policy. Both may be known only within bounds.
struct Reference {
  Solution optimum;
  /// Gives nothing if the policy has no value under this reading.
  std::function<std::optional<Solution>(const StochasticPolicy<Rational>&)> evaluate;
};

}  // namespace exactmdp
