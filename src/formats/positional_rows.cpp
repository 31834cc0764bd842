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
  refuse("the model's type is {}; only MDP and DTMC are read", quote(type));
}

void sort_and_merge(std::vector<State>& states) {
  std::ranges::sort(states);
  states.erase(std::ranges::unique(states).begin(), states.end());
}

void PositionalRows::start_choice(std::string_view name, NumberId reward) {
  if (!choices_.empty() && choices_.back().branch_count == 0) refuse("{}", lack_of_successor());
  choices_.push_back({reward});
  names_.push_back(name.empty() ? std::to_string(names_.size()) : normal_form(name));
}

void PositionalRows::add_loop(NumberId reward, Place line) {
  start_choice("", reward);
  add(state_, builder_.intern_probability({.value = 1}), line);
}

std::string PositionalRows::lack_of_successor() const {
  return describe_choice(std::to_string(state_), names_.back()) + ": there is no successor";
}

void PositionalRows::end_state(Place line) {
  if (!choices_.empty() && choices_.back().branch_count == 0) {
    if (line == 0) refuse("{}", lack_of_successor());
    refuse_line(line, "{}", lack_of_successor());
  }
  make_names_distinct();
  builder_.declare_state(std::to_string(state_), line);
  const NameId state = builder_.intern_numbered_state(state_++, line);
  auto branch = branches_.begin();
  for (std::size_t choice = 0; choice < names_.size(); ++choice) {
    const NameId action = builder_.intern_action(names_[choice]);
    for (std::size_t i = 0; i < choices_[choice].branch_count; ++i, ++branch) {
      builder_.add_interned({.state = state,
                             .action = action,
                             .next = builder_.intern_numbered_state(branch->next, branch->line),
                             .probability = branch->probability,
                             .reward = branch->reward,
                             .choice_reward = choices_[choice].reward,
                             .place = branch->line});
    }
  }
  names_.clear();
  choices_.clear();
  branches_.clear();
}

void PositionalRows::make_names_distinct() {
  if (std::ranges::adjacent_find(names_, std::greater_equal{}) == names_.end()) return;
  const auto add_index = [this](std::size_t choice) {
    names_[choice] += fmt::format("#{}", choice);
  };
  std::vector<std::string> sorted = in_sorted_order(names_);
  if (std::ranges::adjacent_find(sorted) == sorted.end()) return;
  for (std::size_t choice = 0; choice < names_.size(); ++choice) {
    if (std::ranges::equal_range(sorted, names_[choice]).size() > 1) add_index(choice);
  }
  // The file itself may use a name such as "go#1". An index on every name settles that.
  sorted = in_sorted_order(names_);
  if (std::ranges::adjacent_find(sorted) == sorted.end()) return;
  for (std::size_t choice = 0; choice < names_.size(); ++choice) add_index(choice);
}

}  // namespace exactmdp
