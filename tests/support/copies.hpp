/// \file
/// Actions that differ only in name.
#pragma once

#include "exactmdp/model/rebuild.hpp"

namespace exactmdp::test {

/// Whether two choices have the same reward and the same row.
inline bool are_copies(const Model& model, Choice a, Choice b) {
  return model.reward(a) == model.reward(b) &&
         action_of(model, a).successors == action_of(model, b).successors;
}

}  // namespace exactmdp::test
