/// \file
/// One reward structure of a PRISM model: its `.srew` and `.trew` files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <unordered_map>
#include <vector>

#include "formats/prism/companions.hpp"

namespace exactmdp {

/// One line of a `.tra` file, within its choice.
struct PrismBranch {
  std::uint64_t next = 0;
  NumberId probability = 0;
  Place line = 0;
  NumberId reward = no_reward;  ///< What it pays beyond its choice's reward.
};

/// The rewards that a structure lists. All others are 0.
class PrismRewards {
 public:
  explicit PrismRewards(ModelBuilder& builder) : builder_(builder) {}

  /// Throws InputError if the files are for a model of other counts.
  void read(const PrismRewardFiles& files, const PrismCounts& counts);

  /// Sets the rewards of a choice's branches, and returns what the choice pays whatever happens.
  /// Throws InputError if the file leaves open which branch a reward is for.
  /// The choices must come in rising order.
  NumberId pay(std::uint64_t state, std::uint64_t choice, std::span<PrismBranch> branches);
  /// Throws InputError if a listed reward has met no branch.
  void require_all_paid() const;

 private:
  struct Listed {
    PrismMove move;
    NumberId reward = no_reward;
    bool is_paid = false;
    Place line = 0;
  };

  std::span<Listed> take_listed(std::uint64_t state, std::uint64_t choice);
  void pair_up(std::span<const Listed> listed, std::span<PrismBranch* const> twins) const;
  [[noreturn]] void refuse(const Listed& listed, std::string_view cause) const;

  ModelBuilder& builder_;
  bool is_chain_ = false;
  std::filesystem::path transitions_path_;
  std::unordered_map<std::uint64_t, NumberId> of_states_;
  std::vector<Listed> of_transitions_;      // By move, and then by line.
  std::size_t passed_ = 0;                  // How many of them are for earlier choices.
  std::vector<PrismBranch*> by_successor_;  // Kept between choices to save allocations.
};

}  // namespace exactmdp
