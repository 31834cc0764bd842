#include "formats/positional_rows.hpp"

#include <algorithm>

#include "exactmdp/model/detail/normal_form.hpp"
#include "formats/reading.hpp"

namespace exactmdp {

void require_mdp_or_chain(std::string_view type) {
  if (type != "MDP" && type != "DTMC")
    refuse("the model's type is {}; only MDP and DTMC are read", quote(type));
}

void PositionalRows::require_successor() const {
  if (choices_.empty() || choices_.back().first_branch < branches_.size()) return;
  refuse("{}: there is no successor",
         describe_choice(std::to_string(state_), choices_.back().name));
}

void PositionalRows::start_choice(std::string_view name, NumberId reward) {
  require_successor();
  choices_.push_back(
      {name.empty() ? std::to_string(choices()) : normal_form(name), reward, branches_.size()});
}

void PositionalRows::repair_deadlock(NumberId reward, Place line) {
  if (choices() > 0 || terminal_.contains(std::to_string(state_))) return;
  start_choice("", reward);
  add({.next = state_, .probability = source.builder.add_number("1"), .line = line});
  (*source.labels)["deadlock"].push_back(static_cast<State>(state_));
  ++deadlocks_;
}

void PositionalRows::end_state(Place line) {
  require_successor();
  make_names_distinct();
  ModelBuilder& builder = source.builder;
  builder.declare_state(std::to_string(state_), line);
  const NameId state = builder.intern_numbered_state(state_++, line);
  for (std::size_t choice = 0; choice < choices(); ++choice) {
    const auto& [name, reward, first] = choices_[choice];
    const NameId action = builder.intern_action(name);
    const auto end = choice + 1 < choices() ? choices_[choice + 1].first_branch : branches_.size();
    for (const Branch& branch : std::span(branches_).subspan(first, end - first)) {
      const NameId next = builder.intern_numbered_state(branch.next, branch.line);
      builder.add_interned(
          {state, action, next, branch.probability, branch.reward, reward, branch.line});
    }
  }
  choices_.clear();
  branches_.clear();
}

void PositionalRows::make_names_distinct() {
  if (std::ranges::adjacent_find(choices_, std::greater_equal{}, &OpenChoice::name) ==
      choices_.end())
    return;
  std::vector<std::string> sorted;
  const auto sort_and_find_repeat = [&] {
    sorted.clear();
    for (const OpenChoice& choice : choices_) sorted.push_back(choice.name);
    std::ranges::sort(sorted);
    return std::ranges::adjacent_find(sorted) != sorted.end();
  };
  // The file itself may use a name such as "go#1". An index on every name settles that.
  for (const bool on_every_name : {false, true}) {
    if (!sort_and_find_repeat()) return;
    for (std::size_t i = 0; i < choices(); ++i) {
      if (on_every_name || std::ranges::equal_range(sorted, choices_[i].name).size() > 1)
        choices_[i].name += fmt::format("#{}", i);
    }
  }
}

ModelSource PositionalRows::finish() {
  if (deadlocks_ > 0) {
    source.notes.push_back(fmt::format(
        R"(each state without transitions got a self-loop and the label "deadlock", as in PRISM ({} in all))",
        deadlocks_));
  }
  return std::move(source);
}

}  // namespace exactmdp
