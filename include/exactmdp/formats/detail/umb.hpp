/// \file
/// UMB, the binary format that Storm and PRISM share.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "exactmdp/formats/model_file.hpp"

namespace exactmdp {

/// Reads the archive of an MDP or a DTMC, plain or compressed, and refuses other types by name.
/// A double means its shortest decimal. A state without choices gets a self-loop, as in PRISM.
/// Throws LimitError past max_unpacked_size.
ModelFile read_umb_model(std::istream& in, const ReadOptions& options);

/// Writes an MDP with exact numbers, its labels and its reward, as a plain tar archive. A terminal
/// state and the end of an episode become absorbing states with the label `terminal`.
/// Returns a note on each thing that the format cannot hold.
std::vector<std::string> write_umb_model(std::ostream& out, const ModelFile& file);

}  // namespace exactmdp
