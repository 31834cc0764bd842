// Which way the tables of an answer lie.
#include <memory>

#include "exactmdp/formats/detail/answer_builder.hpp"
#include "formats/reading.hpp"

namespace exactmdp {

std::optional<bool> AnswerBuilder::evident_row_per_state(AnswerParts part, TableShape shape) const {
  // Arrays from Python may have an entry for the hidden end.
  const auto counts_states = [&](std::size_t count) {
    return count == model_.visible_state_count() || count == model_.state_count();
  };
  const auto counts_steps = [&](std::size_t count) {
    return part == AnswerParts::values ? is_count_of_value_steps(count) : count == horizon_;
  };
  if (!counts_states(shape.rows) || !counts_states(shape.columns)) return counts_states(shape.rows);
  if (!counts_steps(shape.rows) || !counts_steps(shape.columns)) return counts_steps(shape.columns);
  return shape.rows == 1 || shape.columns == 1 ? std::optional(shape.columns == 1) : std::nullopt;
}

bool AnswerBuilder::has_row_per_state(AnswerParts part, TableShape shape,
                                      std::optional<TableShape> other) {
  if (const std::optional<bool> evident = evident_row_per_state(part, shape)) return *evident;
  const bool are_values = part == AnswerParts::values;
  const AnswerParts other_part = are_values ? AnswerParts::policy : AnswerParts::values;
  const bool follows_other = other && evident_row_per_state(other_part, *other).value_or(false);
  const bool by_state = follows_other != transposes_;
  note_square_table(are_values ? "values" : "policies", by_state ? "state" : "step");
  return by_state;
}

bool AnswerBuilder::has_row_per_action(TableShape shape) {
  if (shape.rows != shape.columns || shape.rows == 1) return false;
  note_square_table("Q-values", transposes_ ? "action" : "state");
  return transposes_;
}

void AnswerBuilder::note_square_table(std::string_view part, std::string_view row) {
  has_square_table_ = true;
  answer_.notes.push_back(fmt::format(
      "The table of {} could lie either way, and was read with a row for each {}", part, row));
}

Answer AnswerBuilder::read_either_way(const Model& model, const AnswerOptions& options,
                                      const std::function<Answer(AnswerBuilder&)>& read) {
  AnswerBuilder usual(model, options);
  const auto read_transposed = [&]() -> std::optional<Answer> {
    if (!usual.has_square_table_) return std::nullopt;
    AnswerBuilder other(model, options);
    other.transposes_ = true;
    try {
      return read(other);
    } catch (const InputError&) {
      return std::nullopt;
    }
  };
  Answer answer;
  try {
    answer = read(usual);
  } catch (const MisfitError&) {
    if (std::optional<Answer> only_way = read_transposed()) return *std::move(only_way);
    throw;
  }
  if (std::optional<Answer> other = read_transposed())
    answer.transposed = std::make_shared<const Answer>(*std::move(other));
  return answer;
}

}  // namespace exactmdp
