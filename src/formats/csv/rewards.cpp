#include "formats/csv/rewards.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "formats/csv/numbers.hpp"
#include "formats/reading.hpp"

namespace exactmdp {

RewardTable::RewardTable(CsvTable& table, const ColumnNames& states, const ColumnNames& actions,
                         ModelBuilder& builder)
    : by_action_(table.column("action").has_value()), by_next_(table.column("next").has_value()) {
  const std::size_t state = table.required_column("state");
  const std::size_t reward = table.required_column("reward");
  if (table.column("probability"))
    refuse_line(table.header_line(),
                "a table of rewards has no probabilities: those belong in the model's table");
  CsvNumbers marks(table.delimiter());
  table.for_each_row([&](const CsvRow& row, Place) {
    table.require_whole(row);
    marks.observe(row[reward], Grouping::possible);
  });
  table.for_each_row([&](const CsvRow& row, Place line) {
    Key key{name_in_csv_cell(states.meant(row[state]))};
    if (by_action_) key[1] = name_in_csv_cell(actions.meant(row[*table.column("action")]));
    if (by_next_) key[2] = name_in_csv_cell(states.meant(row[*table.column("next")]));
    const auto add_row = [&] {
      if (row[reward].empty()) refuse("the reward is empty");
      const NumberId paid = builder.add_number(marks.plain(row[reward], Grouping::possible));
      const auto [place, added] = rows_.try_emplace(key, Row{paid, line});
      if (!added) refuse("line {} has its reward too", place->second.line);
    };
    with_context([&] { return describe(key); }, add_row);
  });
  if (rows_.empty()) refuse("there are no rows under the header");
}

void RewardTable::pay(Key key, InternedOutcome& outcome) {
  if (!by_action_) key[1].clear();
  if (!by_next_) key[2].clear();
  if (const auto place = rows_.find(key); place != rows_.end()) {
    (by_next_ ? outcome.reward : outcome.choice_reward) = place->second.reward;
    place->second.used = true;
    return;
  }
  // Every 0 has the number of no reward.
  if (!first_missing_ && outcome.probability != no_reward) first_missing_ = std::move(key);
}

void RewardTable::require_all_used(const std::vector<std::string>& terminal) const {
  for (const auto& [key, row] : rows_) {
    if (row.used) continue;
    const bool is_terminal = std::ranges::count(terminal, key[0]) > 0;
    if (is_terminal && row.reward == no_reward) continue;
    refuse_line(row.line, "{}",
                describe(key) + (is_terminal ? ": a terminal state can have no reward"
                                             : ": the model has no row for it"));
  }
}

void RewardTable::note_missing_rows(std::vector<std::string>& notes) const {
  if (!first_missing_) return;
  notes.push_back("whatever the reward file leaves out pays 0, such as " +
                  describe(*first_missing_));
}

std::string RewardTable::describe(const Key& key) const {
  return fmt::format("state {}{}{}", quote(key[0]), by_action_ ? ", action " + quote(key[1]) : "",
                     by_next_ ? ", next " + quote(key[2]) : "");
}

}  // namespace exactmdp
