#include "exactmdp/problems/inventory.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "exactmdp/model/row_builder.hpp"
#include "problems/settings.hpp"

namespace exactmdp {
namespace {

void require_demand(const std::vector<Rational>& demand) {
  if (demand.size() > max_inventory_capacity + 1) {
    throw InputError(fmt::format("the demand must be at most {} units", max_inventory_capacity));
  }
  for (const Rational& chance : demand) require_setting("chance of a demand", chance, 0, 1);
  const Rational sum = std::accumulate(demand.begin(), demand.end(), Rational(0));
  if (sum != 1) {
    throw InputError("the chances of the demands must sum to 1, not " + to_fraction(sum));
  }
}

}  // namespace

Model inventory(const InventoryOptions& options) {
  require_setting("capacity", options.capacity, 1, max_inventory_capacity);
  require_setting("discount", options.discount, 0, 1);
  require_demand(options.demand);

  RowBuilder rows(options.capacity + 1);
  for (State stock = 0; stock <= options.capacity; ++stock) {
    rows.add_state();
    for (State order = 0; stock + order <= options.capacity; ++order) {
      const State held = stock + order;
      Rational profit = -options.holding_cost * held;
      if (order > 0) profit -= options.order_cost + options.unit_cost * order;
      std::vector<Successor> left;
      for (State asked = 0; asked < options.demand.size(); ++asked) {
        const State sold = std::min(asked, held);
        profit += options.demand[asked] * options.price * sold;
        left.push_back({held - sold, options.demand[asked]});
      }
      rows.add_choice(std::to_string(order), profit, left);
    }
  }
  return std::move(rows).build(options.discount);
}

}  // namespace exactmdp
