/// \file
/// Finding the files that stand beside a PRISM `.tra` file, and reading the one with the labels.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/formats/model_file.hpp"
#include "exactmdp/model/builder.hpp"

namespace exactmdp {

/// The first line of a `.tra` or a `.trew` file.
struct PrismCounts {
  std::uint64_t states = 0;
  std::optional<std::uint64_t> choices;  ///< A Markov chain has none.
  std::uint64_t entries = 0;
};

/// Reads two or three counts. Throws InputError, naming the other dialects that it recognises.
PrismCounts parse_prism_counts(std::string_view text);

/// A state, a choice of it and a successor. In a Markov chain the choice is 0.
using PrismMove = std::array<std::uint64_t, 3>;

/// Takes `s k t` or, in a Markov chain, `s t` off a line.
PrismMove take_prism_move(std::string_view& text, const PrismCounts& counts);

/// The labels in a `.lab` file.
Labels read_prism_labels(const std::filesystem::path& path, const PrismCounts& counts);

/// The files of one reward structure. Either path may be empty.
struct PrismRewardFiles {
  std::string name;  ///< From their first comment, or else the structure's number.
  std::filesystem::path of_states;
  std::filesystem::path of_transitions;
};

/// The files beside `m.tra`, each of which may be compressed.
struct PrismCompanions {
  std::filesystem::path labels;  ///< `m.lab`, or empty.
  /// `m.srew` and `m.trew`, or `m1.srew`, `m2.trew` and so on.
  std::vector<PrismRewardFiles> rewards;
  std::vector<std::string> notes;
};

/// Looks for them. An empty path has none.
PrismCompanions find_prism_companions(const std::filesystem::path& tra);

}  // namespace exactmdp
