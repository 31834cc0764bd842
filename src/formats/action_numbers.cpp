#include "exactmdp/formats/detail/action_numbers.hpp"

#include "formats/reading.hpp"

namespace exactmdp {

ActionNumbers::ActionNumbers(const Model& model)
    : shape_(model.shape()), by_name_(shape_.action_names.size()) {
  std::vector<char> is_used(by_name_.size());
  for (const State state : model.states()) {
    if (model.is_terminal(state)) continue;
    for (const Choice choice : model.choices(state)) is_used[shape_.actions[choice]] = 1;
  }
  constexpr std::size_t most_digits = 18;
  for (std::size_t id = 0; const std::string& name : shape_.action_names)
    are_own_names_ &= is_used[id++] == 0 || (name.size() <= most_digits && as_numeral(name));
  for (std::size_t id = 0; id < is_used.size(); ++id) {
    if (is_used[id] == 0) continue;
    by_name_[id] = are_own_names_ ? std::stoll(shape_.action_names[id]) : std::ssize(names_);
    names_[by_name_[id]] = shape_.action_names[id];
  }
}

}  // namespace exactmdp
