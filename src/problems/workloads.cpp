#include "exactmdp/problems/workloads.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "exactmdp/model/row_builder.hpp"
#include "problems/settings.hpp"
#include "problems/slippery_grid.hpp"

namespace exactmdp {
namespace {

constexpr unsigned thousand = 1000;

// The standard fixes this engine's output, but not that of its distributions.
unsigned draw_below(std::mt19937_64& random, unsigned count) {
  return static_cast<unsigned>(random() % count);
}

template <std::size_t Count>
std::array<unsigned, Count> draw_distinct_below(std::mt19937_64& random, unsigned count) {
  std::array<unsigned, Count> drawn{};
  for (auto next = drawn.begin(); next != drawn.end();) {
    *next = draw_below(random, count);
    if (std::find(drawn.begin(), next, *next) == next) ++next;
  }
  return drawn;
}

}  // namespace

Model garnet_workload(State states, std::uint64_t seed) {
  constexpr std::size_t actions = 4;
  constexpr std::size_t branches = 5;
  require_setting("number of states", states, branches, max_garnet_states);
  std::mt19937_64 random(seed);
  RowBuilder rows(states);
  rows.reserve(actions * states, actions * states * branches);
  std::vector<NumberId> integers;
  std::vector<NumberId> thousandths;
  for (unsigned k = 0; k <= thousand; ++k) {
    integers.push_back(rows.intern(k));
    thousandths.push_back(rows.intern(fraction(k, thousand)));
  }

  for (State state = 0; state < states; ++state) {
    rows.add_state();
    for (std::size_t action = 0; action < actions; ++action) {
      const auto successors = draw_distinct_below<branches>(random, states);
      // Distinct cuts split the thousand into positive parts.
      auto cuts = draw_distinct_below<branches - 1>(random, thousand - 1);
      std::ranges::sort(cuts);
      std::array<Entry, branches> row{};
      for (unsigned i = 0, start = 0; i < branches; ++i) {
        const unsigned end = i < cuts.size() ? cuts[i] + 1 : thousand;
        row[i] = {successors[i], thousandths[end - std::exchange(start, end)]};
      }
      rows.add_interned_choice(std::to_string(action), integers[draw_below(random, thousand + 1)],
                               row);
    }
  }
  return std::move(rows).build(fraction(99, 100));
}

Model grid_workload(unsigned size, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  return slippery_grid({.size = size, .slip = fraction(2, 10), .discount = fraction(99, 100)},
                       Corners::ordinary,
                       [&] { return -1 - static_cast<int>(draw_below(random, thousand)); });
}

}  // namespace exactmdp
