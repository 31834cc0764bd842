/// \file
/// Reads many values in eight bytes each, where that loses nothing.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "exactmdp/question/packed_values.hpp"

namespace exactmdp {

/// The double whose meaning_of() is the number in the text. Nothing if none is readily found.
std::optional<double> double_meant_by(std::string_view text);

/// What the doubles mean, as Decimals if they are short ones.
PackedValues packed_meanings(std::vector<double> doubles);

}  // namespace exactmdp
