#include "python/numbering.hpp"

#include <charconv>

namespace exactmdp::python {
namespace {

/// Whether a name is the plain spelling of a number.
bool spells_number(const std::string& name) {
  constexpr std::size_t most_digits = 18;
  std::int64_t number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number >= 0 && name.size() <= most_digits && std::to_string(number) == name;
}

}  // namespace

ActionNumbers::ActionNumbers(const Model& model)
    : shape_(model.shape()), by_name_(shape_.action_names.size()) {
  std::vector<char> is_used(by_name_.size());
  for (const State state : model.states()) {
    if (model.is_terminal(state)) continue;
    for (const Choice choice : model.choices(state)) is_used[shape_.actions[choice]] = 1;
  }
  bool are_numbers = true;
  for (std::size_t id = 0; id < is_used.size(); ++id)
    are_numbers = are_numbers && (is_used[id] == 0 || spells_number(shape_.action_names[id]));
  for (std::size_t id = 0; id < is_used.size(); ++id) {
    if (is_used[id] == 0) continue;
    by_name_[id] = are_numbers ? std::stoll(shape_.action_names[id]) : std::ssize(names_);
    names_[by_name_[id]] = shape_.action_names[id];
  }
}

}  // namespace exactmdp::python
