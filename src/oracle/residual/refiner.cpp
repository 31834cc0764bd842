#include "oracle/residual/refiner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exactmdp/certificate/detail/backup.hpp"
#include "exactmdp/certificate/detail/enclosure.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/model/detail/model_slices.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp::oracle {
namespace {

Doubles by_choice(const Model& model, const auto& reward) {
  Doubles rewards(model.choice_count());
  state_slices(model).for_each([&](Slice slice) {
    for (const State state : slice.each()) {
      for (const Choice choice : model.choices(state)) rewards[choice] = reward(state, choice);
    }
  });
  return rewards;
}

}  // namespace

Refiner::Refiner(const Model& model, const WorkMonitor& monitor)
    : model_(model),
      monitor_(monitor),
      is_small_(model.has_few_transitions()),
      values_(Decimals{std::vector<std::int64_t>(model.state_count())}),
      iteration_(model, monitor),
      needs_exact_residuals_(is_small_) {}

bool Refiner::reach(const Rational& goal) {
  if (try_to_reach(goal)) return true;
  // The rounding of doubles may be more than the goal.
  if (!measured_quickly_) return false;
  needs_exact_residuals_ = true;
  measure();
  return try_to_reach(goal);
}

bool Refiner::try_to_reach(const Rational& goal) {
  // Rounding the values takes one unit, so at most 2% of the goal.
  const std::int64_t places = places_for(goal / 50);
  while (!residuals_ || residuals_->size() > goal) {
    // The advantages of the values 0 are the rewards.
    std::optional<ScaledRewards> scaled;
    if (residuals_) {
      scaled = advantages();
    } else if (std::optional<Doubles> rewards = turned_rewards(model_)) {
      scaled = {*std::move(rewards), 1};
    }
    if (scaled) {
      const double float_goal = is_small_ ? 0 : 0.85 * nearest<double>(goal / scaled->scale);
      const std::optional<Doubles> correction = iteration_.solve(scaled->rewards, float_goal);
      if (!correction) return false;
      add(*correction, direction(model_) * scaled->scale, places);
    }
    const std::optional<Residuals> before = residuals_;
    measure();
    if (before && residuals_->size() > std::max(goal, before->size() / 2)) return false;
  }
  return true;
}

Refiner::ScaledRewards Refiner::advantages() const {
  const Rational scale = power(10, -places_for(residuals_->size()));
  const auto turned = [sign = direction(model_)](double x) {
    return std::max(sign * x, -largest_reward);
  };
  if (measured_quickly_) {
    const EnclosedValues x = enclose(values_);
    const EnclosedBackup backup(model_, Discounting(model_.discount()), true, x);
    return {by_choice(model_,
                      [&, unit = nearest<double>(scale)](State state, Choice choice) {
                        return turned(backup.advantage(state, choice).center / unit);
                      }),
            scale};
  }
  const ExactBackup backup(model_, model_.discount());
  return {by_choice(model_,
                    [&, x = entries_of(values_.unpacked())](State state, Choice choice) {
                      return turned(
                          nearest<double>(backup.advantage(state, choice, x).value() / scale));
                    }),
          scale};
}

/// Adds `scale` times the correction, rounded to the given places, which never get fewer.
void Refiner::add(const Doubles& correction, const Rational& scale, std::int64_t places) {
  const Rational unit = power(10, -places);
  if (add_counts(correction, nearest<double>(scale / unit), places)) return;

  // Each value is a numerator and a denominator on the heap, in up to three vectors at once.
  const auto bits = static_cast<double>(bit_count(raw_bottom(unit)) + bit_count(raw_top(scale)));
  if (!monitor_.has_room(3 * (bits / 4 + 100) * model_.state_count())) {
    throw LimitError(
        "values with this many digits pass the memory limit; raise it or the tolerance");
  }
  std::vector<Extended> sum = std::move(values_).unpacked();
  state_slices(model_).for_each([&](Slice slice) {
    for (const State state : slice.each()) {
      sum[state] =
          sum[state].finite() + round_to_unit(scale * exact_value(correction[state]), unit);
    }
  });
  values_ = PackedValues(std::move(sum));
}

/// add() in machine integers, for a correction of `factor` units. Returns false if they do not fit.
bool Refiner::add_counts(const Doubles& correction, double factor, std::int64_t places) {
  const Decimals* old = values_.decimals();
  if (old == nullptr) return false;
  const std::uint64_t old_size = old->largest_count();
  if (old_size != 0 && old->places > places) return false;
  const Rational widening = old_size == 0 ? 0 : power(10, places - old->places);
  Extent added;
  for (const double x : correction) added.add(factor * x);
  const double size = nearest<double>(widening * old_size) + added.size();
  if (!(size < 0x1p61)) return false;

  const auto shift = numerator(widening).convert_to<std::int64_t>();
  Decimals sum{old->counts, places};
  state_slices(model_).for_each([&](Slice slice) {
    for (const State state : slice.each()) {
      sum.counts[state] = sum.counts[state] * shift + std::llround(factor * correction[state]);
    }
  });
  values_ = PackedValues(std::move(sum));
  return true;
}

void Refiner::measure() {
  monitor_.report("bounding the residual");
  // Longer values have more digits than doubles can measure.
  const bool quick = !needs_exact_residuals_ && values_.decimals() != nullptr;
  residuals_ = quick ? enclosed_residuals(model_, values_, policy()) : std::nullopt;
  measured_quickly_ = residuals_.has_value();
  if (residuals_) return;
  monitor_.announce_exact_rows(model_);
  residuals_ = exact_residuals(model_, values_, policy());
}

}  // namespace exactmdp::oracle
