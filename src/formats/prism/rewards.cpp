#include "formats/prism/rewards.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "exactmdp/formats/files.hpp"
#include "exactmdp/support/detail/wording.hpp"
#include "formats/reading.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp {
namespace {

constexpr std::string_view given_twice = "this reward is given twice";

/// Reads a reward file's counts, then calls `read_entry` on each line.
void read_reward_entries(const std::filesystem::path& path, const PrismCounts& expected,
                         const auto& read_entry) {
  if (path.empty()) return;
  read_file(path, [&](std::istream& in) {
    TextLines lines(in, "#");
    if (!lines.next()) refuse("there is no line of counts");
    const PrismCounts counts =
        at_line(lines.number(), [&] { return parse_prism_counts(lines.text()); });
    if (counts.states != expected.states || counts.choices != expected.choices)
      refuse_line(lines.number(),
                  "these counts are not the model's, so the file is another model's");
    std::uint64_t entries = 0;
    for (; lines.next(); ++entries)
      at_line(lines.number(), [&] { read_entry(lines.text(), lines.number()); });
    require_claimed("the count of rewards", counts.entries, entries);
  });
}

}  // namespace

void PrismRewards::read(const PrismRewardFiles& files, const PrismCounts& counts) {
  is_chain_ = !counts.choices;
  transitions_path_ = files.of_transitions;
  read_reward_entries(
      files.of_states, {.states = counts.states}, [&](std::string_view text, Place) {
        const std::uint64_t state = parse_index(take_word(text), "the state", counts.states);
        if (!of_states_.emplace(state, builder_.add_number(text)).second)
          exactmdp::refuse(given_twice);
      });
  read_reward_entries(files.of_transitions, counts, [&](std::string_view text, Place line) {
    const PrismMove move = take_prism_move(text, counts);
    of_transitions_.push_back({.move = move, .reward = builder_.add_number(text), .line = line});
  });
  if (!std::ranges::is_sorted(of_transitions_, {}, &Listed::move))
    std::ranges::stable_sort(of_transitions_, {}, &Listed::move);
}

/// The rewards that are listed for a choice, by successor.
std::span<PrismRewards::Listed> PrismRewards::take_listed(std::uint64_t state,
                                                          std::uint64_t choice) {
  const auto pass_all_before = [this](const PrismMove& move) {
    while (passed_ < of_transitions_.size() && of_transitions_[passed_].move < move) ++passed_;
    return of_transitions_.data() + passed_;
  };
  return {pass_all_before({state, choice, 0}), pass_all_before({state, choice + 1, 0})};
}

NumberId PrismRewards::pay(std::uint64_t state, std::uint64_t choice,
                           std::span<PrismBranch> branches) {
  const auto of_state = of_states_.find(state);
  NumberId reward = of_state == of_states_.end() ? no_reward : of_state->second;
  const std::span<Listed> listed = take_listed(state, choice);
  if (listed.empty()) return reward;

  by_successor_.clear();
  for (PrismBranch& branch : branches) by_successor_.push_back(&branch);
  std::ranges::sort(by_successor_, {}, [](PrismBranch* x) { return std::pair(x->next, x); });
  auto unmet = by_successor_.begin();
  for (auto first = listed.begin(), end = first; first != listed.end(); first = end) {
    const std::uint64_t next = first->move[2];
    while (unmet != by_successor_.end() && (*unmet)->next < next) ++unmet;
    const auto first_twin = unmet;
    while (unmet != by_successor_.end() && (*unmet)->next == next) ++unmet;
    for (; end != listed.end() && end->move[2] == next; ++end) end->is_paid = first_twin != unmet;
    if (first->is_paid) pair_up({first, end}, {first_twin, unmet});
  }

  // An MDP's file repeats the reward of a choice for each of its successors.
  const auto is_repeat = [&](const PrismBranch& other) {
    return other.reward == branches[0].reward ||
           builder_.probability(other.reward) == builder_.probability(branches[0].reward);
  };
  if (!is_chain_ && std::ranges::all_of(branches, is_repeat)) {
    reward = builder_.intern_sum(reward, branches[0].reward);
    for (PrismBranch& branch : branches) branch.reward = no_reward;
  }
  return reward;
}

/// Twins are the branches of one choice to one successor. A chain has one for each action, and its
/// file lists those of their rewards that are not 0, in order but without the actions.
void PrismRewards::pair_up(std::span<const Listed> listed,
                           std::span<PrismBranch* const> twins) const {
  if (listed.size() > twins.size()) refuse(listed[twins.size()], given_twice);
  if (!is_chain_ && listed.size() == 1) {
    for (PrismBranch* twin : twins) twin->reward = listed[0].reward;
    return;
  }
  // Moving a reward r to the next twin changes the pay by r times their difference in probability.
  const auto is_as_likely = [&](const PrismBranch* twin) {
    return builder_.probability(twin->probability) == builder_.probability(twins[0]->probability);
  };
  const auto is_zero = [](const Listed& entry) { return entry.reward == no_reward; };
  if (listed.size() < twins.size() && !std::ranges::all_of(twins, is_as_likely) &&
      !std::ranges::all_of(listed, is_zero)) {
    refuse(listed[0], fmt::format("{} transitions join these states, and the file does not say "
                                  "which of them pay: list a reward for each, or export UMB",
                                  twins.size()));
  }
  for (std::size_t i = 0; i < listed.size(); ++i) twins[i]->reward = listed[i].reward;
}

void PrismRewards::require_all_paid() const {
  const auto unpaid = std::ranges::find(of_transitions_, false, &Listed::is_paid);
  if (unpaid != of_transitions_.end()) refuse(*unpaid, "the model has no such transition");
}

void PrismRewards::refuse(const Listed& listed, std::string_view cause) const {
  exactmdp::refuse("{}: line {}: {}", printable(transitions_path_.string()), listed.line, cause);
}

}  // namespace exactmdp
