/// \file
/// Finding the files that stand beside a PRISM `.tra` file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace exactmdp::prism {

/// The files of one reward structure. Either path may be empty.
struct RewardFiles {
  std::string name;  ///< From their first comment, or else the structure's number.
  std::filesystem::path of_states;
  std::filesystem::path of_transitions;
};

/// The files beside `m.tra`, each of which may be compressed.
struct Companions {
  std::filesystem::path labels;      ///< `m.lab`, or empty.
  std::vector<RewardFiles> rewards;  ///< `m.srew` and `m.trew`, or `m1.srew`, `m2.trew` and so on.
  std::vector<std::string> notes;
};

/// Looks for them. An empty path has none.
Companions find_companions(const std::filesystem::path& tra);

}  // namespace exactmdp::prism
