#include "oracle/bounded/chain.hpp"

#include <algorithm>

namespace exactmdp::bounded {

Chain::Chain(const Model& model, const Policy& policy)
    : model_rows_(model), rows_(model.state_count()) {
  std::uint32_t cells = 0;
  for (const State state : model.states()) {
    rows_[state].begin = cells;
    std::size_t longest = 0;
    for (const Choice choice : model.choices(state)) {
      longest = std::max(longest, model_rows_.length(model_rows_.row_of(choice)));
    }
    cells += static_cast<std::uint32_t>(longest);
  }
  next_.resize(std::size_t{cells} + prefetch_distance);
  cells_.resize(cells);
  state_slices(model).for_each([&](Slice slice) {
    for (const State state : slice.each()) set_row(state, policy[state]);
  });
}

void Chain::set_row(State state, Choice choice) {
  std::uint32_t cell = rows_[state].begin;
  model_rows_.for_each(model_rows_.row_of(choice), [&](State next, double weight) {
    next_[cell] = next;
    cells_[cell++] = weight;
  });
  rows_[state].end = cell;
}

}  // namespace exactmdp::bounded
