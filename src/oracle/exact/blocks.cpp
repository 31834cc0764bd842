#include "oracle/exact/blocks.hpp"

#include <algorithm>

namespace exactmdp::oracle {

Block BlockFinder::block(States component, const Policy& policy) {
  for (const State state : component) mark_[state] = unvisited;
  Block block{.states = {std::ranges::min(component)}};
  mark_[block.states.front()] = 0;
  std::uint32_t level_end = 0;
  for (std::uint32_t row = 0; row < block.states.size(); ++row) {
    if (row == level_end) {
      level_end = static_cast<std::uint32_t>(block.states.size());
      block.width = std::max(block.width, level_end - row);
    }
    for (const auto [next, probability] : model_.exact_rows().row(policy[block.states[row]])) {
      if (mark_[next] == unvisited) {
        mark_[next] = static_cast<std::uint32_t>(block.states.size());
        block.states.push_back(next);
      }
      if (mark_[next] != outside && mark_[next] != row) block.moves.add(mark_[next], probability);
    }
    block.moves.end_row();
  }
  for (const State state : component) mark_[state] = outside;
  return block;
}

bool BlockFinder::is_closed(States states, const Policy& policy) {
  for (const State state : states) mark_[state] = unvisited;
  const bool closed = std::ranges::all_of(states, [&](State state) {
    return std::ranges::none_of(model_.exact_rows().row(policy[state]),
                                [&](const Entry& entry) { return mark_[entry.next] == outside; });
  });
  for (const State state : states) mark_[state] = outside;
  return closed;
}

}  // namespace exactmdp::oracle
