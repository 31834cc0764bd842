#include <iostream>
#include <limits>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/problems/car_rental.hpp"
#include "exactmdp/problems/gambler.hpp"
#include "exactmdp/problems/gridworld.hpp"
#include "exactmdp/problems/inventory.hpp"
#include "exactmdp/problems/taxicab.hpp"
#include "exactmdp/problems/workloads.hpp"

namespace exactmdp::cli {
namespace {

using Count = std::optional<std::uint64_t>;
using NumberText = std::optional<std::string>;

/// A problem takes its parameters out of here, so any that remain were meant for another.
struct ProblemParameters {
  Count size, states, seed, goal, capacity, most_moved, digits;
  NumberText slip, discount, heads, order_cost, unit_cost, holding_cost, price, demand;
  bool allow_zero_stake = false;

  bool operator==(const ProblemParameters&) const = default;
};

template <class Whole>
Whole take_count(Count& given, Whole usual) {
  return static_cast<Whole>(std::exchange(given, {}).value_or(usual));
}

Rational take_number(const std::string& option, NumberText& given, const Rational& usual) {
  return given ? number_option(option, *std::exchange(given, {})) : usual;
}

Model make_gridworld(ProblemParameters& given) {
  const GridworldOptions usual;
  return gridworld({.size = take_count(given.size, usual.size),
                    .slip = take_number("--slip", given.slip, usual.slip),
                    .discount = take_number("--discount", given.discount, usual.discount)});
}

Model make_gambler(ProblemParameters& given) {
  const GamblerOptions usual;
  return gambler({.goal = take_count(given.goal, usual.goal),
                  .heads = take_number("--heads", given.heads, usual.heads),
                  .allow_zero_stake = std::exchange(given.allow_zero_stake, false)});
}

Model make_car_rental(ProblemParameters& given) {
  const CarRentalOptions usual;
  const CarRental rental = car_rental({.capacity = take_count(given.capacity, usual.capacity),
                                       .most_moved = take_count(given.most_moved, usual.most_moved),
                                       .digits = take_count(given.digits, usual.digits)});
  std::cerr << fmt::format("Rounding the Poisson terms moves no value by more than {}.\n",
                           to_decimal(rental.value_error, 2, Rounding::up));
  return rental.model;
}

std::vector<Rational> take_demand(NumberText& given, const std::vector<Rational>& usual) {
  if (!given) return usual;
  const std::string list = *std::exchange(given, {});
  std::vector<Rational> chances;
  for (const auto item : std::views::split(list, ',')) {
    chances.push_back(number_option("--demand", std::string(item.begin(), item.end())));
  }
  return chances;
}

Model make_inventory(ProblemParameters& given) {
  const InventoryOptions usual;
  return inventory(
      {.capacity = take_count(given.capacity, usual.capacity),
       .order_cost = take_number("--order-cost", given.order_cost, usual.order_cost),
       .unit_cost = take_number("--unit-cost", given.unit_cost, usual.unit_cost),
       .holding_cost = take_number("--holding-cost", given.holding_cost, usual.holding_cost),
       .price = take_number("--price", given.price, usual.price),
       .demand = take_demand(given.demand, usual.demand),
       .discount = take_number("--discount", given.discount, usual.discount)});
}

Model make_problem(const std::string& name, ProblemParameters& given) {
  if (name == "gridworld") return make_gridworld(given);
  if (name == "gambler") return make_gambler(given);
  if (name == "car-rental") return make_car_rental(given);
  if (name == "taxicab") return taxicab(take_number("--discount", given.discount, 1));
  if (name == "inventory") return make_inventory(given);
  if (name == "garnet") {
    return garnet_workload(take_count(given.states, 100U),
                           take_count(given.seed, std::uint64_t{1}));
  }
  if (name == "grid") {
    return grid_workload(take_count(given.size, 10U), take_count(given.seed, std::uint64_t{1}));
  }
  throw InputError(quote(name) +
                   " is not one of the problems gridworld, gambler, car-rental, taxicab, "
                   "inventory, garnet and grid");
}

}  // namespace

std::function<Exit()> generate_command(Arguments& arguments) {
  const auto name = std::make_shared<std::string>();
  const auto given = std::make_shared<ProblemParameters>();
  const auto count = [&](const std::string& option, Count& value, const std::string& help) {
    arguments.count(option, value, help, 0, std::numeric_limits<unsigned>::max());
  };
  arguments.positional("PROBLEM", *name,
                       "gridworld, gambler, car-rental, taxicab, inventory, garnet or grid");
  count("--size", given->size, "gridworld, grid: cells along each side (default: 4, 10)");
  arguments.option("--slip", "P", given->slip,
                   "gridworld: the chance of moving sideways (default: 0)");
  arguments.option("--discount", "G", given->discount,
                   "gridworld, taxicab, inventory: the discount (default: 1)");
  count("--goal", given->goal, "gambler: the capital that wins (default: 100)");
  arguments.option("--heads", "P", given->heads,
                   "gambler: the chance of winning a stake (default: 2/5)");
  arguments.flag("--allow-zero-stake", given->allow_zero_stake, "gambler: allow staking nothing");
  count("--capacity", given->capacity,
        "car-rental, inventory: what a lot or the store holds (default: 20, 3)");
  count("--most-moved", given->most_moved, "car-rental: the cars moved in a night (default: 5)");
  count("--digits", given->digits, "car-rental: decimal places of each number (default: 16)");
  arguments.option("--order-cost", "X", given->order_cost,
                   "inventory: the cost of placing an order (default: 4)");
  arguments.option("--unit-cost", "X", given->unit_cost,
                   "inventory: the cost of a unit (default: 2)");
  arguments.option("--holding-cost", "X", given->holding_cost,
                   "inventory: the cost of holding a unit (default: 1)");
  arguments.option("--price", "X", given->price, "inventory: what a unit sells for (default: 8)");
  arguments.option("--demand", "P,P,...", given->demand,
                   "inventory: the chances of 0, 1, ... units (default: 1/4,1/2,1/4)");
  count("--states", given->states, "garnet: the number of states (default: 100)");
  arguments.count("--seed", given->seed, "garnet, grid: which random model (default: 1)");
  return [name, given] {
    const Model model = make_problem(*name, *given);
    if (*given != ProblemParameters{}) {
      throw InputError("an option belongs to another problem than " + *name +
                       ": see exactmdp generate --help");
    }
    write_json_model(std::cout, model);
    return Exit::done;
  };
}

}  // namespace exactmdp::cli
