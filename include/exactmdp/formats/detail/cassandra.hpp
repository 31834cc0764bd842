/// \file
/// Cassandra's `.mdp` and `.pomdp` files.
#pragma once

#include <cstdint>
#include <iosfwd>

#include "exactmdp/formats/model_file.hpp"

namespace exactmdp {

/// The most cells that a file may expand to: state-action pairs, transitions, or the terms of
/// rewards that depend on the observation. A wildcard that sets cells to 0 costs nothing.
inline constexpr std::uint64_t max_cassandra_cells = 20'000'000;

/// Reads an MDP, or the MDP underlying a POMDP. The last entry that covers a cell wins.
/// Throws LimitError past max_cassandra_cells, before any wildcard is expanded.
ModelFile read_cassandra_model(std::istream& in, const ReadOptions& options = {});

}  // namespace exactmdp
