#include "oracle/numeric/float_iteration.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace exactmdp::oracle {
namespace {

/// A relative difference that the rounding of one short row can explain.
constexpr double roundoff = 0x1p-51;

}  // namespace

FloatIteration::FloatIteration(const Model& model, Policy& policy, const WorkMonitor& monitor)
    : model_(model),
      rows_(model.doubles()),
      discount_(nearest<double>(model.discount())),
      policy_(policy),
      monitor_(monitor),
      slices_(state_slices(model)),
      evaluator_(model, monitor),
      shared_means_(rows_.shared_row.empty() ? 0 : rows_.row_count()) {}

void FloatIteration::Improvement::merge(const Improvement& part) {
  residual.merge(part.residual);
  largest_value = std::max(largest_value, part.largest_value);
  lead = std::min(lead, part.lead);
  changes += part.changes;
}

std::optional<Doubles> FloatIteration::solve(Rewards rewards, double goal) {
  constexpr int most_rounds = 60;
  constexpr int most_idle_rounds = 12;
  Progress progress{Doubles(model_.state_count())};
  Evaluator::Terms terms;
  StallCounter stalls;
  double drift = 0;
  for (int round = 0;; ++round) {
    monitor_.report("improving the policy", round);
    const Improvement found = improve(rewards, progress, drift);
    if (!std::isfinite(found.residual.size())) return std::nullopt;
    const double size = discount_ == 1 ? found.residual.radius() : found.residual.size();
    const double decisive =
        found.lead * (1 - discount_) / 4;  // No such residual can hide a better choice.
    share_of_goal_ = goal / 200 < decisive && decisive < goal ? decisive / goal : 1;
    const double reachable = std::max(share_of_goal_ * goal, roundoff * found.largest_value);
    stalls.observe(size);
    const bool near_noise = size <= 0x1p-40 * found.largest_value;
    if (size <= reachable || (near_noise && stalls.idle_rounds() >= 3))
      return std::move(progress.values);
    // Greedy steps carry news of a better route only one state further in each round.
    if (stalls.idle_rounds() >= most_idle_rounds || round >= most_rounds) return std::nullopt;

    // The more the policy has just changed, the less a close evaluation repays. Loose evaluations
    // can go round in circles, so without progress they become close ones.
    const double changed = static_cast<double>(found.changes) / model_.state_count();
    const double share = std::min(changed, 0.1) * std::exp2(-std::max(0, stalls.idle_rounds() - 4));
    const double next_goal = std::max(reachable / 2, std::max(share, roundoff) * size);
    const std::optional<double> span =
        evaluator_.correct(progress.values, terms, progress.residuals, found.residual, next_goal);
    if (!span) return std::nullopt;
    drift += *span + roundoff * found.largest_value + std::numeric_limits<double>::min();
  }
}

[[gnu::always_inline]] inline double FloatIteration::mean(std::uint32_t row,
                                                          const Doubles& values) const {
  // In a long row, one running sum would wait for each addition. This one takes four terms at once.
  if (const auto entries = rows_.entries(row); entries.size() > prefetch_distance) {
    return std::transform_reduce(&rows_.next[entries.front()], &rows_.next[entries.back()] + 1,
                                 &rows_.probabilities[entries.front()], 0.0, std::plus(),
                                 [x = values.data()](State next, double p) { return p * x[next]; });
  }
  double sum = 0;
  rows_.sweep(row, values.data(),
              [&, x = values.data()](State next, double p) { sum += p * x[next]; });
  return sum;
}

FloatIteration::Improvement FloatIteration::improve(Rewards rewards, Progress& progress,
                                                    double drift) {
  const Doubles& values = progress.values;
  Slices(shared_means_.size(), model_.stored_transitions()).for_each([&](Slice slice) {
    for (const std::uint32_t row : slice.each()) shared_means_[row] = mean(row, values);
  });
  return slices_.fold([&](Slice slice) {
    Improvement part;
    for (const State state : slice.each()) {
      Greedy greedy{.choice = policy_[state], .lead = progress.best_until[state] - drift};
      if (drift > 0 && greedy.lead > 0) {
        greedy.worth = rewards[greedy.choice] + evaluator_.ahead(state, values);
      } else {
        greedy = look_ahead(rewards, values, state, drift == 0);
        progress.best_until[state] = drift + greedy.lead;
      }
      part.lead = std::min(part.lead, greedy.lead);
      const bool changes = std::exchange(policy_[state], greedy.choice) != greedy.choice;
      if (changes || drift == 0) evaluator_.set_row(state, greedy.choice);
      part.changes += changes ? 1 : 0;
      progress.residuals[state] = greedy.worth - values[state];
      part.residual.add(progress.residuals[state]);
      part.largest_value = std::max(part.largest_value, std::abs(values[state]));
    }
    return part;
  });
}

// Inlined into improve(), the innermost loop would run short of registers.
[[gnu::noinline, gnu::flatten]] FloatIteration::Greedy FloatIteration::look_ahead(
    Rewards rewards, const Doubles& values, State state, bool are_zero) const {
  const auto choices = model_.choices(state);
  const Choice taken = policy_[state];
  const auto best_by = [&](const auto& mean_of) {
    const auto worth = [&](Choice choice) { return rewards[choice] + discount_ * mean_of(choice); };
    Greedy best{taken, -HUGE_VAL};
    double second = -HUGE_VAL;
    for (const Choice choice : choices) {
      const double q = worth(choice);
      best.choice = q > best.worth ? choice : best.choice;
      second = std::max(second, std::min(best.worth, q));
      best.worth = std::max(best.worth, q);
    }
    best.lead = best.worth - second;
    if (best.choice == taken) return best;
    // Rounding must not make tied choices take turns.
    const double own = worth(taken);
    return best.worth > own + roundoff * std::abs(own) ? best : Greedy{taken, own, 0};
  };
  if (are_zero) return best_by([](Choice) { return 0.0; });
  if (shared_means_.empty()) return best_by([&](Choice choice) { return mean(choice, values); });
  return best_by([&](Choice choice) { return shared_means_[rows_.shared_row[choice]]; });
}

}  // namespace exactmdp::oracle
