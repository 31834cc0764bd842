/// \file
/// A model's outcomes as a file lists them, before repeated ones add up and rewards are averaged.
#pragma once

#include "exactmdp/model/mdp.hpp"
#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// One outcome of one of a model's choices.
struct ListedOutcome {
  Choice choice;
  State next;  ///< The model's hidden end state, if the episode ends.
  Rational probability;
  Rational reward;
};

}  // namespace exactmdp
