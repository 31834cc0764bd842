#include <algorithm>
#include <utility>

#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/csv.hpp"
#include "exactmdp/formats/detail/answer_builder.hpp"
#include "formats/csv/numbers.hpp"
#include "formats/csv/table.hpp"
#include "formats/float_names.hpp"
#include "formats/reading.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp {
namespace {

class CsvAnswerReader {
 public:
  CsvAnswerReader(std::istream& in, const Model& model, const AnswerOptions& options)
      : table_(in, answer_column_roles()),
        model_(model),
        answer_(model, options),
        horizon_(options.question.horizon),
        mentions_(model.visible_state_count()) {
    const AnswerParts parts = options.parts;
    if (q_value_ && (!state_ || !action_))
      table_.refuse_header("a column of Q-values needs a state and an action column");
    if (q_value_) {
      q_action_ = std::exchange(action_, std::nullopt);
      probability_.reset();
      step_.reset();
      return;
    }
    // pandas leaves the heading of its index empty.
    if (!state_ && table_.is_unheaded(0)) state_ = 0;
    if (!value_ && !action_)
      table_.refuse_header("there is neither a value nor an action column; the headings are {}",
                           quote_all(table_.headings()));
    if (parts == AnswerParts::values && value_) {
      action_.reset();
    } else if (parts == AnswerParts::policy && action_) {
      value_.reset();
    } else {
      may_lack_part_ = !value_ || !action_;
    }
    if (!action_) probability_.reset();
    if (!horizon_) step_.reset();
    if (!state_ || may_lack_part_) refuse_misspelt_column();
  }

  Answer read() && {
    if (value_) answer_.expect_values();
    if (q_value_) answer_.expect_q_values();
    if (!state_) answer_.note_state_order();
    answer_.note_unjudged("columns", unjudged_headings());
    std::size_t spare_rows = most_entries(model_, horizon_.value_or(0)) + max_extra_entries;
    table_.for_each_row([&](const CsvRow& row, Place) {
      if (spare_rows-- == 0)
        refuse<MisfitError>("there are far more rows than the model has use for");
      if (may_lack_part_) refuse_unheaded_cell(row);
      marks_.observe(cell(row, value_), Grouping::possible);
      marks_.observe(cell(row, q_value_), Grouping::possible);
      marks_.observe(cell(row, probability_), Grouping::impossible);
      first_step_ = std::min(first_step_, step_of(row));
    });
    table_.for_each_row([this](const CsvRow& row, Place line) {
      const State state = state_of(row);
      with_context([&] { return describe_state(state); }, [&] { read_row(state, row, line); });
    });
    for (const State state : model_.visible_states()) {
      // pandas writes NaN as an empty cell.
      if (value_ && mentions_[state] == Mention::without_value)
        answer_.set_value(state, std::nullopt);
    }
    if (action_) set_policies();
    Answer answer = std::move(answer_).build();
    if (has_later_values_) answer.notes.emplace_back("The values of later steps were not judged");
    return answer;
  }

 private:
  using Position = std::optional<std::size_t>;
  enum class Mention : std::uint8_t { none, without_value, with_value };
  struct ActionRow {
    std::uint64_t step;  // From 0.
    State state;
    Place line;
    WeightedAction action;
  };

  static std::string_view cell(const CsvRow& row, Position column) {
    return column ? row[*column] : "";
  }

  /// An answer must not pass because the column with its other half was skipped.
  void refuse_misspelt_column() const {
    for (const std::size_t column : table_.other_columns()) {
      const std::string& heading = table_.headings()[column];
      if (role_headed(answer_column_roles(), heading) != nullptr) continue;
      table_.refuse_header("unknown column {}; an answer has state, value, action and probability",
                           quote(heading));
    }
  }

  /// Nor because that column has no heading. The first column may be an index.
  void refuse_unheaded_cell(const CsvRow& row) const {
    for (std::size_t i = 1; i < std::min(row.size(), table_.width()); ++i) {
      if (row[i].empty() || !table_.is_unheaded(i)) continue;
      refuse("cell {} has no heading such as value or action", i + 1);
    }
  }

  [[nodiscard]] std::vector<std::string> unjudged_headings() const {
    std::vector<std::string> headings;
    for (std::size_t i = 0; i < table_.width(); ++i) {
      const bool is_read = i == state_ || i == value_ || i == action_ || i == probability_ ||
                           i == q_value_ || i == q_action_ || i == step_;
      if (!is_read && !table_.is_unheaded(i)) headings.push_back(table_.headings()[i]);
    }
    return headings;
  }

  [[nodiscard]] std::string describe_state(State state) const {
    return "state " + quote(model_.state_name(state));
  }

  /// The step as it is written. Steps are numbered from 0 or from 1.
  [[nodiscard]] std::uint64_t step_of(const CsvRow& row) const {
    if (!step_) return 0;
    const std::string_view text = row[*step_];
    const std::uint64_t step =
        parse_count(integer_saved_as_float(text).value_or(std::string(text)), "the step");
    if (step <= *horizon_) return step;
    refuse<MisfitError>("there is a step {}, and the horizon is {}", step, *horizon_);
  }

  State state_of(const CsvRow& row) {
    if (state_) return answer_.names().state(name_in_csv_cell(cell(row, state_)));
    if (next_in_order_ == mentions_.size())
      refuse<MisfitError>("there are more rows than the model has states");
    return next_in_order_++;
  }

  void read_row(State state, const CsvRow& row, Place line) {
    const std::uint64_t step = step_of(row) - first_step_;
    const std::string_view value = cell(row, value_);
    if (step > 0) {
      has_later_values_ = has_later_values_ || !value.empty();
    } else if (!value.empty()) {
      answer_.set_value(state, parse_answer_number(marks_.plain(value, Grouping::possible)));
      mentions_[state] = Mention::with_value;
    } else if (mentions_[state] == Mention::none) {
      mentions_[state] = Mention::without_value;
    }
    step_count_ = std::max(step_count_, step + 1);
    if (!answer_.needs_action(state)) return;
    if (q_value_) {
      const std::string_view q = marks_.plain(cell(row, q_value_), Grouping::possible);
      answer_.set_q_value(state, name_in_csv_cell(cell(row, q_action_)),
                          parse_answer_number(q.empty() ? "nan" : q));
    }
    const std::string action = name_in_csv_cell(cell(row, action_));
    if (!action_ || (action.empty() && !has_nameless_action(state))) return;
    const std::string_view probability =
        probability_ ? marks_.plain(cell(row, probability_), Grouping::impossible) : "1";
    action_rows_.push_back(
        {step, state, line, {action, std::string(probability.empty() ? "nan" : probability)}});
  }

  [[nodiscard]] bool has_nameless_action(State state) const {
    return std::ranges::any_of(model_.choices(state),
                               [&](Choice choice) { return model_.action_name(choice).empty(); });
  }

  void set_policies() {
    const auto place = [](const ActionRow& row) { return std::pair(row.step, row.state); };
    if (!std::ranges::is_sorted(action_rows_, {}, place))
      std::ranges::stable_sort(action_rows_, {}, place);
    std::vector<WeightedAction> actions;
    auto row = action_rows_.begin();
    for (std::uint64_t step = 0; step < step_count_; ++step) {
      step_ ? answer_.expect_step() : answer_.expect_policy();
      for (; row != action_rows_.end() && row->step == step; ++row) {
        actions.push_back(std::move(row->action));
        if (row + 1 != action_rows_.end() && place(row[1]) == place(*row)) continue;
        with_context(
            [&] { return fmt::format("line {}: {}", row->line, describe_state(row->state)); },
            [&] { set_actions(row->state, actions); });
        actions.clear();
      }
    }
  }

  void set_actions(State state, std::span<const WeightedAction> actions) {
    if (!probability_ && actions.size() > 1)
      refuse("it has two actions, but there is no probability column");
    answer_.set_actions(state, actions);
  }

  CsvTable table_;
  const Model& model_;
  AnswerBuilder answer_;
  std::optional<std::uint64_t> horizon_;
  std::vector<Mention> mentions_;  // By state, in the first step.
  std::vector<ActionRow> action_rows_;
  std::uint64_t first_step_ = 1;
  std::uint64_t step_count_ = 1;
  bool has_later_values_ = false;
  CsvNumbers marks_{table_.delimiter()};
  Position state_ = table_.column("state");  // Without it, the rows are in state order.
  Position value_ = table_.column("values");
  Position action_ = table_.column("policy");
  Position probability_ = table_.column("probability");
  Position step_ = table_.column("step");
  Position q_value_ = table_.column("q_values");
  Position q_action_;           // The action column, where it names the action of a Q-value.
  bool may_lack_part_ = false;  // Whether a column that is not understood may be a missing part.
  State next_in_order_ = 0;
};

}  // namespace

Answer read_csv_answer(std::istream& in, const Model& model, const AnswerOptions& options) {
  const DefaultFloatEnvironment environment;
  return CsvAnswerReader(in, model, options).read();
}

}  // namespace exactmdp
