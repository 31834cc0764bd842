/// \file
/// Builds an answer from its entries, whatever their format.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/detail/action_numbers.hpp"
#include "exactmdp/formats/detail/name_index.hpp"
#include "exactmdp/number/parse.hpp"

namespace exactmdp {

/// Reads a number, an infinity or NaN.
GivenValue parse_given_value(std::string_view text);

/// A value, or a double that means it, which is far cheaper.
using AnswerNumber = std::variant<GivenValue, double>;

/// parse_given_value(), as a double where one means the same.
AnswerNumber parse_answer_number(std::string_view text);

/// An action's name, and the text of its probability.
struct WeightedAction {
  std::string action;
  std::string probability = "1";
};

/// The size of a table whose rows and columns have no names.
struct TableShape {
  std::size_t rows;
  std::size_t columns;
};

/// Takes each state's value and actions once, in any order.
class AnswerBuilder {
 public:
  AnswerBuilder(const Model& model, const AnswerOptions& options);

  /// Returns `read(builder)`. If a table could lie either way, a second call gives
  /// Answer::transposed, or the answer itself if only that way fits the model.
  static Answer read_either_way(const Model& model, const AnswerOptions& options,
                                const std::function<Answer(AnswerBuilder&)>& read);
  /// For the values or the policies of all steps. A table that could lie either way lies as that of
  /// the `other` of these two parts does, and else has a row for each step.
  bool has_row_per_state(AnswerParts part, TableShape shape, std::optional<TableShape> other);
  /// For Q-values, which as a rule have a row for each state.
  bool has_row_per_action(TableShape shape);

  /// It is built at the first call, which an answer in arrays never makes.
  const NameIndex& names() { return names_ ? *names_ : names_.emplace(model_); }
  [[nodiscard]] bool needs_action(State state) const { return !is_final_[state]; }
  [[nodiscard]] bool may_omit() const { return may_omit_; }

  /// Says that the answer has this part, even if no entry follows.
  void expect_values(std::size_t steps = 1);
  void expect_policy();
  void expect_q_values();
  /// Starts the policy of the next step, which set_actions() then fills.
  void expect_step();

  /// Says that entries were matched to the states by their position.
  void note_state_order();
  /// Names what the answer holds besides. `kind` is "keys" or "columns".
  void note_unjudged(std::string_view kind, std::span<const std::string> names);

  void set_value(State state, AnswerNumber value, std::size_t step = 0);
  /// Gives every state this value, which only a gain may do.
  void set_all_values(const GivenValue& value);
  /// These three are for a state that needs an action.
  void set_q_value(Choice choice, AnswerNumber value) { q_values_->set(choice, std::move(value)); }
  void set_q_value(State state, std::string_view action, AnswerNumber value);
  /// A row has an entry for each action number from 0, or for each action of the model, or for
  /// each of the state's own. They stand in the order of their ActionNumbers.
  void set_q_row(State state, std::span<const AnswerNumber> row);
  /// For a state that needs an action. Probabilities rounded to single precision are repaired.
  void set_actions(State state, std::span<const WeightedAction> actions);

  /// Throws MisfitError if a state was left out that may not be. A policy may leave out the
  /// states that have one action, and indifferent_states().
  Answer build() &&;

 private:
  /// Holds doubles until it is given anything else.
  class Column {
   public:
    explicit Column(std::size_t size) : lacks(size, true), doubles_(size, NAN) {}

    void set(std::size_t index, AnswerNumber number);
    [[nodiscard]] GivenValue at(std::size_t index) const;
    GivenValues release();

    std::vector<bool> lacks;

   private:
    std::vector<double> doubles_;
    std::vector<GivenValue> exact_;
  };

  /// The first step alone, all steps, or all steps and the end.
  [[nodiscard]] bool is_count_of_value_steps(std::size_t count) const {
    return count == 1 || count == horizon_ || count - 1 == horizon_;
  }
  [[nodiscard]] std::optional<bool> evident_row_per_state(AnswerParts part, TableShape shape) const;
  void note_square_table(std::string_view part, std::string_view row);
  [[nodiscard]] std::string advice_on_omissions() const;
  void finish_values();
  void finish_policy();

  const Model& model_;
  std::optional<NameIndex> names_;
  Answer answer_;
  std::vector<bool> is_final_;
  std::optional<std::uint64_t> horizon_;
  Question question_;
  bool may_omit_;
  bool has_square_table_ = false;
  bool transposes_ = false;           // Whether such a table is read the unusual way.
  std::vector<bool> is_indifferent_;  // Empty until a policy leaves out a state with a choice.
  std::vector<Column> values_;        // By step.
  std::optional<Column> q_values_;
  // The policy that is being read. Its probabilities are made only if it draws at random.
  enum class Reading { nothing, policy, step } reading_ = Reading::nothing;
  StepPolicy policy_;
  std::vector<bool> lacks_action_;
  std::vector<bool> is_undefined_;
  std::optional<ActionNumbers> numbers_;  // It is built for the first row of Q-values.
};

}  // namespace exactmdp
