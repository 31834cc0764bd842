#include "oracle/digits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "oracle/numeric/doubles.hpp"

namespace exactmdp::oracle {
namespace {

double least_size(Ball x) {
  return std::max(0.0, std::abs(x.center) - x.radius);
}

}  // namespace

KeptDigits::KeptDigits(const Balls& values, const Question& question)
    : is_per_value_(question.target.has_value()),
      share_(question.keeps_digits
                 ? nearest<double>(std::max(*question.tolerance, finest_share_of_digits()))
                 : HUGE_VAL) {
  for (const Ball value : values) {
    if (!value.is_no_real_number()) largest_ = std::max(largest_, least_size(value));
  }
}

double KeptDigits::allowed(Ball value) const {
  constexpr double below_any_verdict = 1e-260;
  const double size = is_per_value_ ? least_size(value) : largest_;
  if (size >= 1 || std::isinf(share_)) return HUGE_VAL;
  return std::max(share_ * size, is_per_value_ ? below_any_verdict : 0);
}

bool KeptDigits::are_kept(const Balls& values) const {
  return std::ranges::all_of(values, [this](Ball x) { return 2 * x.radius <= allowed(x); });
}

double short_between(double low, double high) {
  static const auto powers_of_ten = [] {
    std::array<double, 309> powers{};
    for (std::size_t i = 0; i < powers.size(); ++i) powers[i] = std::pow(10.0, i);
    return powers;
  }();
  if (low == high) return low;
  if (low <= 0 && high >= 0) return 0;
  const double middle = low / 2 + high / 2;
  const double magnitude = std::floor(-0.30103 * std::logb(high - low));
  double shortest = std::clamp(middle, low, high);
  if (!(std::abs(magnitude) < 308)) return shortest;  // An end may be infinite.
  const auto places = static_cast<int>(magnitude);
  // Which try fits is as good as random, so all are made, the shortest last.
  for (const int tried : {places + 1, places, places - 1}) {
    const double scale = powers_of_ten[std::abs(tried)];
    const double rounded =
        tried >= 0 ? std::rint(middle * scale) / scale : std::rint(middle / scale) * scale;
    shortest = std::clamp(rounded, low, high) == rounded ? rounded : shortest;
  }
  return shortest;
}

std::optional<Rounded> round_balls(const Balls& balls, const Question& question) {
  const KeptDigits digits(balls, question);
  const double tolerance = std::min(nearest<double>(*question.tolerance), 1.0);
  std::vector<double> numbers(balls.size());
  constexpr std::size_t work_per_number = 8;
  const Extent errors = Slices(balls.size(), work_per_number * balls.size()).fold([&](Slice slice) {
    Extent part{0, 0};
    for (const std::uint32_t i : slice.each()) {
      const Ball ball = balls[i];
      const double room = std::min(tolerance, digits.allowed(ball)) / 2000;
      numbers[i] =
          ball.is_finite() ? short_between(ball.center - room, ball.center + room) : ball.center;
      if (!ball.is_no_real_number()) part.add(distance(Ball::around(numbers[i]), ball).upper());
    }
    return part;
  });
  if (!std::isfinite(errors.size())) return std::nullopt;
  return Rounded{PackedValues::of_doubles(std::move(numbers)), exact_value(errors.size())};
}

}  // namespace exactmdp::oracle
