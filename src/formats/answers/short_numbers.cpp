#include "formats/answers/short_numbers.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/number/print.hpp"

namespace exactmdp {

// Both functions rest on this: no two decimals of 15 digits round to the same normal double. So one
// that gives the double back is its shortest decimal.

std::optional<double> double_meant_by(std::string_view text) {
  double x = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), x);
  if (status != std::errc{} || end != text.end() || std::isnan(x)) return std::nullopt;
  if (std::isinf(x))
    return text.ends_with("inf") || text.ends_with("Infinity") ? std::optional(x) : std::nullopt;
  // The last spelling is Python's.
  const bool is_meant = (text.size() <= 15 && (x == 0 || std::isnormal(x))) ||
                        text == to_shortest_decimal(x) || text == fmt::format("{}", x);
  return is_meant ? std::optional(x) : std::nullopt;
}

PackedValues packed_meanings(std::vector<double> doubles) {
  constexpr std::int64_t most_places = 22;  // Up to here a power of ten is a double.
  Decimals decimals;
  double scale = 1;
  for (const double x : doubles) {
    for (; std::round(x * scale) / scale != x && decimals.places < most_places; scale *= 10)
      ++decimals.places;
  }
  decimals.counts.reserve(doubles.size());
  for (const double x : doubles) {
    const double count = std::round(x * scale);
    if (std::abs(count) >= 1e15 || count / scale != x)
      return PackedValues::of_doubles(std::move(doubles));
    decimals.counts.push_back(static_cast<std::int64_t>(count));
  }
  return PackedValues(std::move(decimals));
}

}  // namespace exactmdp
