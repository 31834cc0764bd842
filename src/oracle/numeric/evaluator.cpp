#include "oracle/numeric/evaluator.hpp"

#include <algorithm>
#include <limits>

#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/model/detail/model_slices.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp::oracle {

Evaluator::Evaluator(const Model& model, const Policy& policy, const WorkMonitor& monitor)
    : policy_(policy),
      monitor_(monitor),
      slices_(state_slices(model)),
      chain_(model, policy),
      horizon_(1 / nearest<double>(1 - model.discount())),
      has_terminal_state_(has_any(model.shape().terminal)),
      term_(model.state_count()),
      next_term_(model.state_count()) {
  // About 20 sweeps for each step of the horizon, against about 100 passes by components.
  std::size_t transitions = 0;
  for (Choice choice = 0; choice < model.choice_count(); ++choice)
    transitions += model.doubles().successors(choice).size();
  can_wait_ =
      horizon_ * static_cast<double>(chain_.cell_count()) <= 5 * static_cast<double>(transitions);
}

/// A terminal state must stay at 0, so beside one there is no constant to extrapolate by.
Extent Evaluator::as_extrapolated(Extent extent) const {
  if (has_terminal_state_) extent.merge({-extent.high, -extent.low});
  return extent;
}

/// Sums the series r + Mr + M^2 r + ... The constant part of each term is summed in closed form, as
/// in MacQueen's bounds, so what is left fades as fast as the chain mixes.
bool Evaluator::correct(Doubles& values, const Doubles& residual, Extent extent, double goal) {
  extent = as_extrapolated(extent);
  constexpr int sweeps_per_test = 4;
  constexpr double slowest_decay = 0.6;
  // The terms are floats, of which twice as many fit in the cache. The next call mends their error.
  constexpr double finest_share = 0x1p-24;
  const double scale = std::max({extent.radius(), goal, std::numeric_limits<double>::min()});
  const double scaled_goal = std::max(goal / scale, finest_share);
  const double discount = 1 - 1 / horizon_;

  double constant = extent.middle();
  extent = slices_.fold([&](Slice slice) {
    Extent part;
    for (const State state : slice.each()) {
      term_[state] = static_cast<float>((residual[state] - constant) / scale);
      part.add(term_[state]);
    }
    return as_extrapolated(part);
  });
  double tested_radius = std::numeric_limits<double>::infinity();
  for (int sweeps = 0; extent.radius() > scaled_goal; ++sweeps) {
    monitor_.report("evaluating the policy", sweeps);
    if (!can_wait_ && sweeps % sweeps_per_test == 0) {
      if (extent.radius() > slowest_decay * tested_radius) return false;
      tested_radius = extent.radius();
    }
    const double middle = extent.middle();
    constant += scale * middle;
    extent = slices_.fold([&](Slice slice) {
      Extent part;
      for (const State state : slice.each()) {
        values[state] += scale * (term_[state] - middle);
        const double next = chain_.ahead(state, -discount * middle, term_);
        next_term_[state] = static_cast<float>(next);
        part.add(next);
      }
      return as_extrapolated(part);
    });
    term_.swap(next_term_);
  }
  const double middle = scale * extent.middle();
  const double shift = std::isinf(horizon_) ? -middle : (constant + middle) * horizon_ - middle;
  slices_.for_each([&](Slice slice) {
    for (const State state : slice.each()) values[state] += scale * term_[state] + shift;
  });
  return true;
}

}  // namespace exactmdp::oracle
