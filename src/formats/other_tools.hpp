/// \file
/// The formats of other tools, which users reach through model_formats().
#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/formats/model_file.hpp"

namespace exactmdp {

/// Reads Gymnasium's `json.dump(env.unwrapped.P)`: by state, then by action, a list of outcomes
/// `[probability, next, reward, done]`. A `done` outcome ends the episode, whatever its next state.
ModelFile read_gym_model(std::istream& in, const ReadOptions& options);

/// Reads Cassandra's `.mdp` file, or the MDP underlying a `.pomdp`. The last entry that covers a
/// cell wins. Throws LimitError past cassandra::max_cells, before any wildcard is expanded.
ModelFile read_cassandra_model(std::istream& in, const ReadOptions& options = {});

// The next three read an MDP or a DTMC, and refuse other types by name.

/// Storm's explicit format. A step earns its state's reward plus its action's.
ModelFile read_drn_model(std::istream& in, const ReadOptions& options);

/// PRISM's `.tra` file. If its `path` is given, its `.lab`, `.srew` and `.trew` files are looked
/// for beside it, plain or compressed.
ModelFile read_prism_model(std::istream& in, const ReadOptions& options,
                           const std::filesystem::path& path = {});

/// The archive that Storm and PRISM share, plain or compressed. A double means its shortest decimal.
/// Throws LimitError past max_unpacked_size.
ModelFile read_umb_model(std::istream& in, const ReadOptions& options);

/// These write an MDP with exact numbers, its labels and its reward. A terminal state and the end
/// of an episode become absorbing states with the label `terminal`.
/// They return a note on each thing that the format cannot hold.
std::vector<std::string> write_drn_model(std::ostream& out, const ModelFile& file);
std::vector<std::string> write_umb_model(std::ostream& out, const ModelFile& file);

/// What to do with a program in PRISM's modelling language.
inline constexpr std::string_view prism_language_advice =
    "this seems to be PRISM's language, which describes a model without listing it: "
    "run \"prism FILE -exportmodel model.all\", and give model.tra";

/// What to do with PRISM's file of several sections.
inline constexpr std::string_view prism_combined_advice =
    "this seems to be PRISM's combined file (.pexp), which is not read: "
    "export with \"-exportmodel model.umb\" instead";

}  // namespace exactmdp
