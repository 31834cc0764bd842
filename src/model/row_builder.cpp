#include "exactmdp/model/row_builder.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

State checked_size(std::size_t size) {
  if (size > max_model_size) {
    throw LimitError(
        fmt::format("a model holds at most {} states, and as many transitions", max_model_size));
  }
  return static_cast<State>(size);
}

}  // namespace

RowBuilder::RowBuilder(State state_count) : state_count_(checked_size(state_count)) {
  if (state_count == 0) throw InputError("the model has no states");
}

RowBuilder::RowBuilder(std::vector<std::string> state_names)
    : RowBuilder(checked_size(state_names.size())) {
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : state_names) {
    if (!seen.insert(name).second) throw InputError("two states are named " + quote(name));
  }
  table_.state_names = std::move(state_names);
}

void RowBuilder::reserve(std::size_t choices, std::size_t transitions) {
  // One more of each for the hidden end state.
  table_.first_choice.reserve(std::size_t{state_count_} + 2);
  table_.first_entry.reserve(std::size_t{checked_size(choices)} + 2);
  table_.rewards.reserve(choices + 1);
  table_.actions.reserve(choices + 1);
  table_.entries.reserve(std::size_t{checked_size(transitions)} + 1);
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
  if (table_.terminal.back()) refuse(action, "a terminal state can have no action");
  row_sum_.clear();
  for (const Entry& entry : successors) {
    if (numbers_[entry.probability].sign() < 0) refuse(action, "a probability is negative");
    row_sum_.add(numbers_[entry.probability]);
  }
  if (const Rational sum = row_sum_.value(); sum != 1) {
    refuse(action, fmt::format("the probabilities sum to {}, not 1", to_decimal(sum, 20)));
  }
  add_distribution(action, reward, successors);
}

void RowBuilder::set_adjustments(RowAdjustments adjustments,
                                 std::shared_ptr<const WrittenModel> written) {
  table_.adjustments = std::move(adjustments);
  table_.written = std::move(written);
}

Model RowBuilder::build(const Rational& discount, Objective objective) && {
  if (added_states() != state_count_) throw InputError("fewer states were added than announced");
  if (table_.has_end_state) open_state(true);
  close_state();
  table_.numbers = std::move(numbers_).release();
  table_.action_names = std::move(action_names_).release();
  return Model::of_table(std::make_shared<const ModelTable>(std::move(table_)), discount,
                         objective);
}

std::string RowBuilder::describe_latest_state() const {
  const State state = added_states() - 1;
  return "state " +
         quote(table_.state_names.empty() ? std::to_string(state) : table_.state_names[state]);
}

void RowBuilder::refuse(const std::string& action, std::string_view cause) const {
  throw InputError(fmt::format("{}, action {}: {}", describe_latest_state(), quote(action), cause));
}

/// Adds a choice whose probabilities are known to be a distribution.
void RowBuilder::add_distribution(const std::string& action, NumberId reward,
                                  std::span<const Entry> successors) {
  for (const auto [next, probability] : successors) {
    if (next >= state_count_ && next != end_of_episode)
      refuse(action, "a successor is not a state");
  }
  const std::uint32_t name = action_names_.intern(action);
  latest_state_with_action_.resize(action_names_.size(), end_of_episode);
  if (std::exchange(latest_state_with_action_[name], added_states()) == added_states()) {
    refuse(action, "the state already has an action of this name");
  }
  store_row(name, reward, successors);
}

void RowBuilder::store_row(std::uint32_t action, NumberId reward,
                           std::span<const Entry> successors) {
  sorted_row_.assign(successors.begin(), successors.end());
  const auto by_successor = [](Entry a, Entry b) { return a.next < b.next; };
  if (!std::ranges::is_sorted(sorted_row_, by_successor))
    std::ranges::sort(sorted_row_, by_successor);
  for (auto entry = sorted_row_.begin(); entry != sorted_row_.end();) {
    Entry merged = *entry++;
    if (entry != sorted_row_.end() && entry->next == merged.next) {
      Rational sum = numbers_[merged.probability];
      for (; entry != sorted_row_.end() && entry->next == merged.next; ++entry) {
        sum += numbers_[entry->probability];
      }
      merged.probability = intern(sum);
    }
    if (numbers_[merged.probability].is_zero()) continue;
    if (merged.next == end_of_episode) {
      merged.next = state_count_;
      table_.has_end_state = true;
    }
    table_.entries.push_back(merged);
  }
  table_.first_entry.push_back(checked_size(table_.entries.size()));
  table_.rewards.push_back(reward);
  table_.actions.push_back(action);
}

void RowBuilder::open_state(bool terminal) {
  if (added_states() > 0) close_state();
  const State state = added_states();
  table_.terminal.push_back(terminal);
  if (terminal) store_row(action_names_.intern(""), intern(0), std::array{Entry{state, intern(1)}});
}

void RowBuilder::close_state() {
  const auto choices = static_cast<Choice>(table_.rewards.size());
  if (choices == table_.first_choice.back()) {
    throw InputError(describe_latest_state() + " has no action and is not terminal");
  }
  table_.first_choice.push_back(choices);
}

}  // namespace exactmdp
