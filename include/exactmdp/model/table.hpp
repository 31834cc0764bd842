/// \file
/// How a model lies in memory: compressed sparse rows over a pool of distinct numbers.
#pragma once

#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "exactmdp/model/mdp.hpp"
#include "exactmdp/model/repair.hpp"
#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// A position in ModelTable::numbers.
using NumberId = std::uint32_t;

/// One stored transition.
struct Entry {
  State next;
  NumberId probability;
};

struct WrittenModel;

/// A model's states and actions, without its numbers.
struct ModelShape {
  std::vector<Choice> first_choice{0};  ///< By state, with one more for the end.
  std::vector<std::uint32_t> actions;   ///< By choice: a position in action_names.
  std::vector<bool> terminal;           ///< By state.
  std::vector<std::string> action_names;
  std::vector<std::string> state_names;  ///< Empty if the states are named by their positions.
  bool has_end_state = false;            ///< Whether the last state is the hidden end of episodes.
};

/// The arrays behind a Model, for code that sweeps them directly.
struct ModelTable : ModelShape {
  std::vector<std::uint32_t> first_entry{0};  ///< By choice, with one more for the end.
  std::vector<Entry> entries;                 ///< Positive, and by rising successor within a row.
  std::vector<NumberId> rewards;              ///< By choice: the expected reward.
  std::vector<Rational> numbers;              ///< Each distinct probability and reward, once.
  RowAdjustments adjustments;
  /// The rows as they came, if a solver that takes them so holds a noticeably different model:
  /// where rows were repaired, or the numbers were floats of single precision.
  std::shared_ptr<const WrittenModel> written;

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
