#include "formats/positional_rows.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "exactmdp/model/detail/normal_form.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

std::vector<std::string> in_sorted_order(std::vector<std::string> names) {
  std::ranges::sort(names);
  return names;
}

}  // namespace

void require_mdp_or_chain(std::string_view type) {
  if (type == "MDP" || type == "DTMC") return;
  throw InputError(fmt::format("the model's type is {}; only MDP and DTMC are read", quote(type)));
}

void sort_and_merge(std::vector<State>& states) {
  std::ranges::sort(states);
  states.erase(std::ranges::unique(states).begin(), states.end());
}

void PositionalRows::start_choice(std::string_view name, const Rational& reward) {
  choice_reward_ = reward;
  names_.push_back(name.empty() ? std::to_string(names_.size()) : normal_form(name));
}

void PositionalRows::add(std::uint64_t next, const WrittenNumber& probability, Place line,
                         const Rational& branch_reward) {
  if (choice_of_.size() == outcomes_.size()) outcomes_.emplace_back();
  Outcome& outcome = outcomes_[choice_of_.size()];
  outcome.next = std::to_string(next);
  outcome.probability = probability;
  outcome.reward = branch_reward;
  outcome.choice_reward = choice_reward_;
  outcome.place = line;
  choice_of_.push_back(names_.size() - 1);
}

void PositionalRows::end_state(Place line) {
  const std::string name = std::to_string(state_++);
  for (std::size_t choice = 0; choice < names_.size(); ++choice) {
    if (std::ranges::binary_search(choice_of_, choice)) continue;
    const std::string cause = fmt::format("state {}, action {}: there is no successor", quote(name),
                                          quote(names_[choice]));
    if (line == 0) throw InputError(cause);
    refuse_line(line, cause);
  }
  if (names_.size() > 1) make_names_distinct();
  builder_.declare_state(name, line);
  for (std::size_t i = 0; i < choice_of_.size(); ++i) {
    outcomes_[i].state = name;
    outcomes_[i].action = names_[choice_of_[i]];
    builder_.add(outcomes_[i]);
  }
  names_.clear();
  choice_of_.clear();
}

void PositionalRows::make_names_distinct() {
  const auto add_index = [this](std::size_t choice) {
    names_[choice] += fmt::format("#{}", choice);
  };
  std::vector<std::string> sorted = in_sorted_order(names_);
  for (std::size_t choice = 0; choice < names_.size(); ++choice) {
    if (std::ranges::equal_range(sorted, names_[choice]).size() > 1) add_index(choice);
  }
  // The file itself may use a name such as "go#1". An index on every name settles that.
  sorted = in_sorted_order(names_);
  if (std::ranges::adjacent_find(sorted) == sorted.end()) return;
  for (std::size_t choice = 0; choice < names_.size(); ++choice) add_index(choice);
}

}  // namespace exactmdp
