#include "exactmdp/problems/gridworld.hpp"

#include <array>
#include <utility>

#include "exactmdp/model/row_builder.hpp"
#include "problems/settings.hpp"
#include "problems/slippery_grid.hpp"

namespace exactmdp {
namespace {

struct Direction {
  const char* name;
  int down;
  int right;
};

constexpr std::array<Direction, 4> directions{
    {{"north", -1, 0}, {"south", 1, 0}, {"west", 0, -1}, {"east", 0, 1}}};

State cell_after_move(State cell, unsigned size, int down, int right) {
  // A step off the top or the left wraps around to a huge number, so one test covers all walls.
  const unsigned row = cell / size + down;
  const unsigned column = cell % size + right;
  return row < size && column < size ? row * size + column : cell;
}

}  // namespace

Model slippery_grid(const GridworldOptions& grid, Corners corners,
                    const std::function<int()>& next_reward) {
  require_setting("size", grid.size, 2, max_grid_size);
  require_setting("slip", grid.slip, 0, 1);
  const State cells = grid.size * grid.size;
  RowBuilder rows(cells);
  rows.reserve(directions.size() * cells, directions.size() * cells * (grid.slip == 0 ? 1 : 3));
  const NumberId ahead = rows.intern(1 - grid.slip);
  const NumberId aside = rows.intern(grid.slip / 2);

  for (State cell = 0; cell < cells; ++cell) {
    if (corners == Corners::exits && (cell == 0 || cell == cells - 1)) {
      rows.add_terminal_state();
      continue;
    }
    rows.add_state();
    for (const auto& [name, down, right] : directions) {
      const std::array moves{Entry{cell_after_move(cell, grid.size, down, right), ahead},
                             Entry{cell_after_move(cell, grid.size, right, down), aside},
                             Entry{cell_after_move(cell, grid.size, -right, -down), aside}};
      rows.add_interned_choice(name, rows.intern(next_reward()), moves);
    }
  }
  return std::move(rows).build(grid.discount);
}

Model gridworld(const GridworldOptions& options) {
  return slippery_grid(options, Corners::exits, [] { return -1; });
}

}  // namespace exactmdp
