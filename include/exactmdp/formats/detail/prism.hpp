/// \file
/// PRISM's explicit files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>

#include "exactmdp/formats/model_file.hpp"

namespace exactmdp {

/// The most states that a `.tra` file may claim beyond the two that each transition can mention.
inline constexpr std::uint64_t max_unmentioned_states = 10'000;

/// Reads the `.tra` file of an MDP or a DTMC, and refuses other types by name. A state without
/// lines gets a self-loop and the label `deadlock`, as in PRISM. If the file's `path` is given, its `.lab`, `.srew` and
/// `.trew` files are looked for beside it, plain or compressed.
ModelFile read_prism_model(std::istream& in, const ReadOptions& options,
                           const std::filesystem::path& path = {});

}  // namespace exactmdp
