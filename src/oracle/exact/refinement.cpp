// Long division of a vector by a matrix. Each step brings down the next bits of the constants, has
// doubles estimate the next digit of every unknown, and subtracts its product exactly.
#include <algorithm>
#include <cmath>
#include <vector>

#include "exactmdp/number/detail/gmp_access.hpp"
#include "oracle/exact/approximate.hpp"
#include "oracle/exact/exact_system.hpp"
#include "oracle/exact/reconstruction.hpp"
#include "oracle/numeric/float_system.hpp"

namespace exactmdp::oracle {
namespace {

__extension__ using Int128 = __int128;

/// The bits of a double that a step relies on. The condition number takes its share of them.
constexpr int trusted_bits = 48;
constexpr int fewest_digit_bits = 4;
/// A sound step leaves each remainder near its diagonal. Past 2^this times that, doubles failed.
constexpr int remainder_bits = 6;
/// With diagonals below 2^62, digits below 2^60 keep every sum within 128 bits.
constexpr std::size_t word_diagonal_bits = 62;
constexpr double largest_digit = 0x1p60;

double ratio(const Integer& a, const Integer& b) {
  return approximate_ratio(raw(a), raw(b));
}

double ratio(Int128 a, std::int64_t b) {
  const auto word = static_cast<std::int64_t>(a);  // Converts much faster, where it fits.
  return (word == a ? static_cast<double>(word) : static_cast<double>(a)) / static_cast<double>(b);
}

void add_product(Integer& sum, const Integer& weight, std::int64_t digit) {
  (digit < 0 ? mpz_submul_ui : mpz_addmul_ui)(raw(sum), raw(weight), std::abs(digit));
}

void add_product(Int128& sum, std::int64_t weight, std::int64_t digit) {
  sum += Int128{weight} * digit;
}

/// `count` bits of |x| from bit `first` upwards, with the sign of x.
std::int64_t bits_at(const Integer& x, std::size_t first, std::size_t count) {
  const auto limb = static_cast<mp_size_t>(first / 64);
  mp_limb_t bits = mpz_getlimbn(raw(x), limb) >> (first % 64);
  if (first % 64 != 0) bits |= mpz_getlimbn(raw(x), limb + 1) << (64 - first % 64);
  return x.sign() * static_cast<std::int64_t>(bits & ((mp_limb_t{1} << count) - 1));
}

/// The state of the division, in machine words or in Integers.
template <class Weight, class Remainder>
class LongDivision {
 public:
  LongDivision(const IntegerSystem& system, FloatSystem& estimator)
      : system_(system),
        estimator_(estimator),
        weights_(system.weights.map(
            [](std::uint32_t, const Integer& weight) { return static_cast<Weight>(weight); })),
        diagonal_(system.diagonal.begin(), system.diagonal.end()),
        remainder_(diagonal_.size()),
        scaled_(diagonal_.size()) {}

  /// Appends one place to the digits. Returns false if doubles failed.
  bool step(Digits& digits) {
    bring_down(digits);
    if (!estimator_.solve(scaled_, estimate_, 1)) return false;
    std::vector<std::int64_t>& place = digits.places.emplace_back(estimate_.size());
    for (std::size_t row = 0; row < place.size(); ++row) {
      if (!(std::abs(estimate_[row]) < largest_digit)) return false;
      place[row] = static_cast<std::int64_t>(estimate_[row] + std::copysign(0.5, estimate_[row]));
    }
    for (std::uint32_t row = 0; row < weights_.size(); ++row) {
      Remainder& remainder = remainder_[row];
      add_product(remainder, diagonal_[row], -place[row]);
      for (const auto& [column, weight] : weights_[row]) {
        add_product(remainder, weight, place[column]);
      }
      if (std::abs(ratio(remainder, diagonal_[row])) > (1 << remainder_bits)) return false;
    }
    return true;
  }

 private:
  void bring_down(const Digits& digits) {
    const std::size_t width = digits.digit_bits;
    const std::size_t place = digits.places.size();
    for (std::size_t row = 0; row < remainder_.size(); ++row) {
      remainder_[row] *= std::int64_t{1} << width;
      if (place < digits.whole_places) {
        const std::size_t first_bit = (digits.whole_places - 1 - place) * width;
        remainder_[row] += bits_at(system_.constant[row], first_bit, width);
      }
      scaled_[row] = ratio(remainder_[row], diagonal_[row]);
    }
  }

  const IntegerSystem& system_;
  FloatSystem& estimator_;
  SparseRows<Weight> weights_;
  std::vector<Weight> diagonal_;
  std::vector<Remainder> remainder_;
  std::vector<double> scaled_;  // Each remainder over its diagonal.
  std::vector<double> estimate_;
};

/// No digits yet, in the largest base that the system's condition allows, if there is one.
std::optional<Digits> plan_digits(const IntegerSystem& system, FloatSystem& estimator) {
  // The inverse has no negative entry, so its norm is the largest entry of this solution.
  std::vector<double> row_sums;
  if (!estimator.solve(std::vector<double>(system.diagonal.size(), 1), row_sums)) return {};
  const auto [least, norm] = std::ranges::minmax(row_sums);
  if (!(least > 0.5)) return {};
  const int condition_bits = std::ilogb(norm) + 1;
  if (trusted_bits - condition_bits < fewest_digit_bits) return {};

  Digits digits;
  digits.digit_bits = trusted_bits - condition_bits;
  digits.whole_places = static_cast<std::size_t>(constant_bits(system)) / digits.digit_bits + 1;
  digits.error_bits = condition_bits + remainder_bits + 2;
  return digits;
}

/// Divides until the digits reveal the fractions, trying ever longer denominators.
std::optional<CommonFractions> divide(const IntegerSystem& system, auto division, Digits digits,
                                      const WorkMonitor& monitor) {
  const auto most_bits = static_cast<std::size_t>(determinant_bits(system));
  const std::size_t most_places = digits.places_for(most_bits);
  // A place takes 8 bytes for each unknown, and the fractions take less than the digits again.
  const auto bytes_for = [&](std::size_t places) {
    return 16 * static_cast<double>(places) * static_cast<double>(system.diagonal.size());
  };
  // If the longest possible answer does not fit, a short one is worth only part of the room.
  const double caution = monitor.has_room(bytes_for(most_places)) ? 1 : 32;

  for (std::size_t bits = 16;; bits += bits / 4 + 16) {
    bits = std::min(bits, most_bits);
    monitor.require_room(caution * bytes_for(digits.places_for(bits)));
    while (digits.places.size() < digits.places_for(bits)) {
      monitor.report("refining the values", digits.places.size(), most_places);
      if (!division.step(digits)) return std::nullopt;
    }
    std::optional<CommonFractions> y = reconstruct(digits, bits);
    if (y && satisfies(system, *y)) return y;
    if (bits == most_bits) return std::nullopt;
  }
}

}  // namespace

std::optional<CommonFractions> solve_by_refinement(const IntegerSystem& system, std::uint32_t width,
                                                   const WorkMonitor& monitor) {
  const auto over_diagonal = [&](std::uint32_t row, const Integer& weight) {
    return ratio(weight, system.diagonal[row]);
  };
  FloatSystem estimator(system.weights.map(over_diagonal), width, monitor);
  const std::optional<Digits> digits = plan_digits(system, estimator);
  if (!digits) return std::nullopt;
  if (bit_count(raw(std::ranges::max(system.diagonal))) <= word_diagonal_bits) {
    return divide(system, LongDivision<std::int64_t, Int128>(system, estimator), *digits, monitor);
  }
  return divide(system, LongDivision<Integer, Integer>(system, estimator), *digits, monitor);
}

}  // namespace exactmdp::oracle
