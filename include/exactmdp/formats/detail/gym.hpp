/// \file
/// Gymnasium's transition tables.
#pragma once

#include <iosfwd>

#include "exactmdp/formats/model_file.hpp"

namespace exactmdp {

/// Reads `json.dump(env.unwrapped.P)`: by state, then by action, a list of outcomes
/// `[probability, next, reward, done]`. A `done` outcome ends the episode, whatever its next state.
ModelFile read_gym_model(std::istream& in, const ReadOptions& options);

}  // namespace exactmdp
