#include "oracle/bounded/float_iteration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace exactmdp::bounded {
namespace {

/// A relative difference that the rounding of one short row can explain.
constexpr double roundoff = 0x1p-51;

}  // namespace

FloatIteration::FloatIteration(const Model& model, Policy& policy,
                               const oracle::WorkMonitor& monitor)
    : model_(model),
      policy_(policy),
      monitor_(monitor),
      slices_(state_slices(model)),
      evaluator_(model, policy, monitor),
      residual_(model.state_count()),
      shared_means_(evaluator_.model_rows().shared_count()) {}

void FloatIteration::Improvement::merge(const Improvement& part) {
  residual.merge(part.residual);
  largest_value = std::max(largest_value, part.largest_value);
  changes += part.changes;
}

std::optional<Doubles> FloatIteration::solve(const Doubles& rewards, double goal) {
  constexpr int most_rounds = 60;
  constexpr int most_idle_rounds = 12;
  Doubles values(model_.state_count());
  Patience patience;
  for (int round = 0;; ++round) {
    monitor_.report("improving the policy", round);
    const Improvement found = improve(rewards, values);
    const double size = found.residual.size();
    if (!std::isfinite(size)) return std::nullopt;
    const double reachable = std::max(goal, roundoff * found.largest_value);
    patience.observe(size);
    const bool near_noise = size <= 0x1p-40 * found.largest_value;
    if (size <= reachable || (near_noise && patience.idle_rounds() >= 3)) return values;
    // Greedy steps carry news of a better route only one state further in each round.
    if (patience.idle_rounds() >= most_idle_rounds || round >= most_rounds) return std::nullopt;

    // The more the policy has just changed, the less a close evaluation repays. Loose evaluations
    // can go round in circles, so without progress they become close ones.
    const double changed = static_cast<double>(found.changes) / model_.state_count();
    const double share =
        std::min(changed, 0.1) * std::exp2(-std::max(0, patience.idle_rounds() - 4));
    const double next_goal = std::max(reachable / 2, std::max(share, roundoff) * size);
    if (!evaluator_.correct(values, residual_, found.residual, next_goal)) return std::nullopt;
  }
}

[[gnu::always_inline]] inline auto FloatIteration::with_worth(const Doubles& rewards,
                                                              const Doubles& values,
                                                              const auto& use) const {
  const WeightedRows& rows = evaluator_.model_rows();
  if (!shared_means_.empty())
    return use([&](Choice choice) { return rewards[choice] + shared_means_[rows.row_of(choice)]; });
  return rows.with_sums(values.data(), [&](const auto& ahead) {
    return use([&](Choice choice) { return ahead(choice, rewards[choice]); });
  });
}

FloatIteration::Improvement FloatIteration::improve(const Doubles& rewards, const Doubles& values) {
  Slices(shared_means_.size(), model_.stored_transitions()).for_each([&](Slice slice) {
    evaluator_.model_rows().with_sums(values.data(), [&](const auto& ahead) {
      for (const std::uint32_t row : slice.each()) shared_means_[row] = ahead(row, 0);
    });
  });
  return slices_.fold([&](Slice slice) {
    Improvement part;
    for (const State state : slice.each()) {
      const Greedy greedy = look_ahead(rewards, values, state);
      if (greedy.choice != policy_[state]) {
        policy_[state] = greedy.choice;
        evaluator_.update(state);
        ++part.changes;
      }
      residual_[state] = greedy.worth - values[state];
      part.residual.add(residual_[state]);
      part.largest_value = std::max(part.largest_value, std::abs(values[state]));
    }
    return part;
  });
}

// Inlined into improve(), the innermost loop would run short of registers.
[[gnu::noinline, gnu::flatten]] FloatIteration::Greedy FloatIteration::look_ahead(
    const Doubles& rewards, const Doubles& values, State state) const {
  const auto choices = model_.choices(state);
  const Choice taken = policy_[state];
  return with_worth(rewards, values, [&](const auto& worth) {
    Greedy best{taken, -std::numeric_limits<double>::infinity()};
    for (const Choice choice : choices) {
      const double q = worth(choice);
      best.choice = q > best.worth ? choice : best.choice;
      best.worth = std::max(best.worth, q);
    }
    if (best.choice == taken) return best;
    // Rounding must not make tied choices take turns.
    const double own = worth(taken);
    return best.worth > own + roundoff * std::abs(own) ? best : Greedy{taken, own};
  });
}

}  // namespace exactmdp::bounded
