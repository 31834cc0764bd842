#include "exactmdp/number/print.hpp"
#include "exactmdp/problems/car_rental.hpp"
#include "exactmdp/problems/gambler.hpp"
#include "exactmdp/problems/gridworld.hpp"
#include "exactmdp/problems/inventory.hpp"
#include "exactmdp/problems/taxicab.hpp"
#include "exactmdp/problems/workloads.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

Rational setting(const std::string& keyword, py::handle number) {
  return number_called(keyword + "=", number).value;
}

/// Calls `make(settings...)` in the background.
auto made(auto make, const auto&... settings) {
  return in_background([=](const OracleOptions&) { return make(settings...); });
}

PosedModel inventory_for_python(unsigned capacity, const py::kwargs& given) {
  const auto number = [&](const char* keyword) { return setting(keyword, given[keyword]); };
  std::vector<Rational> demand;
  for (const py::handle chance : given["demand"]) demand.push_back(setting("demand", chance));
  const InventoryOptions options{.capacity = capacity,
                                 .order_cost = number("order_cost"),
                                 .unit_cost = number("unit_cost"),
                                 .holding_cost = number("holding_cost"),
                                 .price = number("price"),
                                 .demand = demand,
                                 .discount = number("discount")};
  return {at_discount(made(inventory, options), given["discount"])};
}

}  // namespace

void bind_problems(py::module_& module) {
  module.def("gridworld", [](unsigned size, py::handle slip, py::handle discount) {
    const GridworldOptions options{size, setting("slip", slip), setting("discount", discount)};
    return PosedModel{at_discount(made(gridworld, options), discount)};
  });
  module.def("gambler", [](unsigned goal, py::handle heads, bool zero_stake) {
    return PosedModel{made(gambler, GamblerOptions{goal, setting("heads", heads), zero_stake})};
  });
  // The model, and how far rounding has moved its values at most.
  module.def("car_rental", [](unsigned capacity, unsigned most_moved, unsigned digits) {
    const CarRental rental = made(car_rental, CarRentalOptions{capacity, most_moved, digits});
    return std::pair(PosedModel{rental.model}, to_decimal(rental.value_error, 2, Rounding::up));
  });
  module.def("inventory", inventory_for_python);
  module.def("taxicab", [](py::handle discount) {
    return PosedModel{at_discount(made(taxicab, setting("discount", discount)), discount)};
  });
  module.def("garnet", [](State states, std::uint64_t seed) {
    return PosedModel{made(garnet_workload, states, seed)};
  });
  module.def("grid", [](unsigned size, std::uint64_t seed) {
    return PosedModel{made(grid_workload, size, seed)};
  });
}

}  // namespace exactmdp::python
