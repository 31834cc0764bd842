#include "exactmdp/model/row_builder.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {

RowBuilder::RowBuilder(State state_count) : state_count_(checked_model_size(state_count)) {
  if (state_count == 0) throw InputError("the model has no states");
}

RowBuilder::RowBuilder(std::vector<std::string> state_names)
    : RowBuilder(checked_model_size(state_names.size())) {
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : state_names) {
    if (!seen.insert(name).second) throw InputError("two states are named " + quote(name));
  }
  shape_.state_names = std::move(state_names);
}

void RowBuilder::reserve(std::size_t choices, std::size_t transitions) {
  // One more of each for the hidden end state.
  shape_.first_choice.reserve(std::size_t{state_count_} + 2);
  rows_.reserve(choices + 1, transitions + 1);
  shape_.actions.reserve(choices + 1);
}

void RowBuilder::add_state() {
  if (added_states() == state_count_) throw InputError("more states were added than announced");
  open_state(false);
}

void RowBuilder::add_terminal_state() {
  if (added_states() == state_count_) throw InputError("more states were added than announced");
  open_state(true);
}

void RowBuilder::add_choice(const std::string& action, const Rational& reward,
                            const std::vector<Successor>& successors) {
  std::vector<Entry> entries;
  entries.reserve(successors.size());
  for (const auto& [next, probability] : successors) entries.push_back({next, intern(probability)});
  add_interned_choice(action, intern(reward), entries);
}

void RowBuilder::add_interned_choice(const std::string& action, NumberId reward,
                                     std::span<const Entry> successors) {
  if (added_states() == 0) throw InputError("an action was added before any state");
  if (shape_.terminal.back()) refuse(action, "a terminal state can have no action");
  row_sum_.clear();
  for (const Entry& entry : successors) {
    if (rows_[entry.probability].sign() < 0) refuse(action, "a probability is negative");
    row_sum_.add(rows_[entry.probability]);
  }
  if (const Rational sum = row_sum_.value(); sum != 1) {
    refuse(action, fmt::format("the probabilities sum to {}, not 1", to_decimal(sum, 20)));
  }
  for (const auto [next, probability] : successors) {
    if (next >= state_count_ && next != end_of_episode)
      refuse(action, "a successor is not a state");
  }
  const std::uint32_t name = action_names_.intern(action);
  latest_state_with_action_.resize(action_names_.size());
  if (std::exchange(latest_state_with_action_[name], added_states()) == added_states()) {
    refuse(action, "the state already has an action of this name");
  }
  for (const auto [next, probability] : successors) {
    if (next == end_of_episode && !rows_[probability].is_zero()) shape_.has_end_state = true;
    rows_.add(std::min(next, state_count_), probability);
  }
  rows_.end_row(reward);
  shape_.actions.push_back(name);
}

Model RowBuilder::build(const Rational& discount, Objective objective) && {
  if (added_states() != state_count_) throw InputError("fewer states were added than announced");
  if (shape_.has_end_state) open_state(true);
  close_state();
  shape_.action_names = std::move(action_names_).release();
  return {std::make_shared<const ModelShape>(std::move(shape_)),
          rows_of(std::move(rows_).build(), std::move(adjustments_)), discount, objective};
}

std::string RowBuilder::describe_latest_state() const {
  const State state = added_states() - 1;
  return "state " +
         quote(shape_.state_names.empty() ? std::to_string(state) : shape_.state_names[state]);
}

void RowBuilder::refuse(const std::string& action, std::string_view cause) const {
  throw InputError(fmt::format("{}, action {}: {}", describe_latest_state(), quote(action), cause));
}

void RowBuilder::open_state(bool terminal) {
  if (added_states() > 0) close_state();
  const State state = added_states();
  shape_.terminal.push_back(terminal);
  if (!terminal) return;
  rows_.add_loop(state);
  shape_.actions.push_back(action_names_.intern(""));
}

void RowBuilder::close_state() {
  const auto choices = static_cast<Choice>(shape_.actions.size());
  if (choices == shape_.first_choice.back()) {
    throw InputError(describe_latest_state() + " has no action and is not terminal");
  }
  shape_.first_choice.push_back(choices);
}

}  // namespace exactmdp
