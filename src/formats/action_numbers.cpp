#include "exactmdp/formats/detail/action_numbers.hpp"

#include <algorithm>

#include "formats/reading.hpp"

namespace exactmdp {

ActionNumbers::ActionNumbers(const Model& model)
    : shape_(model.shape()), by_name_(shape_.action_names.size()) {
  std::vector<char> is_used(by_name_.size());
  for (const State state : model.states()) {
    if (model.is_terminal(state)) continue;
    for (const Choice choice : model.choices(state)) is_used[shape_.actions[choice]] = 1;
  }
  const std::vector<std::string>& names = shape_.action_names;
  std::vector<std::uint32_t> order;
  for (std::uint32_t id = 0; id < names.size(); ++id) {
    if (is_used[id] != 0) order.push_back(id);
  }
  const auto number = [&](std::uint32_t id) { return as_count(names[id]); };
  if (std::ranges::all_of(order, [&](std::uint32_t id) { return number(id).has_value(); }))
    std::ranges::stable_sort(order, {}, number);
  constexpr std::size_t most_digits = 18;
  are_own_names_ = std::ranges::all_of(order, [&](std::uint32_t id) {
    return names[id].size() <= most_digits && as_numeral(names[id]);
  });
  for (const std::uint32_t id : order) {
    by_name_[id] = are_own_names_ ? std::stoll(names[id]) : std::ssize(names_);
    names_[by_name_[id]] = names[id];
  }
}

}  // namespace exactmdp
