#include "oracle/bounded/refiner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exactmdp/certificate/detail/float_advantages.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp::bounded {
namespace {

/// Rewards within this size, and sums of their squares, are far from overflow.
constexpr double largest_reward = 1e100;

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

Refiner::Refiner(const Model& model, const oracle::WorkMonitor& monitor)
    : model_(model),
      monitor_(monitor),
      is_small_(model.stored_transitions() <= 10'000 && !has_many_floats(model)),
      largest_count_(model.floats() != nullptr ? FloatAdvantages::largest_count
                                               : IntegerAdvantages::largest_count(model)),
      values_(Decimals{std::vector<std::int64_t>(model.state_count())}),
      policy_(first_choices(model)),
      by_sweeps_(std::in_place, model, policy_, monitor) {}

bool Refiner::reach(const Rational& goal) {
  if (try_to_reach(goal)) return true;
  // What a model's floats leave open may be more than the goal. Its exact numbers leave nothing.
  if (model_.floats() == nullptr || !measured_quickly_) return false;
  insists_ = true;
  measure(0);
  return try_to_reach(goal);
}

bool Refiner::try_to_reach(const Rational& goal) {
  // Rounding the values and the quick pass's slack take 4 units, so at most 8% of the goal.
  const std::int64_t places = places_for(goal / 50);
  while (!residuals_ || residuals_->size() > goal) {
    std::optional<ScaledRewards> scaled = residuals_ ? advantages() : plain_rewards();
    if (scaled) {
      const double float_goal = is_small_ ? 0 : 0.85 * nearest<double>(goal / scaled->scale);
      const std::optional<Doubles> correction = solve(scaled->rewards, float_goal);
      if (!correction) return false;
      add(*correction, direction(model_) * scaled->scale, places);
    }
    const std::optional<Residuals> before = residuals_;
    measure(places);
    if (before && residuals_->size() > std::max(goal, before->size() / 2)) return false;
  }
  return true;
}

std::optional<Doubles> Refiner::solve(const Doubles& rewards, double goal) {
  if (by_sweeps_) {
    if (std::optional<Doubles> values = by_sweeps_->solve(rewards, goal)) return values;
    by_sweeps_.reset();
    by_components_.emplace(model_, policy_, monitor_);
  }
  return by_components_->solve(rewards, goal);
}

/// The advantages of the values 0, without a pass over the rows. Nothing if they need scaling.
std::optional<Refiner::ScaledRewards> Refiner::plain_rewards() const {
  const int sign = direction(model_);
  if (const FloatRows* floats = model_.floats()) {
    return ScaledRewards{
        by_choice(model_, [&](State, Choice choice) { return sign * floats->rewards[choice]; }), 1};
  }
  const std::vector<double> numbers = convert_pool(model_, nearest<double>);
  const auto is_ordinary = [](double x) { return std::abs(x) < largest_reward; };
  if (!std::ranges::all_of(numbers, is_ordinary)) return std::nullopt;
  const auto reward = [&](State, Choice choice) {
    return sign * numbers[model_.table().rewards[choice]];
  };
  return ScaledRewards{by_choice(model_, reward), 1};
}

Refiner::ScaledRewards Refiner::advantages() const {
  if (measured_quickly_) {
    const Decimals& decimals = *values_.decimals();
    const auto in_units = [&](const auto& advantage) {
      return by_choice(model_, [&](State state, Choice choice) {
        return static_cast<double>(advantage(state, choice));
      });
    };
    return {model_.floats() != nullptr ? in_units(FloatAdvantages(model_, decimals))
                                       : in_units(IntegerAdvantages(model_, decimals)),
            power(10, -decimals.places)};
  }
  const ExactAdvantages advantage(model_, values_);
  const Rational scale = power(10, -places_for(residuals_->size()));
  const auto scaled = [&](State state, Choice choice) {
    return std::max(nearest<double>(advantage(state, choice) / scale), -largest_reward);
  };
  return {by_choice(model_, scaled), scale};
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
  if (size >= static_cast<double>(largest_count_)) return false;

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

void Refiner::measure(std::int64_t places) {
  monitor_.report("bounding the residual");
  // Round values may be held with fewer places, in whose units the slack would be too wide.
  const bool quick =
      !is_small_ && !insists_ && values_.decimals() && values_.decimals()->places >= places;
  residuals_ = quick ? quick_residuals(model_, values_, policy_) : std::nullopt;
  measured_quickly_ = residuals_.has_value();
  if (!residuals_) residuals_ = exact_residuals(model_, values_, policy_);
}

}  // namespace exactmdp::bounded
