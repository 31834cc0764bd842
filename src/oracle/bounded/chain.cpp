#include "oracle/bounded/chain.hpp"

#include <algorithm>

namespace exactmdp::bounded {

Chain::Chain(const Model& model, const Policy& policy)
    : model_(model), slices_(model), model_rows_(model), rows_(model.state_count()) {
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
  slices_.for_each([&](Slice slice) {
    for (const State state : slice.each()) set_row(state, policy[state]);
  });
}

void Chain::set_row(State state, Choice choice) {
  const bool without_loops = !scales_.empty();
  const std::uint32_t row = model_rows_.row_of(choice);
  if (without_loops) {
    double stay = 0;
    model_rows_.for_each(row,
                         [&](State next, double weight) { stay += next == state ? weight : 0; });
    scales_[state] = model_.is_terminal(state) ? 0 : 1 / (1 - stay);
  }
  std::uint32_t cell = rows_[state].begin;
  model_rows_.for_each(row, [&, factor = scale(state)](State next, double weight) {
    if (without_loops && next == state) return;
    next_[cell] = next;
    cells_[cell++] = factor * weight;
  });
  rows_[state].end = cell;
}

void Chain::divide_out_loops(const Policy& policy) {
  scales_.resize(rows_.size());
  slices_.for_each([&](Slice slice) {
    for (const State state : slice.each()) set_row(state, policy[state]);
  });
  // Symmetric Gauss-Seidel: a second sweep in the opposite order costs little while the slice is
  // in the cache. It gains nothing if most moves leave the slice.
  sweeps_both_ways_ = is_local();
}

void Chain::sweep(Slice slice, const Doubles* b, const Doubles& x, Doubles& y) const {
  const auto latest = start_in_place(slice, x, y);
  const auto update = [&](State state) {
    y[state] = ahead(state, b == nullptr ? 0 : (*b)[state], latest);
  };
  for (const State state : std::views::reverse(slice.each())) update(state);
  if (!sweeps_both_ways_) return;
  for (const State state : slice.each()) update(state);
}

/// Whether at least half of the moves stay within their slice.
bool Chain::is_local() const {
  const Extent balance = slices_.fold([&](Slice slice) {
    Extent part;
    for (const State state : slice.each()) {
      part.add(ahead(state, 0, [&](State next) { return slice.contains(next) ? 1 : -1; }));
    }
    return part;
  });
  return balance.sum >= 0;
}

}  // namespace exactmdp::bounded
