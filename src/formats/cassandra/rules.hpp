/// \file
/// Tables in which an index may be a wildcard, and the last entry that covers a cell wins.
/// They take memory in proportion to the entries, whatever those cover.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "exactmdp/model/builder.hpp"

namespace exactmdp::cassandra {

/// The position of a state, an action or an observation.
using Index = std::uint32_t;

/// The wildcard `*`.
inline constexpr Index every = std::numeric_limits<Index>::max();

/// The probabilities of a row that are not 0, by rising column.
using SparseRow = std::map<Index, const WrittenNumber*>;

/// The table T or O: for each action and state, a row of probabilities. It points to its numbers.
class ProbabilityRules {
 public:
  /// What a whole row is set to. With no member set, that is zeros.
  struct Fill {
    const WrittenNumber* everywhere = nullptr;   ///< In every column.
    const WrittenNumber* on_diagonal = nullptr;  ///< In the column of the row's own state.
    const SparseRow* copy = nullptr;
  };

  void fill(Index action, Index state, Fill with, Place line);
  void set(Index action, Index state, Index column, const WrittenNumber* probability, Place line);

  /// At least the size of row(), and the work of finding it. It takes no such work itself.
  [[nodiscard]] std::uint64_t cost(Index action, Index state, Index columns) const;
  [[nodiscard]] SparseRow row(Index action, Index state, Index columns) const;
  /// The line of the last entry for a row, or 0.
  [[nodiscard]] Place line(Index action, Index state) const;

 private:
  struct Cell {
    std::uint64_t time = 0;
    const WrittenNumber* probability = nullptr;
  };
  struct RowRules {
    Fill fill;
    std::uint64_t filled_at = 0;
    std::uint64_t changed_at = 0;
    Place line = 0;
    std::map<Index, Cell> cells;  // Set after the fill.
  };
  /// The rules that cover a row and that no later fill has wiped out, and the last fill.
  struct Cover {
    std::vector<const RowRules*> rules;
    const RowRules* last_filled = nullptr;
  };

  RowRules& change(Index action, Index state, Place line);
  [[nodiscard]] Cover cover(Index action, Index state) const;

  std::map<std::pair<Index, Index>, RowRules> rows_;
  std::uint64_t time_ = 0;
};

/// The table R, by action, state, successor and observation.
class RewardRules {
 public:
  using Cell = std::array<Index, 4>;

  void set(const Cell& cell, const Rational* reward);
  /// The reward of a cell, or nullptr if no entry covers it.
  [[nodiscard]] const Rational* find(const Cell& cell) const;
  [[nodiscard]] bool depends_on_observation() const;

 private:
  using Pattern = std::array<bool, 4>;  // Which indices are wildcards.

  std::map<Cell, std::pair<std::uint64_t, const Rational*>> cells_;  // With the time of the entry.
  std::set<Pattern> patterns_;
  std::uint64_t time_ = 0;
};

}  // namespace exactmdp::cassandra
