#include "oracle/numeric/evaluator.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "exactmdp/graph/detail/choice_graph.hpp"

namespace exactmdp::oracle {

Evaluator::Evaluator(const Model& model, const WorkMonitor& monitor)
    : model_rows_(model.doubles()),
      monitor_(monitor),
      discount_(nearest<double>(model.discount())),
      horizon_(1 / nearest<double>(1 - model.discount())),
      has_terminal_state_(has_any(model.shape().terminal)),
      rows_(model.state_count()) {
  std::uint32_t cells = 0;
  std::size_t transitions = 0;
  for (const State state : model.states()) {
    rows_[state].begin = cells;
    std::size_t longest = 0;
    for (const Choice choice : model.choices(state)) {
      longest = std::max(longest, model_rows_.successors(choice).size());
      transitions += model_rows_.successors(choice).size();
    }
    cells += static_cast<std::uint32_t>(longest);
  }
  // About 20 sweeps for each step of the horizon, against about 100 passes by components.
  can_wait_ = horizon_ * cells <= 5 * static_cast<double>(transitions);
  slices_ = Slices(model.state_count(), std::size_t{2} * cells);
  cells_.resize(cells);
  weights_.resize(cells);
}

void Evaluator::set_row(State state, Choice choice) {
  std::uint32_t cell = rows_[state].begin;
  model_rows_.for_each(choice, [&](State next, double probability) {
    const double weight = discount_ * probability;
    if (weight < 0x1p-60) return;  // Rounding would hide it, and long rows have many such.
    weights_[cell] = weight;
    cells_[cell++] = {next, static_cast<float>(weight)};
  });
  rows_[state].end = cell;
}

/// A terminal state must stay at 0, so beside one there is no constant to extrapolate by.
Extent Evaluator::as_extrapolated(Extent extent) const {
  if (has_terminal_state_) extent.merge({-extent.high, -extent.low});
  return extent;
}

/// Asks for the terms that a later state needs, if there are too many for any cache.
[[gnu::always_inline]] inline void Evaluator::prefetch(State state,
                                                       const UnfilledVector<float>& term) const {
  constexpr std::size_t most_cached = 1 << 20;
  constexpr std::size_t lead = 16;
  if (term.size() <= most_cached || state + lead >= term.size()) return;
  for (const std::size_t cell : rows_[state + lead].each())
    __builtin_prefetch(&term[cells_[cell].next]);
}

/// Sums the series r + Mr + M^2 r + ... The constant part of each term is summed in closed form, as
/// in MacQueen's bounds, so what is left fades as fast as the chain mixes.
std::optional<double> Evaluator::correct(Doubles& values, Terms& terms, const Doubles& residual,
                                         Extent extent, double goal) {
  extent = as_extrapolated(extent);
  constexpr int sweeps_per_test = 4;
  constexpr double slowest_decay = 0.6;
  // The terms are floats, of which twice as many fit in the cache. The next call mends their error.
  constexpr double finest_share = 0x1p-24;
  const double scale = std::max({extent.radius(), goal, std::numeric_limits<double>::min()});
  const double scaled_goal = std::max(goal / scale, finest_share);
  const double discount = 1 - 1 / horizon_;

  UnfilledVector<float>& term = terms[0];
  UnfilledVector<float>& next_term = terms[1];
  for (UnfilledVector<float>& each : terms) each.resize(values.size());
  double constant = extent.middle();
  extent = slices_.fold([&](Slice slice) {
    Extent part;
    for (const State state : slice.each()) {
      term[state] = static_cast<float>((residual[state] - constant) / scale);
      part.add(term[state]);
    }
    return as_extrapolated(part);
  });
  double tested_radius = HUGE_VAL;
  double radii = extent.radius();
  double stride = 1;  // Shorter steps damp the terms of a chain that goes round in cycles.
  for (int sweeps = 0; extent.radius() > scaled_goal; ++sweeps) {
    monitor_.report("evaluating the policy", sweeps);
    if (sweeps % sweeps_per_test == 0 &&
        extent.radius() > slowest_decay * std::exchange(tested_radius, extent.radius())) {
      if (!can_wait_) return std::nullopt;
      stride = 0.75;
    }
    const double middle = extent.middle();
    constant += scale * middle;
    extent = slices_.fold([&](Slice slice) {
      Extent part;
      for (const State state : slice.each()) {
        prefetch(state, term);
        const double own = term[state] - middle;
        values[state] += scale * stride * own;
        const float sum = std::transform_reduce(
            cells_.data() + rows_[state].begin, cells_.data() + rows_[state].end, 0.0F, std::plus(),
            [&](Cell cell) { return cell.weight * term[cell.next]; });
        const double next = (1 - stride) * own + stride * (sum - discount * middle);
        next_term[state] = static_cast<float>(next);
        part.add(next);
      }
      return as_extrapolated(part);
    });
    term.swap(next_term);
    radii += extent.radius();
  }
  const double middle = scale * extent.middle();
  const double shift = std::isinf(horizon_) ? -middle : (constant + middle) * horizon_ - middle;
  slices_.for_each([&](Slice slice) {
    for (const State state : slice.each()) values[state] += scale * term[state] + shift;
  });
  return 2 * scale * radii;
}

}  // namespace exactmdp::oracle
