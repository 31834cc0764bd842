#include <algorithm>
#include <charconv>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>

#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/detail/answer_builder.hpp"
#include "exactmdp/model/repair.hpp"
#include "exactmdp/number/print.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

/// The judge takes about 50 bytes for each.
constexpr std::size_t max_values_of_steps = 100'000'000;

GivenValue value_meant_by(AnswerNumber number) {
  const double* x = std::get_if<double>(&number);
  return x != nullptr ? given_value(*x) : std::get<GivenValue>(std::move(number));
}

}  // namespace

GivenValue parse_given_value(std::string_view text) {
  const bool is_word = !text.empty() && text.back() > '9';
  if (is_word && (boost::iequals(text, "nan") || boost::iequals(text, "-nan") || text == "NA"))
    return std::nullopt;
  return parse_extended(text);
}

AnswerNumber parse_answer_number(std::string_view text) {
  double x = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), x);
  if (status != std::errc{} || end != text.end() || std::isnan(x)) return parse_given_value(text);
  // No two decimals of 15 digits round to the same normal double, so such a one is its shortest
  // decimal. The last spelling is Python's.
  const bool is_meant = std::isinf(x)
                            ? text.ends_with("inf") || text.ends_with("Infinity")
                            : (text.size() <= 15 && (x == 0 || std::isnormal(x))) ||
                                  text == to_shortest_decimal(x) || text == fmt::format("{}", x);
  return is_meant ? AnswerNumber(x) : parse_given_value(text);
}

void AnswerBuilder::Column::set(std::size_t index, AnswerNumber number) {
  lacks[index] = false;
  const GivenValue* value = std::get_if<GivenValue>(&number);
  if (!doubles_.empty() && (value == nullptr || !*value)) {
    doubles_[index] = value == nullptr ? std::get<double>(number) : NAN;
    return;
  }
  for (const double x : std::exchange(doubles_, {})) exact_.push_back(given_value(x));
  exact_[index] = value_meant_by(std::move(number));
}

GivenValue AnswerBuilder::Column::at(std::size_t index) const {
  return doubles_.empty() ? exact_[index] : given_value(doubles_[index]);
}

GivenValues AnswerBuilder::Column::release() {
  return doubles_.empty() ? GivenValues(std::move(exact_)) : GivenValues(std::move(doubles_));
}

AnswerBuilder::AnswerBuilder(const Model& model, const AnswerOptions& options)
    : model_(model),
      is_final_(final_states(model, options.question)),
      horizon_(options.question.horizon),
      question_(options.question),
      may_omit_(options.states != JudgedStates::all) {}

void AnswerBuilder::expect_values(std::size_t steps) {
  if (steps > 1 && !horizon_)
    refuse<MisfitError>("values for each step need a {}", spelt_option("horizon"));
  if (!is_count_of_value_steps(steps)) {
    refuse<MisfitError>(
        "there are values for {} steps, and a horizon of {} has {} or, with its end, {}", steps,
        horizon_.value_or(0), horizon_.value_or(0), horizon_.value_or(0) + 1);
  }
  if (steps > 1 && steps > max_values_of_steps / model_.visible_state_count())
    refuse<LimitError>("the values of all steps are more than the limit of {}",
                       max_values_of_steps);
  values_.assign(steps, Column(model_.visible_state_count()));
}

void AnswerBuilder::expect_policy() {
  finish_policy();
  reading_ = Reading::policy;
  policy_ = first_choices(model_);
  lacks_action_ = is_final_;
  lacks_action_.flip();
  is_undefined_.assign(is_final_.size(), false);
}

void AnswerBuilder::expect_step() {
  if (!horizon_) refuse<MisfitError>("a policy for each step needs a {}", spelt_option("horizon"));
  expect_policy();
  reading_ = Reading::step;
}

void AnswerBuilder::expect_q_values() {
  q_values_.emplace(model_.choice_count());
}

std::string AnswerBuilder::advice_on_omissions() const {
  if (model_.starts().empty()) return "";
  return fmt::format("; judging with {} needs only what matters from the start",
                     spelt_option("states", "start"));
}

void AnswerBuilder::finish_values() {
  for (std::size_t step = 0; step < values_.size(); ++step) {
    Column& column = values_[step];
    const auto lacking = std::find(column.lacks.begin(), column.lacks.end(), true);
    if (!may_omit_ && lacking != column.lacks.end()) {
      refuse<MisfitError>(
          "there is no value for state {}{}",
          quote(model_.state_name(static_cast<State>(lacking - column.lacks.begin()))),
          step == 0 ? advice_on_omissions() : fmt::format(" at step {}", step));
    }
    // A later value that is left out stays NaN, and so fails if it is judged.
    if (step > 0) answer_.later_values.push_back(column.release());
  }
  if (values_.empty()) return;
  answer_.values = values_.front().release();
  if (may_omit_) answer_.omitted.values = std::move(values_.front().lacks);
}

void AnswerBuilder::finish_policy() {
  if (reading_ == Reading::nothing) return;
  for (const State state : model_.states()) {
    if (!lacks_action_[state]) continue;
    const bool has_choice = model_.choices(state).size() > 1;
    if (has_choice && is_indifferent_.empty())
      is_indifferent_ = indifferent_states(model_, question_);
    lacks_action_[state] = has_choice && !is_indifferent_[state];
  }
  const auto lacking = std::find(lacks_action_.begin(), lacks_action_.end(), true);
  if (!may_omit_ && lacking != lacks_action_.end()) {
    refuse<MisfitError>(
        "{} has no action for state {}{}",
        reading_ == Reading::step ? fmt::format("policy {}", answer_.policies.size())
                                  : "the policy",
        quote(model_.state_name(static_cast<State>(lacking - lacks_action_.begin()))),
        advice_on_omissions());
  }
  if (reading_ == Reading::policy) answer_.policy = as_stochastic_step(model_, policy_);
  if (reading_ == Reading::step) {
    if (answer_.policies.empty()) answer_.omitted = {};  // Those of `policy`.
    answer_.policies.push_back(std::move(policy_));
  }
  if (may_omit_) answer_.omitted.actions.push_back(lacks_action_);
  answer_.omitted.undefined_actions.push_back(is_undefined_);
  reading_ = Reading::nothing;
}

void AnswerBuilder::note_state_order() {
  exactmdp::note_state_order(answer_, model_);
}

void AnswerBuilder::note_unjudged(std::string_view kind, std::span<const std::string> names) {
  if (names.empty()) return;
  answer_.notes.push_back(fmt::format("These {} were ignored: {}", kind, quote_all(names)));
}

void AnswerBuilder::set_value(State state, AnswerNumber value, std::size_t step) {
  Column& column = values_[step];
  if (!column.lacks[state] && column.at(state) != value_meant_by(value))
    refuse("it has two different values");
  column.set(state, std::move(value));
}

void AnswerBuilder::set_all_values(const GivenValue& value) {
  if (question_.criterion != Criterion::average)
    refuse<MisfitError>(
        "one number stands for all values only under {}; to judge the value of one state, give it "
        "by that state's name, with {}",
        spelt_option("criterion", "average"), spelt_option("states", "start"));
  for (const State state : model_.visible_states()) set_value(state, value);
}

void AnswerBuilder::set_q_value(State state, std::string_view action, AnswerNumber value) {
  const Choice choice = names().choice(state, action);
  if (!q_values_->lacks[choice]) refuse("action {} has two Q-values", quote(action));
  q_values_->set(choice, std::move(value));
}

void AnswerBuilder::set_q_row(State state, std::span<const AnswerNumber> row) {
  if (!numbers_ && !numbers_.emplace(model_).are_own_names()) {
    const auto names = std::views::values(numbers_->names());
    answer_.notes.push_back("Rows of Q-values were read with the actions in the order " +
                            quote_all(std::vector(names.begin(), names.end())));
  }
  std::vector<Choice> choices(model_.choices(state).begin(), model_.choices(state).end());
  std::ranges::sort(choices, {}, [&](Choice choice) { return numbers_->of(choice); });
  const std::size_t count = numbers_->count();
  const bool by_number = numbers_->are_own_names() ? row.size() >= count : row.size() == count;
  const bool by_rank = !by_number && row.size() == numbers_->names().size();  // Numbers have gaps.
  if (!by_number && !by_rank && row.size() != choices.size())
    refuse<MisfitError>("the row has {} Q-values, and the state has {} actions", row.size(),
                        choices.size());
  auto action = numbers_->names().begin();
  for (std::size_t rank = 0, own = 0; const Choice choice : choices) {
    for (; by_rank && action->first < numbers_->of(choice); ++action) ++rank;
    q_values_->set(choice, row[by_number ? numbers_->of(choice) : by_rank ? rank : own++]);
  }
  static const std::string passed_over = "Q-values of actions that a state lacks were not judged";
  if (row.size() > choices.size() && std::ranges::count(answer_.notes, passed_over) == 0) {
    answer_.notes.push_back(passed_over);
  }
}

void AnswerBuilder::set_actions(State state, std::span<const WeightedAction> actions) {
  Policy* sure = std::get_if<Policy>(&policy_);
  lacks_action_[state] = false;
  if (sure != nullptr && actions.size() == 1 && actions.front().probability == "1") {
    (*sure)[state] = names().choice(state, actions.front().action);
    return;
  }
  std::vector<Choice> choices;
  std::vector<WrittenNumber> written;
  for (const auto& [action, probability] : actions) {
    choices.push_back(names().choice(state, action));
    const GivenValue weight = parse_given_value(probability);
    if (weight && weight->is_finite()) written.push_back(parse_written_number(probability));
  }
  if (written.size() < choices.size()) {
    if (!answer_.policy_undefined_at) answer_.policy_undefined_at = state;
    is_undefined_[state] = true;
    return;
  }
  const std::vector<Rational> meant = repair_row(written, RowRepair::float32);
  if (sure != nullptr) {
    if (choices.size() == 1) {
      (*sure)[state] = choices.front();
      return;
    }
    policy_ = as_stochastic(model_, *sure);
  }
  std::vector<Rational>& probability = std::get<1>(policy_).probability;
  probability[model_.choices(state).front()] = 0;
  for (std::size_t i = 0; i < choices.size(); ++i) probability[choices[i]] += meant[i];
}

Answer AnswerBuilder::build() && {
  finish_policy();
  if (!answer_.policy_undefined_at) answer_.omitted.undefined_actions.clear();
  if (!answer_.policies.empty() && answer_.policies.size() != horizon_) {
    const std::uint64_t count = answer_.policies.size();
    refuse<MisfitError>(
        "there are {} policies, and the horizon is {}{}", count, *horizon_,
        count + 1 == *horizon_ || count == *horizon_ + 1 ? ": the solver's may be off by one" : "");
  }
  finish_values();
  if (q_values_) answer_.q_values = q_values_->release();
  if (may_omit_) {
    if (q_values_) answer_.omitted.q_values = std::move(q_values_->lacks);
    return std::move(answer_);
  }
  for (const State state : model_.visible_states()) {
    for (const Choice choice : model_.choices(state)) {
      if (!q_values_ || is_final_[state] || !q_values_->lacks[choice]) continue;
      refuse<MisfitError>("there is no Q-value for state {}, action {}",
                          quote(model_.state_name(state)), quote(model_.action_name(choice)));
    }
  }
  return std::move(answer_);
}

}  // namespace exactmdp
