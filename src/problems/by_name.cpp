#include "exactmdp/problems/by_name.hpp"

#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/problems/car_rental.hpp"
#include "exactmdp/problems/gambler.hpp"
#include "exactmdp/problems/gridworld.hpp"
#include "exactmdp/problems/inventory.hpp"
#include "exactmdp/problems/taxicab.hpp"
#include "exactmdp/problems/workloads.hpp"

namespace exactmdp {

NamedProblem named_problem(const std::string& name, ProblemSettings& given) {
  const auto take = [&]<class Number>(const char* setting, const Number& usual) {
    const auto found = given.extract(setting);
    return found ? static_cast<Number>(found.mapped().at(0)) : usual;
  };
  if (name == "gridworld") {
    const GridworldOptions usual;
    return {gridworld({.size = take("size", usual.size),
                       .slip = take("slip", usual.slip),
                       .discount = take("discount", usual.discount)})};
  }
  if (name == "gambler") {
    const GamblerOptions usual;
    return {gambler({.goal = take("goal", usual.goal),
                     .heads = take("heads", usual.heads),
                     .allow_zero_stake = take("allow-zero-stake", usual.allow_zero_stake)})};
  }
  if (name == "car-rental") {
    const CarRentalOptions usual;
    const CarRental rental = car_rental({.capacity = take("capacity", usual.capacity),
                                         .most_moved = take("most-moved", usual.most_moved),
                                         .digits = take("digits", usual.digits)});
    return {rental.model, to_decimal(rental.value_error, 2, Rounding::up)};
  }
  if (name == "inventory") {
    const InventoryOptions usual;
    const auto demand = given.extract("demand");
    return {inventory({.capacity = take("capacity", usual.capacity),
                       .order_cost = take("order-cost", usual.order_cost),
                       .unit_cost = take("unit-cost", usual.unit_cost),
                       .holding_cost = take("holding-cost", usual.holding_cost),
                       .price = take("price", usual.price),
                       .demand = demand ? demand.mapped() : usual.demand,
                       .discount = take("discount", usual.discount)})};
  }
  if (name == "taxicab") return {taxicab(take("discount", Rational(1)))};
  const auto seed = numerator(take("seed", Rational(1))).convert_to<std::uint64_t>();
  if (name == "garnet") return {garnet_workload(take("states", 100U), seed)};
  if (name == "grid") return {grid_workload(take("size", 10U), seed)};
  throw InputError(quote(name) +
                   " is not one of the problems gridworld, gambler, car-rental, taxicab, "
                   "inventory, garnet and grid");
}

}  // namespace exactmdp
