#include "judge/comparison.hpp"

#include <utility>

#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

/// The size of a number for a relative error, and 0 for an infinity, which has none.
Rational finite_size(const Extended& x) {
  return x.is_finite() ? abs(x.finite()) : Rational();
}

Rational default_tolerance(const Rational& largest_size) {
  return usual_tolerance() * (largest_size > 0 && largest_size < 1 ? largest_size : Rational(1));
}

}  // namespace

Rational usual_tolerance() {
  return fraction(1, 1'000'000);
}

Closeness::Closeness(const JudgeOptions& options, std::span<const Extended> right,
                     Rational right_error)
    : relative_(options.relative),
      is_default_(!options.tolerance),
      right_error_(std::move(right_error)),
      tolerance_(options.tolerance.value_or(usual_tolerance())),
      least_tolerance_(tolerance_),
      most_tolerance_(tolerance_) {
  if (!is_default_ || relative_) return;
  Rational largest;
  for (const Extended& value : right) largest = max(largest, finite_size(value));
  tolerance_ = default_tolerance(largest);
  if (right_error_ > 0 && largest <= right_error_) {
    least_tolerance_ = 0;  // The values may be tiny, or all 0.
    return;
  }
  least_tolerance_ = default_tolerance(largest - right_error_);
  most_tolerance_ = default_tolerance(largest + right_error_);
}

Rational Closeness::allowed_at(const Rational& tolerance, const Rational& size,
                               bool is_loss) const {
  static const Rational few_last_bits = power(2, -50);
  if (relative_) return size > 0 || is_loss ? tolerance * size : tolerance;
  return is_default_ ? max(tolerance, few_last_bits * size) : tolerance;
}

Rational Closeness::allowed(const Extended& right, bool is_loss) const {
  return allowed_at(tolerance_, finite_size(right), is_loss && right.is_finite());
}

Extended Closeness::error(const Extended& gap, const Extended& right) const {
  const bool is_scaled = relative_ && gap.is_finite() && right.is_finite() && right.sign() != 0;
  return is_scaled ? gap.finite() / abs(right.finite()) : gap;
}

std::optional<bool> Closeness::decide(const Extended& gap, const Rational& doubt,
                                      const Extended& right, bool is_loss) const {
  if (!gap.is_finite()) return false;
  if (doubt == 0 && right_error_ == 0) return gap.finite() <= allowed(right, is_loss);
  const Rational size = finite_size(right);
  if (gap.finite() + doubt <= allowed_at(least_tolerance_, size - right_error_, is_loss))
    return true;
  if (gap.finite() - doubt > allowed_at(most_tolerance_, size + right_error_, is_loss))
    return false;
  return std::nullopt;
}

bool Closeness::accepts_all(std::span<const GivenValue> given,
                            std::span<const Extended> right) const {
  for (State state = 0; state < given.size(); ++state) {
    if (gap_between(given[state], right[state]) > allowed(right[state])) return false;
  }
  return true;
}

Extended gap_between(const GivenValue& given, const Extended& right) {
  return given ? magnitude(*given - right) : Extended::infinity();
}

std::optional<Comparison> compare(const Model& model, const Claims& claims,
                                  std::span<const Extended> right, const Closeness& closeness) {
  enum class Outcome { passes, open, fails };
  Comparison result;
  std::pair<Outcome, Extended> worst{Outcome::passes, Rational(0)};
  const Rational least_unit = 1000 * closeness.right_error();
  for (const State state : model.visible_states()) {
    const Extended& gap = claims.gaps[state];
    std::optional<bool> passes;
    if (closeness.is_relative() && model.is_terminal(state) && right[state].sign() == 0) {
      passes = gap <= closeness.allowed(right[state], claims.is_loss);  // That 0 is exact.
    } else if (closeness.is_relative() && magnitude(right[state]) < least_unit) {
      return std::nullopt;  // A relative error needs its divisor to some digits.
    } else {
      passes = closeness.decide(gap, claims.doubt, right[state], claims.is_loss);
    }
    if (passes == false) {
      result.failures.push_back({state, gap - closeness.allowed(right[state], claims.is_loss)});
    }
    const Outcome decided = passes == true ? Outcome::passes : Outcome::fails;
    std::pair here(passes ? decided : Outcome::open, closeness.error(gap, right[state]));
    if (here <= worst) continue;
    worst = std::move(here);
    result.finding.worst_state = state;
  }
  if (worst.first == Outcome::open) return std::nullopt;
  Finding& finding = result.finding;
  finding.passed = worst.first == Outcome::passes;
  finding.error = worst.second;
  finding.given = claims.given[finding.worst_state];
  finding.right = right[finding.worst_state];
  finding.uncertainty = claims.doubt;
  return result;
}

std::string brief(const GivenValue& x, unsigned digits) {
  if (!x) return "NaN";
  return x->is_finite() ? to_decimal(x->finite(), digits) : to_text(*x);
}

}  // namespace exactmdp
