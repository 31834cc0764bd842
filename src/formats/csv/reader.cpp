#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/formats/csv.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/support/detail/wording.hpp"
#include "formats/csv/numbers.hpp"
#include "formats/csv/rewards.hpp"
#include "formats/csv/table.hpp"
#include "formats/float_names.hpp"
#include "formats/model_source.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

/// The headings of a table, and craam's `idoutcome`, which numbers the models that share one.
Roles model_roles(const ReadOptions& options) {
  Roles roles = with_chosen_headings(transition_roles(), options.columns);
  roles.push_back({"idoutcome", {"idoutcome"}});
  return roles;
}

/// Other columns may hold remarks, but these would change the model if they were read.
void check_other_columns(const CsvTable& table, std::string_view owner,
                         std::vector<std::string>& notes) {
  const std::vector<std::string> others = table.other_headings();
  for (const std::string& written : others) {
    const std::string heading = folded(written);
    if (heading == "done" || heading == "terminated" || heading == "terminal") {
      refuse_line(table.header_line(), "the column " + quote(written) +
                                           " is not read: leave next empty where the episode ends");
    }
    if (heading == "discount" || heading == "gamma" || heading == "objective") {
      refuse_line(table.header_line(),
                  "the column " + quote(written) +
                      " is not read: remove it, and give --discount or --objective");
    }
  }
  if (!others.empty())
    notes.push_back(fmt::format("these columns{} are ignored: {}", owner, quote_all(others)));
}

void require_one_model(const CsvTable& table) {
  const std::optional<std::size_t> column = table.column("idoutcome");
  if (!column) return;
  std::optional<std::string> first;
  table.for_each_row([&](const CsvRow& row, Place) {
    table.require_whole(row);
    if (!first) first = row[*column];
    if (row[*column] == *first) return;
    throw InputError(
        fmt::format("idoutcome is {} here and {} above, so the table holds several models: keep "
                    "the rows of one",
                    quote(row[*column]), quote(*first)));
  });
}

class CsvModelReader {
 public:
  CsvModelReader(std::istream& in, const ReadOptions& options)
      : options_(options), table_(in, roles_) {}

  ModelFile read() && {
    require_one_source_of_rewards();
    check_other_columns(table_, "", source_.notes);
    require_one_model(table_);
    table_.for_each_row([this](const CsvRow& row, Place) { observe(row); });
    settle_names_in_options();
    cross_off_chosen_headings(table_);
    if (options_.reward_file)
      read_file(*options_.reward_file, [this](std::istream& in) { read_rewards(in); });
    if (!options_.columns.empty()) {
      const auto& [role, heading] = *options_.columns.begin();
      refuse_line(table_.header_line(),
                  fmt::format("--column names {} for {}, but the headings are {}", quote(heading),
                              role, quote_all(table_.headings())));
    }

    table_.for_each_row([this](const CsvRow& row, Place line) { add_outcome(row, line); });
    if (!has_rows_) throw InputError("there are no rows under the header");
    if (rewards_) {
      with_context([&] { return printable(options_.reward_file->string()); },
                   [&] { rewards_->require_all_used(options_.terminal); });
      rewards_->note_missing_rows(source_.notes);
    }
    return finish_model(std::move(source_), options_);
  }

 private:
  void require_one_source_of_rewards() const {
    if (reward_ && options_.reward_file) {
      refuse_line(table_.header_line(),
                  fmt::format("the column {} holds rewards, and so does --reward-file: keep one",
                              quote(table_.headings()[*reward_])));
    }
    const bool asks_for_probability = options_.target && !options_.reward;
    if (reward_ || options_.reward_file || asks_for_probability) return;
    refuse_line(table_.header_line(),
                fmt::format(R"(the header has no column "reward"; the headings are {}: say which )"
                            "it is with --column reward=HEADING, or give --reward-file",
                            quote_all(table_.headings())));
  }

  /// What a name or a number means can depend on any other row.
  void observe(const CsvRow& row) {
    table_.require_whole(row);
    states_.observe(row[state_]);
    actions_.observe(row[action_]);
    marks_.observe(row[probability_], Grouping::impossible);
    if (reward_) marks_.observe(row[*reward_], Grouping::possible);
  }

  void settle_names_in_options() {
    for (std::string& state : options_.terminal) {
      states_.keep(state);
      state = states_.meant(state);
    }
    for (std::string& label : options_.avoid) label = states_.meant(label);
    if (options_.target) options_.target = states_.meant(*options_.target);
  }

  /// A chosen heading need stand in only one of the two tables.
  void cross_off_chosen_headings(const CsvTable& table) {
    std::erase_if(options_.columns, [&](const auto& chosen) {
      const std::optional<std::size_t> column = table.column(chosen.first);
      return column && folded(table.headings()[*column]) == folded(chosen.second);
    });
  }

  void read_rewards(std::istream& in) {
    const CsvTable table(in, roles_);
    rewards_.emplace(table, states_, actions_);
    check_other_columns(table, " of the reward file", source_.notes);
    require_one_model(table);
    cross_off_chosen_headings(table);
  }

  WrittenNumber number(const char* role, const std::string& cell, Grouping grouping) const {
    if (cell.empty()) throw InputError(fmt::format("{} is empty", role));
    return with_context([&] { return role; },
                        [&] { return parse_written_number(marks_.plain(cell, grouping)); });
  }

  [[nodiscard]] std::string state_in(const std::string& cell) const {
    return name_in_csv_cell(states_.meant(cell));
  }

  [[nodiscard]] std::string action_in(const std::string& cell) const {
    return name_in_csv_cell(actions_.meant(cell));
  }

  NameId intern_state(const std::string& cell, Place line) {
    // Digits mean themselves.
    if (as_count(cell)) return source_.builder.intern_state(cell, line);
    return state_ids_.look_up(cell,
                              [&] { return source_.builder.intern_state(state_in(cell), line); });
  }

  void read_numbers(const CsvRow& row, InternedOutcome& outcome) {
    ModelBuilder& builder = source_.builder;
    const std::string& probability = row[probability_];
    outcome.probability = probability_ids_.look_up(probability, [&] {
      return builder.intern_probability(
          number("the probability", probability, Grouping::impossible));
    });
    if (!reward_) return;
    outcome.reward = reward_ids_.look_up(row[*reward_], [&] {
      return builder.intern_reward(number("the reward", row[*reward_], Grouping::possible).value);
    });
  }

  void add_outcome(const CsvRow& row, Place line) {
    const std::string& state = row[state_];
    const std::string& action = row[action_];
    const std::string& next = row[next_];
    if (state.empty()) throw InputError("the state is empty");
    if (action.empty()) throw InputError("the action is empty");
    ModelBuilder& builder = source_.builder;
    const auto intern_action = [&] { return builder.intern_action(action_in(action)); };
    InternedOutcome outcome{.state = intern_state(state, line),
                            .action = action_ids_.look_up(action, intern_action),
                            .next = next.empty() ? end_of_episode : intern_state(next, line),
                            .place = line};
    with_context([&] { return describe_choice(state_in(state), action_in(action)); },
                 [&] { read_numbers(row, outcome); });
    if (rewards_)
      rewards_->pay({state_in(state), action_in(action), state_in(next)}, outcome, builder);
    builder.add_interned(outcome);
    has_rows_ = true;
  }

  ReadOptions options_;
  Roles roles_ = model_roles(options_);
  CsvTable table_;
  std::size_t state_ = table_.required_column("state");
  std::size_t action_ = table_.required_column("action");
  std::size_t next_ = table_.required_column("next");
  std::size_t probability_ = table_.required_column("probability");
  std::optional<std::size_t> reward_ = table_.column("reward");
  std::optional<RewardTable> rewards_;
  ColumnNames states_;
  ColumnNames actions_;
  CsvNumbers marks_{table_.delimiter()};
  TextCache state_ids_;  // These four are by cell.
  TextCache action_ids_;
  TextCache probability_ids_;
  TextCache reward_ids_;
  ModelSource source_;
  bool has_rows_ = false;
};

}  // namespace

ModelFile read_csv_model(std::istream& in, const ReadOptions& options) {
  return CsvModelReader(in, options).read();
}

}  // namespace exactmdp
