#include <algorithm>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/csv.hpp"
#include "exactmdp/formats/detail/answer_builder.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/support/detail/wording.hpp"
#include "formats/csv/numbers.hpp"
#include "formats/csv/table.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

class CsvAnswerReader {
 public:
  CsvAnswerReader(std::istream& in, const Model& model, const AnswerOptions& options)
      : table_(in, answer_column_roles()),
        model_(model),
        answer_(model, options),
        rows_(model.visible_state_count()) {
    const AnswerParts parts = options.parts;
    if (q_value_ && (!state_ || !action_)) {
      refuse_line(table_.header_line(), "a column of Q-values needs a state and an action column");
    }
    if (q_value_) {
      q_action_ = std::exchange(action_, std::nullopt);
      probability_.reset();
      return;
    }
    // pandas leaves the heading of its index empty.
    if (!state_ && table_.is_unheaded(0)) state_ = 0;
    if (!value_ && !action_) {
      refuse_line(table_.header_line(),
                  "there is neither a value nor an action column; the headings are " +
                      quote_all(table_.headings()));
    }
    if (parts == AnswerParts::values && value_) {
      action_.reset();
    } else if (parts == AnswerParts::policy && action_) {
      value_.reset();
    } else {
      may_lack_part_ = !value_ || !action_;
    }
    if (!action_) probability_.reset();
    if (!state_ || may_lack_part_) refuse_misspelt_column();
  }

  Answer read() && {
    if (value_) answer_.expect_values();
    if (action_) answer_.expect_policy();
    if (q_value_) answer_.expect_q_values();
    if (!state_) answer_.note_state_order();
    answer_.note_unjudged("columns", unjudged_headings());
    table_.for_each_row([this](const CsvRow& row, Place) {
      if (may_lack_part_) refuse_unheaded_cell(row);
      marks_.observe(cell(row, value_), Grouping::possible);
      marks_.observe(cell(row, q_value_), Grouping::possible);
      marks_.observe(cell(row, probability_), Grouping::impossible);
    });
    table_.for_each_row([this](const CsvRow& row, Place line) {
      const State state = state_of(row);
      rows_[state].line = line;
      with_context([&] { return describe_state(state); }, [&] { read_row(state, row); });
    });
    for (const State state : model_.visible_states()) {
      const StateRows& rows = rows_[state];
      // pandas writes NaN as an empty cell.
      if (value_ && rows.line != 0 && !rows.has_value) answer_.set_value(state, std::nullopt);
      if (rows.actions.empty()) continue;
      with_context([&] { return fmt::format("line {}: {}", rows.line, describe_state(state)); },
                   [&] { answer_.set_actions(state, rows.actions); });
    }
    return std::move(answer_).build();
  }

 private:
  using Position = std::optional<std::size_t>;
  struct StateRows {
    Place line = 0;  // Of the last one.
    bool has_value = false;
    std::vector<WeightedAction> actions;
  };

  static std::string cell(const CsvRow& row, Position column) {
    return column && *column < row.size() ? row[*column] : "";
  }

  /// An answer must not pass because the column with its other half was skipped.
  void refuse_misspelt_column() const {
    for (const std::string& heading : table_.other_headings()) {
      if (role_headed(answer_column_roles(), heading) != nullptr) continue;
      refuse_line(table_.header_line(), "unknown column " + quote(heading) +
                                            "; an answer has state, value, action and probability");
    }
  }

  /// Nor because that column has no heading. The first column may be an index.
  void refuse_unheaded_cell(const CsvRow& row) const {
    for (std::size_t i = 1; i < std::min(row.size(), table_.width()); ++i) {
      if (row[i].empty() || !table_.is_unheaded(i)) continue;
      throw InputError(fmt::format("cell {} has no heading such as value or action", i + 1));
    }
  }

  [[nodiscard]] std::vector<std::string> unjudged_headings() const {
    std::vector<std::string> headings;
    for (std::size_t i = 0; i < table_.width(); ++i) {
      const bool is_read = i == state_ || i == value_ || i == action_ || i == probability_ ||
                           i == q_value_ || i == q_action_;
      if (!is_read && !table_.is_unheaded(i)) headings.push_back(table_.headings()[i]);
    }
    return headings;
  }

  [[nodiscard]] std::string describe_state(State state) const {
    return "state " + quote(model_.state_name(state));
  }

  State state_of(const CsvRow& row) {
    if (state_) return answer_.names().state(name_in_csv_cell(cell(row, state_)));
    if (next_in_order_ == rows_.size())
      throw MisfitError("there are more rows than the model has states");
    return next_in_order_++;
  }

  void read_row(State state, const CsvRow& row) {
    StateRows& rows = rows_[state];
    if (const std::string value = cell(row, value_); !value.empty()) {
      answer_.set_value(state, parse_given_value(marks_.plain(value, Grouping::possible)));
      rows.has_value = true;
    }
    if (q_value_ && answer_.needs_action(state)) {
      const std::string q = marks_.plain(cell(row, q_value_), Grouping::possible);
      answer_.set_q_value(state, name_in_csv_cell(cell(row, q_action_)),
                          parse_given_value(q.empty() ? "nan" : q));
    }
    const std::string action = name_in_csv_cell(cell(row, action_));
    if (action.empty() || !answer_.needs_action(state)) return;
    if (!probability_ && !rows.actions.empty()) {
      throw InputError("it has two actions, but there is no probability column");
    }
    const std::string probability =
        probability_ ? marks_.plain(cell(row, probability_), Grouping::impossible) : "1";
    rows.actions.push_back({action, probability.empty() ? "nan" : probability});
  }

  CsvTable table_;
  const Model& model_;
  AnswerBuilder answer_;
  std::vector<StateRows> rows_;
  CsvNumbers marks_{table_.delimiter()};
  Position state_ = table_.column("state");  // Without it, the rows are in state order.
  Position value_ = table_.column("values");
  Position action_ = table_.column("policy");
  Position probability_ = table_.column("probability");
  Position q_value_ = table_.column("q_values");
  Position q_action_;           // The action column, where it names the action of a Q-value.
  bool may_lack_part_ = false;  // Whether a column that is not understood may be a missing part.
  State next_in_order_ = 0;
};

}  // namespace

Answer read_csv_answer(std::istream& in, const Model& model, const AnswerOptions& options) {
  return CsvAnswerReader(in, model, options).read();
}

void write_csv_answer(std::ostream& out, const Model& model, const std::vector<Extended>& values,
                      const Policy& policy) {
  out << (policy.empty() ? "state,value,decimal\n" : "state,value,decimal,action\n");
  for (const State state : model.visible_states()) {
    const Extended& value = values[state];
    out << csv_cell_of_name(model.state_name(state)) << ',' << to_plain_text(value) << ','
        << (value.is_finite() ? to_decimal(value.finite(), 17) : to_text(value));
    if (!policy.empty()) out << ',' << csv_cell_of_name(model.action_name(policy[state]));
    out << '\n';
  }
}

void write_csv_q_values(std::ostream& out, const Model& model,
                        const std::vector<Extended>& q_values) {
  out << "state,action,q_value\n";
  for (const State state : model.visible_states()) {
    if (model.is_terminal(state)) continue;
    for (const Choice choice : model.choices(state)) {
      out << csv_cell_of_name(model.state_name(state)) << ','
          << csv_cell_of_name(model.action_name(choice)) << ',' << to_plain_text(q_values[choice])
          << '\n';
    }
  }
}

}  // namespace exactmdp
