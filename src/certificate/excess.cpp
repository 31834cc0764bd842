#include "certificate/excess.hpp"

namespace exactmdp {

int Excess::exact_sign(State state, Choice choice) const {
  const auto entry = [this](State s) {
    return y != nullptr ? y->exact.at(s).finite() : Rational();
  };
  FractionSum& sum =
      ExactBackup(model, model.discount(), has_reward).advantage(state, choice, entry);
  if (x != nullptr) sum.subtract(x->exact.at(state).finite());
  return sum.sign();
}

[[gnu::flatten]] std::optional<int> Excess::quick_sign(State state, Choice choice) const {
  if (filter == Filter::none) return std::nullopt;
  const DoubleRows& rows = model.doubles();
  const Ball reward = has_reward ? rows.reward(choice) : Ball{};
  const Ball taken_off = x != nullptr ? x->balls[state] : Ball{};
  const Ball own = y != nullptr ? y->balls[state] : Ball{};
  const auto is_own = [&](State next) { return y->are_equal(state, next); };
  const bool moves = y != nullptr && !discounting.discount.is_zero();
  const Ball mean =
      moves ? enclose_mean(rows, rows.row_of(choice), own, y->balls.data(), std::identity(), is_own)
            : Ball{};
  const Ball sum = discounting.advantage(reward, own, mean) - taken_off;
  if (sum.is_zero()) return 0;
  if (magnitude(sum).is_surely_positive()) return sum.center > 0 ? 1 : -1;

  // Rounding keeps the order of numbers, so the centers say which signs the exact terms may have.
  bool may_rise = false;
  bool may_fall = false;
  const auto observe = [&](double sign) {
    may_rise = may_rise || !(sign < 0);
    may_fall = may_fall || !(sign > 0);
  };
  for (const double term : {reward.center, -taken_off.center,
                            discounting.one_minus_discount.is_zero() ? 0 : -own.center}) {
    if (term != 0) observe(term);
  }
  for (const State next : rows.successors(choice)) {
    if (moves && !is_own(next)) observe(y->balls[next].center - own.center);
  }
  if (may_rise && may_fall) return std::nullopt;
  return static_cast<int>(may_rise) - static_cast<int>(may_fall);
}

}  // namespace exactmdp
