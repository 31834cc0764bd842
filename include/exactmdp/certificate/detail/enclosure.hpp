/// \file
/// The twin of backup.hpp in doubles: a ball that holds the exact backup. \ref floats has the proof.
#pragma once

#include <cmath>
#include <span>

#include "exactmdp/model/model.hpp"
#include "exactmdp/number/detail/ball.hpp"
#include "exactmdp/question/packed_values.hpp"

namespace exactmdp {

/// Encloses the mean of x - base over a stored row. `ball_of(x[next])` holds a successor's x, and
/// `is_base(next)` may say that this is exactly the base. Such a term has no error at all, so a
/// state that nearly always stays keeps the digits of its rare moves.
[[gnu::always_inline]] inline Ball enclose_mean(const DoubleRows& rows, std::uint32_t row,
                                                Ball base, const auto* x, const auto& ball_of,
                                                const auto& is_base) {
  double sum = 0;
  double size = 0;       // Of the terms.
  double inherited = 0;  // From the radii of x and the base.
  double reach = 0;      // The sum of all that the probabilities are multiplied by.
  rows.sweep(row, x, [&](State next, double probability) {
    if (is_base(next)) return;
    const Ball value = ball_of(x[next]);
    const double difference = value.center - base.center;
    const double radius = value.radius + base.radius;
    sum += probability * difference;
    size += probability * std::abs(difference);
    inherited += probability * radius;
    reach += std::abs(difference) + radius;
  });
  if (reach <= 0) return {};
  // A term meets one subtraction, one product and up to length - 1 additions.
  const double length = rows.first_entry[row + 1] - rows.first_entry[row];
  const auto [share, capped_share, cap] = rows.radius;
  const double margin = 1 + 4 * (length + 8) * unit_roundoff;
  const double of_terms = ((length + 1) * unit_roundoff + share) * size + (1 + share) * inherited;
  const double of_fractions = std::min(capped_share * (size + inherited), cap * reach);
  return {sum, margin * ((of_terms + underflow_error * (reach + length)) + of_fractions)};
}

/// A discount in balls.
struct Discounting {
  explicit Discounting(const Rational& exact)
      : discount(exact == 1 ? Ball{1, 0} : Ball::around(exact)),
        one_minus_discount(Ball::around(1 - exact)) {}

  Ball discount;
  Ball one_minus_discount;

  /// r + discount P x - x(s), from the mean of x - x(s). A row sums to 1, so that is the same as
  /// this form, in which an error in the probabilities weighs only differences of values.
  [[nodiscard, gnu::always_inline]] Ball advantage(Ball reward, Ball own,
                                                   Ball mean_above_own) const {
    return multiply_add(discount, mean_above_own, multiply_add(one_minus_discount, -own, reward));
  }
};

/// Each of some finite values is `offset` plus its ball. Large values that lie close together
/// keep the digits of their differences so.
struct EnclosedValues {
  Balls balls;
  Ball offset;
};

/// The values must be finite.
EnclosedValues enclose(const PackedValues& values);

/// Encloses ExactBackup for one vector and all choices. The model and the vector must outlive it.
class EnclosedBackup {
 public:
  EnclosedBackup(const Model& model, const Discounting& discounting, bool pays,
                 const EnclosedValues& x);

  /// r + discount P x.
  [[nodiscard, gnu::always_inline]] Ball operator()(Choice choice) const {
    const Ball mean = mean_above(choice, {}, [](State) { return false; });
    return multiply_add(discounting_.discount, x_.offset.is_zero() ? mean : x_.offset + mean,
                        reward(choice));
  }

  /// The same less x(state).
  [[nodiscard, gnu::always_inline]] Ball advantage(State state, Choice choice) const {
    const Ball own = x_.balls[state];
    const Ball mean = mean_above(choice, own, [state](State next) { return next == state; });
    return discounting_.advantage(reward(choice), x_.offset + own, mean);
  }

 private:
  [[nodiscard]] Ball reward(Choice choice) const { return pays_ ? rows_.reward(choice) : Ball{}; }
  [[gnu::always_inline]] Ball mean_above(Choice choice, Ball base, const auto& is_base) const {
    if (!shared_means_.empty()) return shared_means_[rows_.shared_row[choice]] - base;
    return enclose_mean(rows_, choice, base, x_.balls.data(), std::identity(), is_base);
  }

  const DoubleRows& rows_;
  Discounting discounting_;
  bool pays_;
  const EnclosedValues& x_;
  Balls shared_means_;  // By stored row, if choices share them.
};

}  // namespace exactmdp
