#include "oracle/bounded/evaluator.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "exactmdp/number/scalar.hpp"
#include "oracle/float_system.hpp"

namespace exactmdp::bounded {

Evaluator::Evaluator(const Model& model, const Policy& policy, const oracle::WorkMonitor& monitor)
    : model_(model),
      policy_(policy),
      monitor_(monitor),
      slices_(model),
      chain_(model, policy),
      horizon_(1 / nearest<double>(1 - model.discount())),
      term_(model.state_count()),
      next_term_(model.state_count()) {
  // A terminal state must stay at 0, so there is no constant to extrapolate by.
  const std::vector<bool>& terminal = model.shape().terminal;
  if (std::find(terminal.begin(), terminal.end(), true) != terminal.end()) expect_slow_mixing();
}

bool Evaluator::correct(Doubles& values, Doubles& residual, Extent extent, double goal) {
  if (mixes_fast_) {
    if (!extrapolate(values, residual, extent, goal)) expect_slow_mixing();
    return true;
  }
  slices_.for_each([&](Slice slice) {
    for (const State state : slice.each()) residual[state] *= chain_.scale(state);
  });
  if (!krylov_->solve(residual, x_, goal) && !solve_by_sweeps(residual, goal) &&
      !solve_by_components(residual, goal)) {
    return false;
  }
  slices_.for_each([&](Slice slice) {
    for (const State state : slice.each()) values[state] += x_[state];
  });
  return true;
}

/// Sums the series r + Mr + M^2 r + ... The constant part of each term is summed in closed form, as
/// in MacQueen's bounds, so what is left fades as fast as the chain mixes. Returns false if that is
/// slow, with the values moved part of the way.
bool Evaluator::extrapolate(Doubles& values, const Doubles& residual, Extent extent, double goal) {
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
    return part;
  });
  double tested_radius = std::numeric_limits<double>::infinity();
  for (int sweeps = 0; extent.radius() > scaled_goal; ++sweeps) {
    monitor_.report("evaluating the policy", sweeps);
    if (sweeps % sweeps_per_test == 0) {
      if (extent.radius() > slowest_decay * tested_radius) break;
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
      return part;
    });
    term_.swap(next_term_);
  }
  const double middle = scale * extent.middle();
  const double shift = (constant + middle) * horizon_ - middle;
  slices_.for_each([&](Slice slice) {
    for (const State state : slice.each()) values[state] += scale * term_[state] + shift;
  });
  return extent.radius() <= scaled_goal;
}

void Evaluator::expect_slow_mixing() {
  mixes_fast_ = false;
  x_.resize(model_.state_count());
  chain_.divide_out_loops(policy_);
  krylov_.emplace(slices_, model_.state_count(), chain_, monitor_);
}

/// Each sweep shrinks the error by the discount at least, which is enough if the horizon is short.
bool Evaluator::solve_by_sweeps(const Doubles& b, double goal) {
  constexpr double longest_horizon = 200;
  constexpr double sweeps_per_step = 50;  // e^-50 is below all that doubles resolve.
  if (horizon_ > longest_horizon) return false;
  std::ranges::fill(x_, 0);
  Doubles swept(x_.size());
  for (unsigned sweeps = 0; sweeps < sweeps_per_step * horizon_; ++sweeps) {
    monitor_.report("evaluating the policy", sweeps);
    const Extent change = slices_.fold([&](Slice slice) {
      chain_.sweep(slice, &b, x_, swept);
      Extent part;
      for (const State state : slice.each()) part.add(swept[state] - x_[state]);
      return part;
    });
    x_.swap(swept);
    if (change.size() <= goal) break;
  }
  return true;
}

/// Solves one strongly connected component after the other, as the exact path does in doubles.
bool Evaluator::solve_by_components(const Doubles& b, double goal) {
  if (!graph_) graph_.emplace(model_);
  const std::vector<double> weights = convert_pool(
      model_, [&](const Rational& x) { return nearest<double>(model_.discount() * x); });
  std::ranges::fill(x_, 0);
  const auto known_part = [&](State state) {
    return chain_.ahead(state, b[state], [&](State next) { return x_[next]; });
  };
  const std::vector<State> all(model_.states().begin(), model_.states().end());
  const Components components = graph_->components(all, policy_);
  for (const States component : components.each()) {
    if (component.size() == 1) {
      x_[component.front()] = known_part(component.front());
      continue;
    }
    const oracle::Block block = graph_->block(component, policy_);
    std::vector<double> source(block.states.size());
    std::ranges::transform(block.states, source.begin(), known_part);
    auto moves = block.moves.map([&](std::uint32_t row, NumberId probability) {
      return chain_.scale(block.states[row]) * weights[probability];
    });
    const auto part = oracle::solve_once(std::move(moves), source, block.width, monitor_, goal);
    if (!part) return false;
    for (std::size_t row = 0; row < part->size(); ++row) x_[block.states[row]] = (*part)[row];
  }
  return true;
}

}  // namespace exactmdp::bounded
