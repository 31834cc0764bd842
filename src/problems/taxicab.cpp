#include "exactmdp/problems/taxicab.hpp"

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "exactmdp/model/row_builder.hpp"
#include "problems/settings.hpp"

namespace exactmdp {

Model taxicab(const Rational& discount) {
  require_setting("discount", discount, 0, 1);

  RowBuilder rows(std::vector<std::string>{"A", "B", "C"});
  using ByTown = std::array<int, 3>;
  const auto add = [&](const std::string& action, const ByTown& sixteenths, const ByTown& fares) {
    Rational mean_fare = 0;
    std::vector<Successor> trips;
    for (State town = 0; town < fares.size(); ++town) {
      const Rational chance = fraction(sixteenths.at(town), 16);
      mean_fare += chance * fares.at(town);
      trips.push_back({town, chance});
    }
    rows.add_choice(action, mean_fare, trips);
  };
  rows.add_state();
  add("cruise", {8, 4, 4}, {10, 4, 8});
  add("stand", {1, 12, 3}, {8, 2, 4});
  add("radio", {4, 2, 10}, {4, 6, 4});
  rows.add_state();
  add("cruise", {8, 0, 8}, {14, 0, 18});
  add("stand", {1, 14, 1}, {8, 16, 8});
  rows.add_state();
  add("cruise", {4, 4, 8}, {10, 2, 8});
  add("stand", {2, 12, 2}, {6, 4, 2});
  add("radio", {12, 1, 3}, {4, 0, 8});
  return std::move(rows).build(discount);
}

}  // namespace exactmdp
