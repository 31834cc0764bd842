#include "oracle/bounded/float_iteration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace exactmdp::bounded {
namespace {

/// A relative difference that the rounding of one short row can explain.
constexpr double roundoff = 0x1p-51;

/// Counts the rounds since the residual last halved.
class Patience {
 public:
  void observe(double residual) {
    idle_ = residual <= milestone_ / 2 ? 0 : idle_ + 1;
    if (idle_ == 0) milestone_ = residual;
  }
  [[nodiscard]] int idle_rounds() const { return idle_; }

 private:
  double milestone_ = std::numeric_limits<double>::infinity();
  int idle_ = 0;
};

}  // namespace

FloatIteration::FloatIteration(const Model& model, Policy& policy,
                               const oracle::WorkMonitor& monitor)
    : model_(model),
      policy_(policy),
      monitor_(monitor),
      slices_(model),
      evaluator_(model, policy, monitor),
      residual_(model.state_count()),
      shared_means_(evaluator_.model_rows().shared_count()) {}

void FloatIteration::Improvement::merge(const Improvement& part) {
  residual.merge(part.residual);
  largest_value = std::max(largest_value, part.largest_value);
  changes += part.changes;
}

std::optional<Doubles> FloatIteration::solve(const Doubles& rewards, double goal) {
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
    if (size <= reachable || patience.idle_rounds() >= (near_noise ? 3 : 1000)) return values;

    // Loose evaluations can go round in circles, so without progress they become close ones.
    const double share =
        share_to_leave(found.changes) * std::exp2(-std::max(0, patience.idle_rounds() - 4));
    const double next_goal = std::max(reachable / 2, std::max(share, roundoff) * size);
    if (!evaluator_.correct(values, residual_, found.residual, next_goal)) return std::nullopt;
    if (!evaluator_.mixes_fast() && found.changes > 0 && shared_means_.empty())
      spread(rewards, values);
  }
}

/// How much of the residual an evaluation may leave. The more the policy has just changed, the
/// sooner it will change again, and the less a close evaluation repays.
double FloatIteration::share_to_leave(std::uint64_t changes) const {
  if (changes == 0) return 0;
  const double changed = static_cast<double>(changes) / model_.state_count();
  return std::clamp(changed, evaluator_.mixes_fast() ? 0 : 0.01, 0.1);
}

[[gnu::always_inline]] inline auto FloatIteration::with_worth(const Doubles& rewards,
                                                              const Doubles& values,
                                                              const auto& value,
                                                              const auto& use) const {
  const WeightedRows& rows = evaluator_.model_rows();
  if (!shared_means_.empty())
    return use([&](Choice choice) { return rewards[choice] + shared_means_[rows.row_of(choice)]; });
  return rows.with_sums(values.data(), value, [&](const auto& ahead) {
    return use([&](Choice choice) { return ahead(choice, rewards[choice]); });
  });
}

FloatIteration::Improvement FloatIteration::improve(const Doubles& rewards, const Doubles& values) {
  Slices(shared_means_.size(), model_.stored_transitions()).for_each([&](Slice slice) {
    const auto value = [&](State next) { return values[next]; };
    evaluator_.model_rows().with_sums(values.data(), value, [&](const auto& ahead) {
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
  const auto value = [data = values.data()](State next) { return data[next]; };
  const auto choices = model_.choices(state);
  const Choice taken = policy_[state];
  return with_worth(rewards, values, value, [&](const auto& worth) {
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

/// Backs up each slice in place, there and back. Greedy steps alone would carry news of a better
/// route only one state further in each round.
void FloatIteration::spread(const Doubles& rewards, Doubles& values) {
  Doubles& swept = residual_;
  slices_.for_each([&](Slice slice) {
    const auto latest = start_in_place(slice, values, swept);
    with_worth(rewards, values, latest, [&](const auto& worth) {
      const auto back_up = [&](State state) {
        double best = -std::numeric_limits<double>::infinity();
        for (const Choice choice : model_.choices(state)) best = std::max(best, worth(choice));
        swept[state] = best;
      };
      for (const State state : slice.each()) back_up(state);
      for (const State state : std::views::reverse(slice.each())) back_up(state);
    });
  });
  values.swap(swept);
}

}  // namespace exactmdp::bounded
