/// \file
/// One reward structure of a PRISM model: its `.srew` and `.trew` files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <vector>

#include "formats/prism_companions.hpp"

namespace exactmdp {

/// One line of a `.tra` file, within its choice.
struct PrismBranch {
  std::uint64_t next = 0;
  WrittenNumber probability;
  Place line = 0;
  Rational reward;  ///< What it pays beyond its choice's reward.
};

/// The rewards that a structure lists. All others are 0.
class PrismRewards {
 public:
  PrismRewards() = default;
  /// Throws InputError if the files are for a model of other counts.
  PrismRewards(const PrismRewardFiles& files, const PrismCounts& counts);

  /// Sets the rewards of a choice's branches, and returns what the choice pays whatever happens.
  /// Throws InputError if the file leaves open which branch a reward is for.
  Rational pay(std::uint64_t state, std::uint64_t choice, std::span<PrismBranch> branches);
  /// Throws InputError if a listed reward has met no branch.
  void require_all_paid() const;

 private:
  struct Listed {
    Rational reward;
    Place line = 0;
  };

  void pair_up(std::span<const Listed> listed, std::span<PrismBranch* const> twins) const;
  [[noreturn]] void refuse(const Listed& listed, std::string_view cause) const;

  bool is_chain_ = false;
  std::filesystem::path transitions_path_;
  std::map<std::uint64_t, Rational> of_states_;
  std::map<PrismMove, std::vector<Listed>> unpaid_;
};

}  // namespace exactmdp
