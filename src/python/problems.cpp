#include "exactmdp/errors.hpp"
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

Rational number_setting(const char* keyword, py::handle number) {
  return with_context([&] { return std::string(keyword) + "="; },
                      [&] { return written_number(number).value; });
}

/// Calls `make(settings...)` in the background.
PosedModel problem(auto make, const auto&... settings) {
  return {in_background([=](const OracleOptions&) { return make(settings...); })};
}

/// The same for a problem whose settings hold this discount.
PosedModel discounted_problem(py::handle discount, auto make, const auto&... settings) {
  return {at_discount(problem(make, settings...).model, discount)};
}

PosedModel gridworld_for_python(unsigned size, py::handle slip, py::handle discount) {
  return discounted_problem(
      discount, gridworld,
      GridworldOptions{size, number_setting("slip", slip), number_setting("discount", discount)});
}

PosedModel gambler_for_python(unsigned goal, py::handle heads, bool allow_zero_stake) {
  return problem(gambler, GamblerOptions{goal, number_setting("heads", heads), allow_zero_stake});
}

/// The model, and how far rounding has moved its values at most.
py::tuple car_rental_for_python(unsigned capacity, unsigned most_moved, unsigned digits) {
  const CarRental rental = in_background(
      [=](const OracleOptions&) { return car_rental({capacity, most_moved, digits}); });
  return py::make_tuple(PosedModel{rental.model}, to_decimal(rental.value_error, 2, Rounding::up));
}

PosedModel inventory_for_python(unsigned capacity, const py::kwargs& given) {
  const auto number = [&](const char* keyword) { return number_setting(keyword, given[keyword]); };
  std::vector<Rational> demand;
  for (const py::handle chance : given["demand"])
    demand.push_back(number_setting("demand", chance));
  return discounted_problem(given["discount"], inventory,
                            InventoryOptions{.capacity = capacity,
                                             .order_cost = number("order_cost"),
                                             .unit_cost = number("unit_cost"),
                                             .holding_cost = number("holding_cost"),
                                             .price = number("price"),
                                             .demand = demand,
                                             .discount = number("discount")});
}

}  // namespace

void bind_problems(py::module_& module) {
  module.def("gridworld", gridworld_for_python);
  module.def("gambler", gambler_for_python);
  module.def("car_rental", car_rental_for_python);
  module.def("inventory", inventory_for_python);
  module.def("taxicab", [](py::handle discount) {
    return discounted_problem(discount, taxicab, number_setting("discount", discount));
  });
  module.def("garnet", [](State states, std::uint64_t seed) {
    return problem(garnet_workload, states, seed);
  });
  module.def("grid",
             [](unsigned size, std::uint64_t seed) { return problem(grid_workload, size, seed); });
}

}  // namespace exactmdp::python
