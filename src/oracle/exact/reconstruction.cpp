#include "oracle/exact/reconstruction.hpp"

#include <algorithm>
#include <utility>

#include "exactmdp/number/detail/gmp_access.hpp"
#include "oracle/exact/flint_calls.hpp"

namespace exactmdp::oracle {
namespace {

static_assert(GMP_NUMB_BITS == 64);

/// How many places pin a number down to 2^-bits, with a margin against coincidence.
std::size_t places_within(const Digits& digits, std::size_t bits) {
  constexpr std::size_t margin = 16;
  return digits.whole_places + (bits + digits.error_bits + margin) / digits.digit_bits + 1;
}

/// The integer that the first places of one number spell.
Integer spell(const Digits& digits, std::size_t number, std::size_t places) {
  const std::size_t width = digits.digit_bits;
  const auto limb_count = static_cast<mp_size_t>(places * width / 64 + 2);
  Integer result;
  mp_limb_t* const limbs = mpz_limbs_write(raw(result), limb_count);
  std::fill_n(limbs, limb_count, 0);
  std::int64_t carry = 0;
  for (std::size_t place = places, bit = 0; place-- > 0; bit += width) {
    carry += digits.places[place][number];
    const mp_limb_t digit = static_cast<mp_limb_t>(carry) & ((mp_limb_t{1} << width) - 1);
    carry >>= static_cast<int>(width);
    limbs[bit / 64] |= digit << (bit % 64);
    if (bit % 64 != 0) limbs[bit / 64 + 1] |= digit >> (64 - bit % 64);
  }
  mpz_limbs_finish(raw(result), limb_count);
  if (carry != 0) result += (Integer(1) << places * width) * carry;
  return result;
}

/// The numbers from low / 2^point to high / 2^point.
struct Enclosure {
  Integer low;
  Integer high;
  std::size_t point;
};

/// Where `factor` times a number lies, by its first places.
Enclosure enclose(const Digits& digits, std::size_t number, std::size_t places,
                  const Integer& factor) {
  const Integer centre = spell(digits, number, places) * factor;
  const Integer radius = factor << digits.error_bits;
  return {centre - radius, centre + radius, (places - digits.whole_places) * digits.digit_bits};
}

std::optional<Integer> integer_within(Enclosure range) {
  mpz_cdiv_q_2exp(raw(range.low), raw(range.low), range.point);
  mpz_fdiv_q_2exp(raw(range.high), raw(range.high), range.point);
  if (range.low != range.high) return std::nullopt;
  return range.low;  // A copy takes no more room than it needs.
}

/// Appends the numerators over `known.bottom` that the first places show, up to the first number
/// that needs a longer denominator. The batches double, so that little is done in vain.
void extend_tops(const Digits& digits, std::size_t places, CommonFractions& known) {
  const std::size_t count = digits.places.front().size();
  for (std::size_t batch = 1; known.tops.size() < count; batch *= 2) {
    const std::size_t first = known.tops.size();
    std::vector<std::optional<Integer>> tops(std::min(batch, count - first));
    slices_of(tops.size(), known.bottom).for_each([&](Slice slice) {
      for (const std::uint32_t i : slice.each()) {
        tops[i] = integer_within(enclose(digits, first + i, places, known.bottom));
        if (!tops[i]) return;
      }
    });
    for (std::optional<Integer>& top : tops) {
      if (!top) return;
      known.tops.push_back(std::move(*top));
    }
  }
}

}  // namespace

std::size_t Digits::places_for(std::size_t denominator_bits) const {
  // Two fractions with denominators below 2^n differ by more than 2^-2n.
  return places_within(*this, 2 * denominator_bits);
}

std::optional<CommonFractions> reconstruct(const Digits& digits, std::size_t denominator_bits) {
  // The first number gives nearly all of the denominator. For most others, half the places and one
  // multiplication then show the numerator.
  const std::size_t half = places_within(digits, denominator_bits);
  const std::size_t count = digits.places.front().size();
  CommonFractions result;
  std::vector<std::pair<std::size_t, Integer>> new_factors;  // With the number that brought each.
  for (extend_tops(digits, half, result); result.tops.size() < count;
       extend_tops(digits, half, result)) {
    const std::size_t number = result.tops.size();
    const Enclosure range = enclose(digits, number, digits.places.size(), result.bottom);
    const Rational scaled = simplest_between(range.low, range.high, Integer(1) << range.point);
    result.tops.push_back(numerator(scaled));
    result.bottom *= new_factors.emplace_back(number, denominator(scaled)).second;
    if (bit_count(raw(result.bottom)) > denominator_bits) return std::nullopt;
  }

  Integer later_factors = 1;
  for (std::size_t number = count; number-- > 0;) {
    if (later_factors != 1) result.tops[number] *= later_factors;
    if (!new_factors.empty() && new_factors.back().first == number) {
      later_factors *= new_factors.back().second;
      new_factors.pop_back();
    }
  }
  return result;
}

}  // namespace exactmdp::oracle
