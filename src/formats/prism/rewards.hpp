/// \file
/// Matches the rewards of a PRISM `.trew` file with the transitions that pay them.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "formats/positional_rows.hpp"
#include "formats/reading.hpp"

namespace exactmdp::prism {

/// A state, a choice of it and a successor. In a Markov chain the choice is 0.
using Move = std::array<std::uint64_t, 3>;
using Branch = PositionalRows::Branch;

/// One line of a `.trew` file.
struct ListedReward {
  Move move;
  NumberId reward = no_reward;
  bool is_paid = false;
  Place line = 0;
};

/// The rewards that a file lists. All others are 0.
class TransitionRewards {
 public:
  TransitionRewards(std::string file_name, std::vector<ListedReward> listed, bool is_chain,
                    const ModelBuilder& builder)
      : file_name_(std::move(file_name)),
        listed_(std::move(listed)),
        is_chain_(is_chain),
        builder_(builder) {
    if (!std::ranges::is_sorted(listed_, {}, &ListedReward::move))
      std::ranges::stable_sort(listed_, {}, &ListedReward::move);
  }

  /// Sets the rewards of a choice's branches, and returns what the choice pays whatever happens.
  /// The choices must come in rising order.
  NumberId pay(std::uint64_t state, std::uint64_t choice, std::span<Branch> branches) {
    ListedReward* first = pass_all_before({state, choice, 0});
    ListedReward* const last = pass_all_before({state, choice + 1, 0});
    if (first == last) return no_reward;
    by_successor_.clear();
    for (Branch& branch : branches) by_successor_.push_back(&branch);
    std::ranges::sort(by_successor_, {}, [](Branch* x) { return std::pair(x->next, x); });
    for (ListedReward* end = first; first != last; first = end) {
      const auto twins = std::ranges::equal_range(by_successor_, first->move[2], {}, &Branch::next);
      for (; end != last && end->move == first->move; ++end) end->is_paid = !twins.empty();
      if (first->is_paid) pair_up({first, end}, twins);
    }

    // An MDP's file repeats the reward of a choice for each of its successors.
    if (is_chain_ || !all_agree(by_successor_, &Branch::reward)) return no_reward;
    const NumberId repeated = branches[0].reward;
    for (Branch& branch : branches) branch.reward = no_reward;
    return repeated;
  }

  /// Throws InputError if a listed reward has met no branch.
  void require_all_paid() const {
    const auto unpaid = std::ranges::find(listed_, false, &ListedReward::is_paid);
    if (unpaid != listed_.end()) refuse("{}: the model has no such transition", place_of(*unpaid));
  }

 private:
  ListedReward* pass_all_before(const Move& move) {
    while (passed_ < listed_.size() && listed_[passed_].move < move) ++passed_;
    return listed_.data() + passed_;
  }

  [[nodiscard]] bool all_agree(std::span<Branch* const> branches, NumberId Branch::* number) const {
    const NumberId first = branches[0]->*number;
    return std::ranges::all_of(branches, [&](const Branch* x) {
      return x->*number == first || builder_.probability(x->*number) == builder_.probability(first);
    });
  }

  /// Twins are the branches of one choice to one successor. A chain has one for each action, and its
  /// file lists those of their rewards that are not 0, in order but without the actions.
  void pair_up(std::span<const ListedReward> listed, std::span<Branch* const> twins) const {
    if (listed.size() > twins.size())
      refuse("{}: this reward is given twice", place_of(listed[twins.size()]));
    if (!is_chain_ && listed.size() == 1) {
      for (Branch* twin : twins) twin->reward = listed[0].reward;
      return;
    }
    // Moving a reward r to the next twin changes the pay by r times their difference in probability.
    const auto is_zero = [](const ListedReward& entry) { return entry.reward == no_reward; };
    if (listed.size() < twins.size() && !all_agree(twins, &Branch::probability) &&
        !std::ranges::all_of(listed, is_zero)) {
      refuse(
          "{}: {} transitions join these states, and the file does not say which of them pay: list "
          "a reward for each, or export UMB",
          place_of(listed[0]), twins.size());
    }
    for (std::size_t i = 0; i < listed.size(); ++i) twins[i]->reward = listed[i].reward;
  }

  [[nodiscard]] std::string place_of(const ListedReward& listed) const {
    return fmt::format("{}: line {}", file_name_, listed.line);
  }

  std::string file_name_;
  std::vector<ListedReward> listed_;  // By move, and then by line.
  bool is_chain_;
  const ModelBuilder& builder_;
  std::size_t passed_ = 0;             // How many of them are for earlier choices.
  std::vector<Branch*> by_successor_;  // Kept between choices to save allocations.
};

}  // namespace exactmdp::prism
