#include "formats/equal_rows.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <random>
#include <string_view>
#include <unordered_map>

#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp {
namespace {

/// A row's successors and probabilities, as their bytes.
struct RowBytes {
  std::string_view successors;
  std::string_view probabilities;

  bool operator==(const RowBytes&) const = default;
};

auto stored(auto entries) {
  return entries;
}
auto stored(const NumberColumn& column) {
  return std::span(column.positions);
}

RowBytes bytes_of_row(const ModelArrays& arrays, std::size_t row) {
  const auto bytes = [&](const auto& array) {
    const auto own = stored(array).subspan(arrays.row_starts[row],
                                           arrays.row_starts[row + 1] - arrays.row_starts[row]);
    return std::string_view(reinterpret_cast<const char*>(own.data()), own.size_bytes());
  };
  return {std::visit(bytes, arrays.successors), std::visit(bytes, arrays.probabilities)};
}

constexpr std::size_t whole_row = SIZE_MAX / 2;

/// Of the row's length, and of up to so many bytes at each end of its two arrays.
std::size_t hash_of(const RowBytes& row, std::size_t reach) {
  const auto of_ends = [reach, hash = std::hash<std::string_view>()](std::string_view bytes) {
    if (bytes.size() <= 2 * reach) return hash(bytes);
    return hash(bytes.substr(0, reach)) * 31 + hash(bytes.substr(bytes.size() - reach)) +
           bytes.size();
  };
  return of_ends(row.successors) * 31 + of_ends(row.probabilities);
}

/// If each row has k - 1 equals, a sample of m out of n has about (k - 1) m^2 / 2n equal pairs.
bool has_many_equal_rows(const ModelArrays& arrays) {
  const std::size_t count = arrays.states.size();
  const auto size = std::min(count, static_cast<std::size_t>(8 * std::sqrt(count)));
  std::minstd_rand random;
  std::vector<std::pair<std::size_t, std::size_t>> sample;
  sample.reserve(size);
  while (sample.size() < size) {
    const std::size_t row = random() % count;
    sample.emplace_back(hash_of(bytes_of_row(arrays, row), 128), row);
  }
  std::ranges::sort(sample);
  std::size_t repeats = 0;
  for (std::size_t i = 1; i < size; ++i) {
    if (sample[i].first == sample[i - 1].first && sample[i].second != sample[i - 1].second)
      ++repeats;
  }
  return repeats * count >= size * size;  // So k is about 3 or more.
}

/// A hash only guesses. Nothing if two different rows share one.
std::optional<EqualRows> group_by_hash(const ModelArrays& arrays, std::size_t reach) {
  const std::size_t count = arrays.states.size();
  const Slices slices(count, static_cast<std::size_t>(arrays.row_starts.back()));
  std::vector<std::size_t> hashes(count);
  slices.for_each([&](Slice slice) {
    for (const std::uint32_t row : slice.each()) {
      const RowBytes later = bytes_of_row(arrays, std::min(row + 8, slice.end - 1));
      __builtin_prefetch(later.successors.data());
      __builtin_prefetch(later.probabilities.data());
      hashes[row] = hash_of(bytes_of_row(arrays, row), reach);
    }
  });
  EqualRows equal{.kind = std::vector<std::uint32_t>(count)};
  std::unordered_map<std::size_t, std::uint32_t> kind_of_hash;
  for (std::uint32_t row = 0; row < count; ++row) {
    const auto [place, is_new] = kind_of_hash.try_emplace(hashes[row], equal.distinct.size());
    if (is_new) equal.distinct.push_back(row);
    equal.kind[row] = place->second;
  }
  std::atomic<bool> all_match = true;
  slices.for_each([&](Slice slice) {
    for (const std::uint32_t row : slice.each()) {
      if (all_match &&
          bytes_of_row(arrays, row) != bytes_of_row(arrays, equal.distinct[equal.kind[row]]))
        all_match = false;
    }
  });
  return all_match ? std::optional(std::move(equal)) : std::nullopt;
}

}  // namespace

std::optional<EqualRows> find_equal_rows(const ModelArrays& arrays) {
  if (!has_many_equal_rows(arrays)) return std::nullopt;
  // As a rule their ends tell rows apart, and then the arrays are read in full only once.
  std::optional<EqualRows> equal = group_by_hash(arrays, 16);
  return equal ? equal : group_by_hash(arrays, whole_row);
}

}  // namespace exactmdp
