#include "oracle/residual/refiner.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "exactmdp/certificate/detail/enclosure.hpp"
#include "exactmdp/certificate/detail/soft_backup.hpp"
#include "exactmdp/errors.hpp"
#include "oracle/exact/approximate.hpp"

namespace exactmdp::oracle {
namespace {

/// A round gains about 16 digits less those of the horizon, so that must stay well short of 16.
bool has_too_long_horizon(const Model& model) {
  return 1 - model.discount() < power(2, -36);
}

double ratio_of(Ball x, const Rational& /*unit*/, double near_unit) {
  return std::clamp(x.center / near_unit, -largest_reward, largest_reward);
}
double ratio_of(const Rational& x, const Rational& unit, double /*near_unit*/) {
  return std::clamp(approximate_ratio(x, unit), -largest_reward, largest_reward);
}

}  // namespace

Refiner::Refiner(const Model& model, const WorkMonitor& monitor,
                 const std::optional<Rational>& temperature, const StepPolicy* played)
    : model_(model),
      monitor_(monitor),
      solved_(played != nullptr ? induced_chain(model, *played) : model) {
  if (temperature) soft_ = SoftPlay{.temperature = *temperature, .optimises = played == nullptr};
  if (played != nullptr) soft_->policy = rows_of(model, *played);
  if (has_too_long_horizon(model)) solved_ = solved_.with_discount(1 - power(2, -30));
  iteration_.emplace(solved_, monitor);
}

bool Refiner::reach(const Rational& goal) {
  if (soft_) soft_->error = goal / 100;
  if (soft_ && residuals_) measure();
  if (try_to_reach(goal)) return true;
  // The rounding of doubles may be more than the goal.
  if (!residuals_ || long_values_) return false;
  needs_exact_residuals_ = true;
  measure();
  return try_to_reach(goal);
}

// At a lower discount than the model's, the rounds remove only the error that fades as the chains mix.
// The residual that remains is the same all along each chain. Its correction is proportional to the
// horizon, so it is stretched to the true one. The next rounds remove what was stretched with it.
bool Refiner::try_to_reach(const Rational& goal) {
  constexpr int most_idle_stretches = 8;
  const Rational stretch = (1 - solved_.discount()) / (1 - model_.discount());
  std::optional<Rational> least_stretched;
  for (int idle_stretches = 0; !residuals_ || residuals_->size() > goal;) {
    if (soft_ && soft_->optimises && residuals_) return take_newton_steps(goal);
    // The advantages of the values 0 are the rewards.
    const Rational scale = residuals_ ? power(10, -places_for(residuals_->size())) : 1;
    const double float_goal = is_small_ || stretch > 1 ? 0 : 0.85 * nearest<double>(goal / scale);
    const std::optional<Doubles> correction =
        residuals_ ? iteration_->solve(advantages_over(scale), float_goal)
                   : iteration_->solve(moderate_rewards(solved_), float_goal);
    if (!correction) return false;
    // Rounding the values takes one unit, so at most 2% of the goal.
    const Rational step = goal * exact_value(iteration_->share_of_goal()) / 50;
    places_ = std::max(places_, places_for(stretch > 1 ? step / 1000 : step));
    const std::optional<Residuals> before = residuals_;
    add(*correction, scale, places_);
    if (!before || residuals_->size() <= std::max(goal, before->size() / 2)) continue;

    if (stretch == 1 || !long_values_) return false;
    if (!least_stretched || residuals_->size() < *least_stretched / 2) {
      least_stretched = residuals_->size();
    } else if (++idle_stretches > most_idle_stretches) {
      return false;
    }
    add(*correction, scale * (stretch - 1), places_);
  }
  return true;
}

// A step that is solved well leaves no residual below 0, and so the next one raises the values. The
// largest residual need not fall meanwhile, as news of a better route may move one state in each step.
bool Refiner::take_newton_steps(const Rational& goal) {
  constexpr double most_idleness = 50;
  Rational milestone = residuals_->size();
  for (double idleness = 0; residuals_->size() > goal;) {
    const Rational scale = power(10, -places_for(residuals_->size()));
    const Doubles rewards = advantages_over(scale);
    const double float_goal = nearest<double>(goal / scale);
    const double rounding =
        nearest<double>(residuals_->size() / scale) -
        std::abs(std::ranges::max(rewards, {}, [](double x) { return std::abs(x); }));
    const bool needs_fractions = idleness > 0 && !long_values_ && rounding > 0.8 * float_goal;
    if (needs_fractions || idleness > most_idleness) return false;

    iteration_.reset();
    solved_ = induced_chain(model_, soft_policy_);
    iteration_.emplace(solved_, monitor_);
    const std::optional<Doubles> correction =
        iteration_->solve(rewards, is_small_ ? 0 : float_goal / 20);
    if (!correction) return false;
    places_ = std::max(places_, places_for(goal / 50));
    add(*correction, scale, places_);

    const bool is_solved_well =
        !has_too_long_horizon(model_) && -residuals_->lowest < residuals_->highest / 100;
    idleness += is_solved_well ? 1.0 / model_.state_count() : 1;
    if (residuals_->size() > milestone / 2) continue;
    milestone = residuals_->size();
    idleness = 0;
  }
  return true;
}

PackedValues Refiner::values() const {
  if (!long_values_) return short_values_;
  std::vector<Extended> values(model_.state_count());
  state_slices(model_).for_each([&](Slice slice) {
    for (const State state : slice.each())
      values[state] = long_values_->counts[state] / long_values_->per_one;
  });
  return values;
}

/// Calls `use(advantage, per_one)`, where `advantage(state, choice)` is a Ball or a Rational that
/// counts in units of 1 / per_one, and is turned so that more is better.
auto Refiner::with_advantages(const auto& use) const {
  const bool maximises = direction(model_) > 0;
  if (!long_values_) {
    const EnclosedValues x = enclose(short_values_);
    const EnclosedBackup backup(model_, Discounting(model_.discount()), true, x);
    const auto advantage = [&](State state, Choice choice) {
      const Ball found = backup.advantage(state, choice);
      return maximises ? found : -found;
    };
    return use(advantage, Rational(1));
  }
  const ExactBackup backup(model_, model_.discount(), long_values_->per_one);
  const auto advantage = [&](State state, Choice choice) -> Rational {
    Rational found = backup.advantage(state, choice, entries_of(long_values_->counts)).value();
    return maximises ? std::move(found) : -found;
  };
  return use(advantage, long_values_->per_one);
}

/// By choice. Under a temperature those are a chain's, so they are the residuals by state.
Doubles Refiner::advantages_over(const Rational& scale) const {
  return with_advantages([&](const auto& advantage, const Rational& per_one) {
    using Number = decltype(advantage(0, 0));
    const Rational unit = scale * per_one;
    const double near_unit = nearest<double>(unit);
    std::optional<SoftBackup> soft;
    if (soft_) soft.emplace(model_, soft_->temperature, soft_->error, per_one);
    const auto soft_residual = [&](State state) -> Number {
      const auto of_choice = std::bind_front(advantage, state);
      if (soft_->optimises) return soft->maximum(q_values_at<Number>(model_, state, of_choice));
      return mean_under<Number>(*soft_->policy, state, of_choice) +
             soft->bonus<Number>(*soft_->policy, state);
    };
    Doubles rewards(soft ? model_.state_count() : model_.choice_count());
    state_slices(model_).for_each([&](Slice slice) {
      for (const State state : slice.each()) {
        if (soft) {
          rewards[state] = ratio_of(soft_residual(state), unit, near_unit);
          continue;
        }
        for (const Choice choice : model_.choices(state))
          rewards[choice] = ratio_of(advantage(state, choice), unit, near_unit);
      }
    });
    return rewards;
  });
}

void Refiner::guess_softmax() {
  soft_policy_ = with_advantages([&](const auto& advantage, const Rational& per_one) -> StepPolicy {
    using Number = decltype(advantage(0, 0));
    const SoftBackup soft(model_, soft_->temperature, soft_->error, per_one);
    SoftmaxOf<Number> policy;
    policy.probability.resize(model_.choice_count());
    state_slices(model_).for_each([&](Slice slice) {
      for (const State state : slice.each()) {
        soft.guess_softmax(q_values_at<Number>(model_, state, std::bind_front(advantage, state)),
                           &policy.probability[model_.choices(state).front()]);
      }
    });
    return policy;
  });
  soft_->policy = rows_of(model_, soft_policy_);
}

/// Adds `scale` times the correction, rounded to the given places, and measures the result.
void Refiner::add(const Doubles& correction, const Rational& scale, std::int64_t places) {
  const Rational per_one = power(10, places);
  const Rational factor = direction(model_) * scale * per_one;
  if (!long_values_ && add_in_words(correction, nearest<double>(factor), places)) return measure();

  // Each value is a numerator and a denominator on the heap, in up to three vectors at once.
  const auto bits = static_cast<double>(bit_count(raw_top(per_one)) + bit_count(raw_top(scale)));
  // Under a temperature, so is each probability.
  const double numbers = model_.state_count() + (soft_ ? model_.choice_count() : 0.0);
  if (!monitor_.has_room(3 * (bits / 4 + 100) * numbers)) {
    throw LimitError(
        "values with this many digits pass the memory limit; raise it or the tolerance");
  }
  if (!long_values_) long_values_ = multiples_of(short_values_);
  const Rational widening = per_one / std::exchange(long_values_->per_one, per_one);
  state_slices(model_).for_each([&](Slice slice) {
    for (const State state : slice.each()) {
      Rational& count = long_values_->counts[state];
      count =
          count * widening + round_down(factor * exact_value(correction[state]) + fraction(1, 2));
    }
  });
  measure();
}

/// For a correction of `factor` units. Returns false if the sums do not fit in machine words.
bool Refiner::add_in_words(const Doubles& correction, double factor, std::int64_t places) {
  const Decimals& old = *short_values_.decimals();
  const std::uint64_t old_size = old.largest_count();
  const Rational widening = old_size == 0 ? 0 : power(10, places - old.places);
  Extent added;
  for (const double x : correction) added.add(factor * x);
  const double size = nearest<double>(widening * old_size) + added.size();
  if (!(size < 0x1p61)) return false;

  const auto shift = numerator(widening).convert_to<std::int64_t>();
  Decimals sum{old.counts, places};
  state_slices(model_).for_each([&](Slice slice) {
    for (const State state : slice.each())
      sum.counts[state] = sum.counts[state] * shift + std::llround(factor * correction[state]);
  });
  short_values_ = PackedValues(std::move(sum));
  return true;
}

void Refiner::measure() {
  monitor_.report("bounding the residual");
  const auto pass = [&](const auto& residuals_for) {
    if (soft_ && soft_->optimises) guess_softmax();
    return soft_ ? residuals_for(*soft_) : residuals_for(policy());
  };
  if (!long_values_ && !needs_exact_residuals_) {
    residuals_ =
        pass([&](const auto& play) { return enclosed_residuals(model_, short_values_, play); });
    if (residuals_) return;
  }
  monitor_.announce_exact_rows(model_);
  if (!long_values_) long_values_ = multiples_of(short_values_);
  residuals_ =
      pass([&](const auto& play) { return residuals_of_multiples(model_, *long_values_, play); });
}

}  // namespace exactmdp::oracle
