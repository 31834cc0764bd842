#include "judge/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

/// The size of a number for a relative error, and 0 for an infinity, which has none.
Rational finite_size(const Extended& x) {
  return x.is_finite() ? abs(x.finite()) : Rational();
}

Rational default_tolerance(const Rational& largest_size) {
  return usual_tolerance() *
         (largest_size.sign() > 0 && largest_size < 1 ? largest_size : Rational(1));
}

}  // namespace

Rational usual_tolerance() {
  return fraction(1, 1'000'000);
}

Closeness::Closeness(const JudgeOptions& options, std::span<const Claim> claims,
                     Rational right_error)
    : relative_(options.relative),
      is_default_(!options.tolerance),
      right_error_(std::move(right_error)),
      tolerance_(options.tolerance.value_or(usual_tolerance())),
      least_tolerance_(tolerance_),
      most_tolerance_(tolerance_) {
  if (!is_default_ || relative_) return;
  Rational largest;
  for (const Claim& claim : claims) largest = max(largest, finite_size(claim.right));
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

bool Closeness::would_accept(std::span<const Claim> claims,
                             const std::function<Extended(const Claim&)>& instead) const {
  return std::ranges::all_of(claims, [&](const Claim& claim) {
    const Extended right = instead(claim);
    return claim.given && magnitude(*claim.given - right) <= allowed(right);
  });
}

Claim claim_at(State state, const GivenValue& given, const Extended& right) {
  return {state, given, right, given ? magnitude(*given - right) : Extended::infinity()};
}

std::optional<Comparison> compare(const Model& model, std::span<const Claim> claims,
                                  const Closeness& closeness, const Rational& doubt, bool is_loss) {
  enum class Outcome { passes, open, fails };
  Comparison result{{.passed = true, .uncertainty = doubt, .tolerance = closeness.tolerance()}};
  Finding& finding = result.finding;
  finding.errors.assign(model.visible_state_count(), NAN);
  const Claim* worst = nullptr;
  Outcome worst_outcome = Outcome::passes;
  const Rational least_unit = 1000 * closeness.right_error();
  for (const Claim& claim : claims) {
    std::optional<bool> passes;
    if (closeness.is_relative() && claim.is_exact) {
      passes = claim.gap <= closeness.allowed(claim.right, is_loss);
    } else if (closeness.is_relative() && magnitude(claim.right) < least_unit) {
      return std::nullopt;  // A relative error needs its divisor to some digits.
    } else {
      passes = closeness.decide(claim.gap, doubt, claim.right, is_loss);
    }
    if (passes != true) {
      result.failures.push_back({claim.state, claim.gap - closeness.allowed(claim.right, is_loss)});
    }
    const Outcome decided = passes == true ? Outcome::passes : Outcome::fails;
    const Outcome outcome = passes ? decided : Outcome::open;
    const Extended error = closeness.error(claim.gap, claim.right);
    if (worst == nullptr || std::tie(outcome, error) > std::tie(worst_outcome, finding.error)) {
      worst = &claim;
      worst_outcome = outcome;
      finding.error = error;
    }
    finding.errors[claim.state] = std::fmax(finding.errors[claim.state], nearest_double(error));
  }
  if (worst == nullptr)
    throw InputError("nothing can be judged: no action is taken in those states");
  if (worst_outcome == Outcome::open) return std::nullopt;
  finding.passed = worst_outcome == Outcome::passes;
  finding.worst_state = worst->state;
  finding.worst_action = worst->action;
  finding.given = worst->given;
  finding.right = worst->right;
  return result;
}

std::string brief(const GivenValue& x, unsigned digits) {
  if (!x) return "NaN";
  return x->is_finite() ? to_decimal(x->finite(), digits) : to_text(*x);
}

}  // namespace exactmdp
