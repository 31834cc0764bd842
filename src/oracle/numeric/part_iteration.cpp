#include "oracle/numeric/part_iteration.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/numeric/doubles.hpp"

namespace exactmdp::oracle {
namespace {

/// The policy that is most likely to move towards the roots, or out of the part.
PartPolicy heading_for_the_roots(const Part& part) {
  PartPolicy policy(part.size());
  for (std::size_t level = 0; level < part.depth(); ++level) {
    const Slice nodes{part.first_node[level], part.first_node[level + 1]};
    const auto progress = [&](std::uint32_t option) {
      double closer = part.leaks[option];
      double further = 0;
      for (const auto& [next, weight] : part.moves[option]) {
        if (!nodes.contains(next)) (next >= nodes.end ? closer : further) += weight;
      }
      return closer > 0 ? closer - further : -2;
    };
    for (const std::uint32_t node : nodes.each())
      policy[node] = std::ranges::max(part.options(node), {}, progress);
  }
  return policy;
}

}  // namespace

PartIteration::PartIteration(Part part, const WorkMonitor& monitor)
    : part_(std::move(part)),
      monitor_(monitor),
      solver_(part_, monitor),
      policy_(heading_for_the_roots(part_)) {}

std::optional<Doubles> PartIteration::solve(Doubles rewards, Doubles goals, double limit) {
  rewards_ = std::move(rewards);
  for (std::size_t option = 0; option < rewards_.size(); ++option)
    rewards_[option] *= part_.scales[option];
  goals_ = std::move(goals);
  values_.assign(part_.size(), 0);
  residuals_.resize(part_.size());
  // Where steps cost, the values 0 are too good, and a policy that is greedy for them never leaves.
  bool may_change = std::exchange(is_warm_, true);
  StallCounter stalls;
  double loosest = 1e-2;
  double peak = 0;
  for (int round = 0, idle_evaluations = 0;; ++round) {
    monitor_.report("improving the policy", round);
    Shortfall found = improve(may_change);
    const bool has_changed = found.changes > 0 || !may_change;
    if (found.changes > 0 && round > 0) {
      spread(round % 2 == 1);
      // While much changes, a pass back costs less than the evaluations that it saves.
      if (found.changes > part_.size() / 100) spread(round % 2 == 0);
      found = improve(true);
    }
    if (std::exchange(may_change, true) && found.largest == 0) return std::move(values_);
    if (found.largest == 0) continue;

    stalls.observe(found.largest);
    idle_evaluations = stalls.idle_rounds() == 0 || has_changed ? 0 : idle_evaluations + 1;
    const auto most_idle_rounds = static_cast<int>(100 + part_.depth() / 4);
    if (std::isinf(found.largest) || idle_evaluations > 3 ||
        stalls.idle_rounds() > most_idle_rounds)
      return std::nullopt;
    // A policy that is about to change repays no close evaluation. They get closer as the residual
    // falls, and at once if loose ones lead in circles.
    peak = std::max(peak, found.largest);
    const bool circles = stalls.idle_rounds() > 0 && round > 1;
    loosest = std::clamp(circles ? 0 : 1e-2 * found.largest / peak, 1e-10, loosest);
    const double share =
        std::clamp(found.least_goal / found.largest / 2, has_changed ? loosest : 1e-10, 0.1);
    if (!solver_.correct(values_, policy_, residuals_, share, limit)) return std::nullopt;
    if (std::ranges::max(values_) > limit) return std::nullopt;
  }
}

double PartIteration::goal_at(std::uint32_t node) const {
  return goals_[node] + 0x1p-44 * (std::abs(values_[node]) + std::abs(rewards_[policy_[node]]));
}

void PartIteration::Shortfall::merge(const Shortfall& other) {
  largest = std::max(largest, other.largest);
  least_goal = std::min(least_goal, other.least_goal);
  changes += other.changes;
}

PartIteration::Shortfall PartIteration::improve(bool may_change) {
  return part_.slices(part_.choices.size() / part_.size()).fold([&](Slice nodes) {
    return improve(nodes, may_change);
  });
}

/// Makes the policy greedy and takes its residuals. Small ones count as 0, so that the rounding of
/// large values does not drown what tiny ones still lack.
PartIteration::Shortfall PartIteration::improve(Slice nodes, bool may_change) {
  Shortfall found;
  for (const std::uint32_t node : nodes.each()) {
    const double goal = goal_at(node);
    const std::uint32_t before = policy_[node];
    double worth = part_.ahead(before, rewards_[before], values_);
    double to_beat = worth + goal / 4;  // Rounding must not make tied options take turns.
    for (const std::uint32_t option : part_.options(node)) {
      const double other =
          may_change && option != before ? part_.ahead(option, rewards_[option], values_) : worth;
      if (!(other > to_beat)) continue;
      worth = to_beat = other;
      policy_[node] = option;
    }
    found.changes += policy_[node] == before ? 0 : 1;
    const double residual = worth - values_[node];
    residuals_[node] = std::abs(residual) <= goal / 4 ? 0 : residual;
    if (std::abs(residual) <= goal * 3 / 4 && std::isfinite(goal)) continue;
    found.merge({std::isfinite(residual) ? std::abs(residual) : HUGE_VAL, goal});
  }
  return found;
}

/// Backs up one level in place. Returns whether any value moved by much of its goal.
bool PartIteration::back_up(std::size_t level) {
  bool has_moved = false;
  for (std::uint32_t node = part_.first_node[level]; node < part_.first_node[level + 1]; ++node) {
    double best = -HUGE_VAL;
    for (const std::uint32_t option : part_.options(node))
      best = std::max(best, part_.ahead(option, rewards_[option], values_));
    const double change = std::abs(best - std::exchange(values_[node], best));
    has_moved = has_moved || change > (goals_[node] + 0x1p-44 * std::abs(best)) / 16;
  }
  return has_moved;
}

/// Sweeps a window of levels again and again while it slides over the part. Where moves drift one
/// way, the values behind it have settled, so one pass carries news through the whole part.
/// A greedy step would carry it one level, and a plain sweep a few.
void PartIteration::spread(bool from_the_roots) {
  const std::size_t depth = part_.depth();
  const std::size_t width = std::clamp<std::size_t>(depth / 4, 2, 32);
  for (std::size_t time = 1, tail = 0; tail < depth; ++time) {
    std::size_t first_moved = time + 1;
    for (std::size_t step = tail; step < std::min(time, depth); ++step) {
      if (back_up(from_the_roots ? depth - 1 - step : step))
        first_moved = std::min(first_moved, step);
    }
    // A level leaves the window when it is full, or when the level and the next one are at rest.
    tail = std::max({tail + 1, first_moved, time + 2 - std::min(time + 1, width)}) - 1;
  }
}

}  // namespace exactmdp::oracle
