/// \file
/// What a model's view in doubles claims, held against its exact rows.
#pragma once

#include <map>
#include <utility>

#include <rapidcheck.h>

#include "exactmdp/model/model.hpp"

namespace exactmdp::test {

inline bool holds(Ball ball, const Rational& x) {
  return abs(x - exact_value(ball.center)) <= exact_value(ball.radius);
}

/// The doubles must have the signs of the exact numbers, and lie within their radii of them.
inline void check_doubles(const Model& model) {
  const DoubleRows& rows = model.doubles();
  RC_ASSERT(rows.rewards.size() == model.choice_count());
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    RC_ASSERT(exact_value(rows.rewards[choice]).sign() == model.reward(choice).sign());
    RC_ASSERT(holds(rows.reward(choice), model.reward(choice)));
    std::map<State, std::pair<Rational, Rational>> seen;  // A sum and its radius.
    rows.for_each(choice, [&](State next, double p) {
      RC_ASSERT(p > 0);
      seen[next].first += exact_value(p);
      seen[next].second += exact_value(rows.radius.around(p).radius);
    });
    RC_ASSERT(seen.size() == model.exact_rows().row(choice).size());
    for (const auto& [next, p] : model.transitions(choice))
      RC_ASSERT(abs(seen[next].first - p) <= seen[next].second);
  }
}

}  // namespace exactmdp::test
