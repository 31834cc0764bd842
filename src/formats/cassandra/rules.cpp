#include "formats/cassandra/rules.hpp"

#include <algorithm>

namespace exactmdp::cassandra {

ProbabilityRules::RowRules& ProbabilityRules::change(Index action, Index state, Place line) {
  RowRules& rules = rows_[{action, state}];
  rules.changed_at = ++time_;
  rules.line = line;
  return rules;
}

void ProbabilityRules::fill(Index action, Index state, Fill with, Place line) {
  RowRules& rules = change(action, state, line);
  rules.fill = with;
  rules.filled_at = time_;
  rules.cells.clear();
}

void ProbabilityRules::set(Index action, Index state, Index column,
                           const WrittenNumber* probability, Place line) {
  if (column == every) {
    fill(action, state, {.everywhere = probability->value.is_zero() ? nullptr : probability}, line);
    return;
  }
  RowRules& rules = change(action, state, line);
  rules.cells[column] = {time_, probability};
}

ProbabilityRules::Cover ProbabilityRules::cover(Index action, Index state) const {
  Cover found;
  for (const Index a : {action, every}) {
    for (const Index s : {state, every}) {
      if (const auto place = rows_.find({a, s}); place != rows_.end())
        found.rules.push_back(&place->second);
    }
  }
  if (found.rules.empty()) return found;
  found.last_filled = std::ranges::max(found.rules, {}, &RowRules::filled_at);
  std::erase_if(found.rules, [&](const RowRules* rules) {
    return rules->changed_at < found.last_filled->filled_at;
  });
  return found;
}

std::uint64_t ProbabilityRules::cost(Index action, Index state, Index columns) const {
  const auto [rules, last_filled] = cover(action, state);
  if (rules.empty()) return 0;
  const Fill& fill = last_filled->fill;
  std::uint64_t cells = 0;
  if (fill.everywhere != nullptr) cells = columns;
  if (fill.on_diagonal != nullptr) cells = 1;
  if (fill.copy != nullptr) cells = fill.copy->size();
  for (const RowRules* some : rules) cells += some->cells.size();
  return cells;
}

SparseRow ProbabilityRules::row(Index action, Index state, Index columns) const {
  const auto [rules, last_filled] = cover(action, state);
  if (rules.empty()) return {};
  const Fill& fill = last_filled->fill;
  SparseRow result = fill.copy != nullptr ? *fill.copy : SparseRow{};
  if (fill.on_diagonal != nullptr) result[state] = fill.on_diagonal;
  for (Index column = 0; fill.everywhere != nullptr && column < columns; ++column) {
    result.emplace_hint(result.end(), column, fill.everywhere);
  }
  std::map<Index, std::uint64_t> set_at;
  for (const RowRules* some : rules) {
    for (const auto& [column, cell] : some->cells) {
      if (cell.time < std::max(last_filled->filled_at, set_at[column])) continue;
      set_at[column] = cell.time;
      result[column] = cell.probability;
    }
  }
  std::erase_if(result, [](const auto& cell) { return cell.second->value.is_zero(); });
  return result;
}

Place ProbabilityRules::line(Index action, Index state) const {
  const std::vector<const RowRules*> rules = cover(action, state).rules;
  return rules.empty() ? 0 : std::ranges::max(rules, {}, &RowRules::changed_at)->line;
}

void RewardRules::set(const Cell& cell, const Rational* reward) {
  cells_[cell] = {++time_, reward};
  patterns_.insert({cell[0] == every, cell[1] == every, cell[2] == every, cell[3] == every});
}

const Rational* RewardRules::find(const Cell& cell) const {
  std::pair<std::uint64_t, const Rational*> latest{0, nullptr};
  for (const Pattern& pattern : patterns_) {
    Cell key = cell;
    for (std::size_t i = 0; i < key.size(); ++i) {
      if (pattern[i]) key[i] = every;
    }
    const auto place = cells_.find(key);
    if (place != cells_.end() && place->second.first > latest.first) latest = place->second;
  }
  return latest.second;
}

bool RewardRules::depends_on_observation() const {
  return std::ranges::any_of(patterns_, [](const Pattern& pattern) { return !pattern[3]; });
}

}  // namespace exactmdp::cassandra
