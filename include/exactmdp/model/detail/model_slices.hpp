/// \file
/// Work on a model's states, cut up for the threads.
#pragma once

#include <algorithm>
#include <cstddef>

#include "exactmdp/model/model.hpp"
#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp {

/// For a pass over the rows of all states.
inline Slices state_slices(const Model& model) {
  return {model.state_count(),
          std::max<std::size_t>(model.choice_count(), model.stored_transitions())};
}

}  // namespace exactmdp
