#include "judge/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp {
namespace {

/// A relative error is reported only where its divisor is known to this share.
constexpr int vaguest_divisor = 1000;

/// The size of a number for a relative error, and 0 for an infinity, which has none.
Rational finite_size(const Extended& x) {
  return x.is_finite() ? abs(x.finite()) : Rational();
}

Ball finite_size(Ball x) {
  return x.is_no_real_number() ? Ball{} : magnitude(x);
}

Rational default_tolerance(const Rational& largest_size) {
  return usual_tolerance() *
         (largest_size.sign() > 0 && largest_size < 1 ? largest_size : Rational(1));
}

/// The largest finite right number in size, or 2 where that is surely more.
Estimate largest_right(const Claims& claims) {
  Ball largest;
  ClaimPlace holder{};
  for (const Claim& claim : claims.near()) {
    const Ball size = finite_size(claim.right);
    if (size.lower() >= 2) return {Rational(2), 0};
    if (size.center > largest.center) holder = claim;
    largest = larger_of(largest, size);
  }
  if (!claims.is_exact && largest.lower() > 0)
    return {finite_size(claims.exactly(holder).right.value), 2 * exact_value(largest.radius)};
  Rational size;
  Rational radius;
  for (const Claim& claim : claims.near()) {
    if (claim.right.is_zero()) continue;
    const Estimate right = claims.exactly(claim).right;
    size = max(size, finite_size(right.value));
    radius = max(radius, right.radius);
  }
  return {size, radius};
}

Rational greater(const Rational& a, const Rational& b) {
  return max(a, b);
}

Ball greater(Ball a, Ball b) {
  return larger_of(a, b);
}

/// What doubles say of a claim.
struct FirstLook {
  Decision decision;
  double error;
  double uncertainty;
};

UnfilledVector<FirstLook> first_looks(const Claims& claims, const ToleranceRule& tolerance) {
  UnfilledVector<FirstLook> looks(claims.places.size());
  constexpr std::size_t work_per_claim = 8;
  Slices(looks.size(), work_per_claim * looks.size()).for_each([&](Slice slice) {
    for (const std::uint32_t i : slice.each()) {
      const Claim claim = claims.in_doubles(claims.places[i]);
      looks[i] = {tolerance.decide(claim), tolerance.error(claim),
                  std::max({0.0, claim.right.radius, claim.gap.radius})};
    }
  });
  return looks;
}

}  // namespace

Rational usual_tolerance() {
  return fraction(1, 1'000'000);
}

ToleranceRule::ToleranceRule(const JudgeOptions& options, const Claims& claims)
    : is_relative_(options.relative),
      is_default_(!options.tolerance),
      is_loss_(claims.is_loss),
      value_(options.tolerance.value_or(usual_tolerance())),
      exact_{value_, value_, 0, 0} {
  if (is_default_ && is_relative_) {
    exact_.floor = power(10, -250);  // Doubles cannot follow smaller values.
  } else if (is_default_) {
    const auto [size, radius] = largest_right(claims);
    const Rational& largest = size.finite();
    value_ = default_tolerance(largest);
    // The values may be tiny, or all 0.
    const bool may_vanish = radius > 0 && largest <= radius;
    exact_ = {may_vanish ? 0 : default_tolerance(largest - radius),
              may_vanish ? usual_tolerance() : default_tolerance(largest + radius), 0,
              power(2, -50)};
  }
  near_ = {Ball::around(exact_.least), Ball::around(exact_.most), Ball::around(exact_.floor),
           Ball::around(exact_.last_bits)};
}

template <class Number>
Number ToleranceRule::allowed(const Constants<Number>& constants, const Number& tolerance,
                              const Number& size, bool counts_as_it_is) const {
  if (!is_relative_)
    return is_default_ ? greater(tolerance, constants.last_bits * size) : tolerance;
  return greater(constants.floor, tolerance * (counts_as_it_is ? greater(size, Number{1}) : size));
}

double ToleranceRule::allowed(double right) const {
  const Ball size{std::isfinite(right) ? std::abs(right) : 0};
  const bool counts_as_it_is = !std::isfinite(right) || (right == 0 && !is_loss_);
  return allowed(near_, near_.least.is_zero() ? near_.most : near_.least, size, counts_as_it_is)
      .center;
}

Extended ToleranceRule::error(const ExactClaim& claim) const {
  const Rational size = finite_size(claim.right.value);
  if (!is_relative_ || !claim.gap.value.is_finite() || size == 0) return claim.gap.value;
  return claim.gap.value.finite() / (exact_.floor > 0 ? max(size, exact_.floor / value_) : size);
}

double ToleranceRule::error(const Claim& claim) const {
  const double size = finite_size(claim.right).center;
  if (!is_relative_ || size == 0) return claim.gap.center;
  return claim.gap.center / std::fmax(size, near_.floor.center / near_.most.center);
}

Decision ToleranceRule::decide(const ExactClaim& claim) const {
  if (!claim.gap.value.is_finite()) return Decision::fails;
  const Rational& gap = claim.gap.value.finite();
  const Rational size = finite_size(claim.right.value);
  const bool is_infinite = !claim.right.value.is_finite();
  const Rational radius = is_infinite ? 0 : claim.right.radius;
  const bool may_count_as_it_is = is_infinite || (!is_loss_ && size <= radius);
  const bool is_vague = is_relative_ && size < vaguest_divisor * radius;
  const Rational least_size = is_vague ? 0 : size - radius;
  if (gap + claim.gap.radius <=
      allowed(exact_, exact_.least, least_size, may_count_as_it_is && radius == 0))
    return Decision::passes;
  if (!is_vague && gap - claim.gap.radius >
                       allowed<Rational>(exact_, exact_.most, size + radius, may_count_as_it_is))
    return Decision::fails;
  return Decision::open;
}

[[gnu::flatten]] Decision ToleranceRule::decide(const Claim& claim) const {
  if (claim.gap.is_no_real_number()) return Decision::fails;
  const Ball size = finite_size(claim.right);
  const bool counts_as_it_is = claim.right.is_no_real_number() || (!is_loss_ && size.is_zero());
  if (is_relative_ && !(size.center >= 2 * vaguest_divisor * size.radius))
    return claim.gap.upper() <= near_.floor.lower() ? Decision::passes : Decision::open;
  if (claim.gap.upper() <= allowed(near_, near_.least, size, counts_as_it_is).lower())
    return Decision::passes;
  if (claim.gap.lower() > allowed(near_, near_.most, size, counts_as_it_is).upper())
    return Decision::fails;
  return Decision::open;
}

std::optional<Comparison> compare(const Model& model, const Claims& claims,
                                  const ToleranceRule& tolerance) {
  if (claims.places.empty())
    throw InputError("nothing can be judged: no action is taken in those states");
  const UnfilledVector<FirstLook> looks = first_looks(claims, tolerance);
  const bool surely_fails =
      std::ranges::find(looks, Decision::fails, &FirstLook::decision) != looks.end();

  Comparison result{{.tolerance = tolerance.value()}};
  Finding& finding = result.finding;
  finding.errors.assign(model.visible_state_count(), NAN);
  const ClaimPlace* worst = nullptr;
  std::tuple<Decision, double, std::optional<Extended>> worst_rank;
  double uncertainty = 0;
  for (std::size_t i = 0; i < looks.size(); ++i) {
    const ClaimPlace& place = claims.places[i];
    Decision decision = looks[i].decision;
    double error = looks[i].error;
    std::optional<double> exact_gap;
    std::optional<Extended> exact_error;
    // Fractions decide what doubles cannot, unless the verdict does not depend on it.
    if (claims.is_exact || (decision == Decision::open && !surely_fails)) {
      const ExactClaim exact = claims.exactly(place);
      if (decision == Decision::open) decision = tolerance.decide(exact);
      if (decision == Decision::open) return std::nullopt;
      exact_error = tolerance.error(exact);
      error = nearest_double(*exact_error);
      exact_gap = nearest_double(exact.gap.value);
      finding.uncertainty = max(finding.uncertainty, max(exact.right.radius, exact.gap.radius));
    } else {
      uncertainty = std::max(uncertainty, looks[i].uncertainty);
    }
    if (decision != Decision::passes) {
      const Claim claim = claims.in_doubles(place);
      const double gap = exact_gap.value_or(claim.gap.center);
      result.failures.push_back({place.state, gap, gap - tolerance.allowed(claim.right.center),
                                 std::fmax(std::abs(claim.given), std::abs(claim.right.center))});
    }
    if (decision == Decision::open) continue;
    if (double& largest = finding.errors[place.state]; std::isnan(largest) || error > largest)
      largest = error;
    if (worst == nullptr || std::tie(decision, error, exact_error) > worst_rank) {
      worst = &place;
      worst_rank = {decision, error, std::move(exact_error)};
    }
  }
  const ExactClaim reported = claims.exactly(*worst);
  finding.passed = std::get<Decision>(worst_rank) == Decision::passes;
  finding.worst_state = worst->state;
  if (claims.is_by_choice) finding.worst_action = worst->index;
  finding.error = tolerance.error(reported);
  finding.given = reported.given;
  finding.right = reported.right.value;
  finding.uncertainty = std::max(
      {finding.uncertainty, reported.right.radius, reported.gap.radius, reported.given_radius,
       exact_value(std::fmin(uncertainty, std::numeric_limits<double>::max()))});
  return result;
}

void merge_later_step(Finding& finding, Finding later) {
  later.regret = finding.regret;
  if (finding.passed == later.passed ? later.error > finding.error : finding.passed)
    std::swap(finding, later);
  finding.uncertainty = max(finding.uncertainty, later.uncertainty);
  std::ranges::transform(finding.errors, later.errors, finding.errors.begin(),
                         [](double a, double b) { return std::fmax(a, b); });
  // A pattern must hold at every step that fails. One value that is no number is a cause by itself.
  if (later.passed || !finding.error.is_finite()) return;
  std::erase_if(finding.causes, [&](const Cause& cause) {
    return std::ranges::count(later.causes, cause.kind, &Cause::kind) == 0;
  });
}

std::string brief(const GivenValue& x, unsigned digits) {
  if (!x) return "NaN";
  return x->is_finite() ? to_decimal(x->finite(), digits) : to_text(*x);
}

}  // namespace exactmdp
