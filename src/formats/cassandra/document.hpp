/// \file
/// What one of Cassandra's files says, with no wildcard expanded. The last entry that covers a cell
/// wins. The tables take memory in proportion to the entries, whatever those cover.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>
#include <unordered_map>

#include "formats/reading.hpp"

namespace exactmdp::cassandra {

/// The most cells that a file may expand to: state-action pairs, transitions, or the terms of
/// rewards that depend on the observation. A wildcard that sets cells to 0 costs nothing.
inline constexpr std::uint64_t max_cells = 20'000'000;

inline void require_within_limit(std::uint64_t cells, std::string_view what) {
  if (cells > max_cells)
    refuse<LimitError>("the file expands to more {} than the limit of {}", what, max_cells);
}

/// The position of a state, an action or an observation.
using Index = std::uint32_t;

/// The wildcard `*`.
inline constexpr Index every = std::numeric_limits<Index>::max();

/// The states, the actions or the observations.
struct Dimension {
  const char* noun;
  Index size = 0;
  Pool<std::string> names;  ///< Empty if only a count was given.

  [[nodiscard]] std::string name(Index index) const {
    return names.size() == 0 ? std::to_string(index) : names[index];
  }
};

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

  explicit ProbabilityRules(const Dimension& of_columns) : columns(of_columns) {}

  void fill(Index action, Index state, Fill with, Place line) {
    ++time_;
    rows_[{action, state}] = {with, time_, time_, line};
  }

  void set(Index action, Index state, Index column, const WrittenNumber* probability, Place line) {
    if (column == every)
      return fill(action, state, {probability->value.is_zero() ? nullptr : probability}, line);
    RowRules& rules = rows_[{action, state}];
    rules.changed_at = ++time_;
    rules.line = line;
    rules.cells[column] = {time_, probability};
  }

  /// At least the size of row(), and the work of finding it. It takes no such work itself.
  [[nodiscard]] std::uint64_t cost(Index action, Index state) const {
    const std::vector<const RowRules*> rules = cover(action, state);
    const Fill& fill = rules.front()->fill;
    std::uint64_t cells = fill.copy != nullptr ? fill.copy->size() : 0;
    if (fill.everywhere != nullptr) cells = columns.size;
    if (fill.on_diagonal != nullptr) cells = 1;
    for (const RowRules* some : rules) cells += some->cells.size();
    return cells;
  }

  [[nodiscard]] SparseRow row(Index action, Index state) const {
    const std::vector<const RowRules*> rules = cover(action, state);
    const Fill& fill = rules.front()->fill;
    SparseRow result = fill.copy != nullptr ? *fill.copy : SparseRow{};
    if (fill.on_diagonal != nullptr) result[state] = fill.on_diagonal;
    for (Index column = 0; fill.everywhere != nullptr && column < columns.size; ++column)
      result.emplace_hint(result.end(), column, fill.everywhere);
    std::map<Index, std::uint64_t> set_at;
    for (const RowRules* some : rules) {
      for (const auto& [column, cell] : some->cells) {
        if (cell.time < std::max(rules.front()->filled_at, set_at[column])) continue;
        set_at[column] = cell.time;
        result[column] = cell.probability;
      }
    }
    std::erase_if(result, [](const auto& cell) { return cell.second->value.is_zero(); });
    return result;
  }

  /// The line of the last entry for a row, or 0.
  [[nodiscard]] Place line(Index action, Index state) const {
    return std::ranges::max(cover(action, state), {}, &RowRules::changed_at)->line;
  }

  const Dimension& columns;

 private:
  struct Cell {
    std::uint64_t time;
    const WrittenNumber* probability;
  };
  struct RowRules {
    Fill fill;
    std::uint64_t filled_at;
    std::uint64_t changed_at;
    Place line;
    std::map<Index, Cell> cells;  // Set after the fill.
  };

  /// The rules that cover a row and that no later fill has wiped out. The first has the last fill.
  [[nodiscard]] std::vector<const RowRules*> cover(Index action, Index state) const {
    std::vector<const RowRules*> rules;
    for (const Index a : {action, every}) {
      for (const Index s : {state, every}) {
        if (const auto place = rows_.find({a, s}); place != rows_.end())
          rules.push_back(&place->second);
      }
    }
    std::ranges::iter_swap(rules.begin(),
                           std::ranges::max_element(rules, {}, &RowRules::filled_at));
    const std::uint64_t last_fill = rules.front()->filled_at;
    std::erase_if(rules, [&](const RowRules* some) { return some->changed_at < last_fill; });
    return rules;
  }

  std::map<std::pair<Index, Index>, RowRules> rows_{{{every, every}, {}}};  // At first all are 0.
  std::uint64_t time_ = 0;
};

/// The table R, by action, state, successor and observation.
class RewardRules {
 public:
  using Cell = std::array<Index, 4>;

  void set(const Cell& cell, const Rational* reward) {
    cells_[cell] = {++time_, reward};
    patterns_.insert({cell[0] == every, cell[1] == every, cell[2] == every, cell[3] == every});
  }

  /// The reward of a cell, which is 0 if no entry covers it.
  [[nodiscard]] Rational at(const Cell& cell) const {
    TimedReward latest{0, nullptr};
    for (const Pattern& pattern : patterns_) {
      Cell key{};
      for (std::size_t i = 0; i < key.size(); ++i) key[i] = pattern[i] ? every : cell[i];
      const auto place = cells_.find(key);
      if (place != cells_.end() && place->second.first > latest.first) latest = place->second;
    }
    return latest.second != nullptr ? *latest.second : Rational();
  }

  [[nodiscard]] bool depends_on_observation() const {
    return std::ranges::any_of(patterns_, [](const Pattern& pattern) { return !pattern[3]; });
  }

 private:
  using Pattern = std::array<bool, 4>;  // Which indices are wildcards.
  using TimedReward = std::pair<std::uint64_t, const Rational*>;

  std::map<Cell, TimedReward> cells_;
  std::set<Pattern> patterns_;
  std::uint64_t time_ = 0;
};

/// A whole file. The tables point into it, so it stays in place.
struct Document {
  /// Throws InputError with the line, and LimitError if the preamble alone is past the limit.
  explicit Document(std::istream& in);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  std::optional<Rational> discount;
  Objective objective = Objective::max;
  Dimension states{"state"};
  Dimension actions{"action"};
  Dimension observations{"observation"};  ///< None in an MDP.
  SparseRow start;                        ///< Empty if it is uniform or not given.
  ProbabilityRules transitions{states};
  ProbabilityRules observation_rows{observations};  ///< O, by action and successor.
  RewardRules rewards;
  std::unordered_map<std::string, WrittenNumber> numbers;  ///< By their text.
};

}  // namespace exactmdp::cassandra
