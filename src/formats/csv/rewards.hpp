/// \file
/// Rewards that stand in a table of their own.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "formats/csv/table.hpp"
#include "formats/float_names.hpp"

namespace exactmdp {

/// Rewards by state, by state and action, or by transition, as the table's columns show.
class RewardTable {
 public:
  /// Throws InputError if a column is missing, or if two rows are for the same thing.
  RewardTable(CsvTable& table, const ColumnNames& states, const ColumnNames& actions,
              ModelBuilder& builder);

  /// A state, an action and a successor, which is empty where the episode ends.
  using Key = std::array<std::string, 3>;

  /// Sets the reward of the outcome that has these names. It stays 0 if no row is for it.
  void pay(Key key, InternedOutcome& outcome);

  /// Throws InputError on a row that no outcome has used, unless it gives a terminal state 0.
  void require_all_used(const std::vector<std::string>& terminal) const;

  /// Adds a note if some outcome had no row.
  void note_missing_rows(std::vector<std::string>& notes) const;

 private:
  struct Row {
    NumberId reward = no_reward;
    Place line = 0;
    bool used = false;
  };

  [[nodiscard]] std::string describe(const Key& key) const;

  bool by_action_;
  bool by_next_;
  std::map<Key, Row> rows_;  // A key is empty where the table has no column.
  std::optional<Key> first_missing_;
};

}  // namespace exactmdp
