#include "exactmdp/formats/detail/answer_builder.hpp"

#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "exactmdp/detail/wording.hpp"
#include "exactmdp/formats/answer.hpp"
#include "exactmdp/model/repair.hpp"

namespace exactmdp {

GivenValue parse_given_value(std::string_view text) {
  if (boost::iequals(text, "nan") || boost::iequals(text, "-nan")) return std::nullopt;
  return parse_extended(text);
}

AnswerBuilder::AnswerBuilder(const Model& model, const std::vector<bool>& ends)
    : names_(model), has_value_(model.state_count()), has_action_(model.state_count()) {
  for (const State state : model.states()) {
    needs_action_.push_back(!model.is_terminal(state) && (ends.empty() || !ends[state]));
  }
}

void AnswerBuilder::expect_values() {
  answer_.values.emplace(names_.model().visible_state_count());
}

void AnswerBuilder::expect_policy() {
  answer_.policy = as_stochastic(names_.model(), first_choices(names_.model()));
}

void AnswerBuilder::note_state_order() {
  exactmdp::note_state_order(answer_, names_.model());
}

void AnswerBuilder::note_unjudged(std::string_view kind, std::span<const std::string> names) {
  if (names.empty()) return;
  answer_.notes.push_back(fmt::format("These {} were not judged: {}", kind, quote_all(names)));
}

void AnswerBuilder::set_value(State state, GivenValue value) {
  GivenValue& stored = (*answer_.values)[state];
  if (has_value_[state] && stored != value) throw InputError("it has two different values");
  stored = std::move(value);
  has_value_[state] = true;
}

void AnswerBuilder::set_actions(State state, std::span<const WeightedAction> actions) {
  has_action_[state] = true;
  std::vector<Choice> choices;
  std::vector<WrittenNumber> written;
  for (const auto& [action, probability] : actions) {
    choices.push_back(names_.choice(state, action));
    const GivenValue weight = parse_given_value(probability);
    if (weight && weight->is_finite()) written.push_back(parse_written_number(probability));
  }
  if (written.size() < choices.size()) {
    if (!answer_.policy_undefined_at) answer_.policy_undefined_at = state;
    return;
  }
  const std::vector<Rational> meant = repair_row(written, RowRepair::float32);
  std::vector<Rational>& probability = answer_.policy->probability;
  probability[names_.model().choices(state).front()] = 0;
  for (std::size_t i = 0; i < choices.size(); ++i) probability[choices[i]] += meant[i];
}

Answer AnswerBuilder::build() && {
  const Model& model = names_.model();
  for (const State state : model.visible_states()) {
    if (answer_.values && !has_value_[state]) {
      throw MisfitError("there is no value for state " + quote(model.state_name(state)));
    }
    if (answer_.policy && needs_action_[state] && !has_action_[state]) {
      throw MisfitError("the policy has no action for state " + quote(model.state_name(state)));
    }
  }
  return std::move(answer_);
}

}  // namespace exactmdp
