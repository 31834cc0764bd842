#include "oracle/numeric/chain.hpp"

#include <algorithm>

#include "exactmdp/model/detail/model_slices.hpp"

namespace exactmdp::oracle {

Chain::Chain(const Model& model, const Policy& policy)
    : model_rows_(model.doubles()),
      discount_(nearest<double>(model.discount())),
      rows_(model.state_count()) {
  std::uint32_t cells = 0;
  for (const State state : model.states()) {
    rows_[state].begin = cells;
    std::size_t longest = 0;
    for (const Choice choice : model.choices(state)) {
      longest = std::max(longest, model_rows_.successors(choice).size());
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
  model_rows_.for_each(choice, [&](State next, double probability) {
    next_[cell] = next;
    cells_[cell++] = discount_ * probability;
  });
  rows_[state].end = cell;
}

}  // namespace exactmdp::oracle
