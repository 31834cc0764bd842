/// \file
/// Storm's explicit format, DRN.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "exactmdp/formats/model_file.hpp"

namespace exactmdp {

/// Reads an MDP or a DTMC, and refuses other types by name. A step earns its state's reward plus
/// its action's.
ModelFile read_drn_model(std::istream& in, const ReadOptions& options);

/// Writes an MDP with exact numbers, its labels and its reward. A terminal state and the end of an
/// episode become absorbing states with the label `terminal`.
/// Returns a note on each thing that the format cannot hold.
std::vector<std::string> write_drn_model(std::ostream& out, const ModelFile& file);

}  // namespace exactmdp
