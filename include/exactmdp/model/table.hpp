/// \file
/// How a model lies in memory: its shape, and its exact rows over a pool of distinct numbers.
#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "exactmdp/model/mdp.hpp"
#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// A position in a list of numbers, such as ExactRows::numbers.
using NumberId = std::uint32_t;

/// One stored transition.
struct Entry {
  State next;
  NumberId probability;
};

/// A model's states and actions, without its numbers.
struct ModelShape {
  std::vector<Choice> first_choice{0};  ///< By state, with one more for the end.
  std::vector<std::uint32_t> actions;   ///< By choice: a position in action_names.
  std::vector<bool> terminal;           ///< By state.
  std::vector<std::string> action_names;
  std::vector<std::string> state_names;  ///< Empty if the states are named by their positions.
  bool has_end_state = false;            ///< Whether the last state is the hidden end of episodes.

  /// Appends the hidden end, with its one nameless choice.
  void add_end_state();
};

/// Compressed sparse rows, for code that sweeps a model's exact numbers directly.
struct ExactRows {
  std::vector<std::uint32_t> first_entry{0};  ///< By choice, with one more for the end.
  std::vector<Entry> entries;                 ///< Positive, and by rising successor within a row.
  std::vector<NumberId> rewards;              ///< By choice: the expected reward.
  std::vector<Rational> numbers;              ///< Each distinct probability and reward, once.

  /// The stored transitions of a choice.
  [[nodiscard]] std::span<const Entry> row(Choice choice) const {
    return {entries.data() + first_entry[choice], entries.data() + first_entry[choice + 1]};
  }
};

/// A row's transitions, with their probabilities looked up in a pool.
template <class Scalar>
auto look_up(std::span<const Entry> row, const std::vector<Scalar>& pool) {
  return std::views::transform(row, [&pool](const Entry& entry) {
    return Transition<Scalar>{entry.next, pool[entry.probability]};
  });
}

}  // namespace exactmdp
