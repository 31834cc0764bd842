#include <iostream>
#include <limits>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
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

/// A problem takes its parameters out of here, so any that remain were meant for another.
struct ProblemParameters {
  std::map<std::string, std::optional<std::uint64_t>> counts;  // These two are by option.
  std::map<std::string, std::optional<std::string>> texts;
  bool allow_zero_stake = false;

  template <std::integral Whole>
  Whole take(const std::string& option, Whole usual) {
    return static_cast<Whole>(std::exchange(counts.at(option), {}).value_or(usual));
  }

  Rational take(const std::string& option, const Rational& usual) {
    const std::optional<std::string> text = std::exchange(texts.at(option), {});
    return text ? number_option(option, *text) : usual;
  }

  std::vector<Rational> take(const std::string& option, const std::vector<Rational>& usual) {
    const std::optional<std::string> list = std::exchange(texts.at(option), {});
    if (!list) return usual;
    std::vector<Rational> numbers;
    for (const auto item : std::views::split(*list, ','))
      numbers.push_back(number_option(option, std::string(item.begin(), item.end())));
    return numbers;
  }

  [[nodiscard]] bool are_all_taken() const {
    const auto remains = [](const auto& parameter) { return parameter.second.has_value(); };
    return std::ranges::none_of(counts, remains) && std::ranges::none_of(texts, remains) &&
           !allow_zero_stake;
  }
};

Model make_problem(const std::string& name, ProblemParameters& given) {
  if (name == "gridworld") {
    const GridworldOptions usual;
    return gridworld({.size = given.take("--size", usual.size),
                      .slip = given.take("--slip", usual.slip),
                      .discount = given.take("--discount", usual.discount)});
  }
  if (name == "gambler") {
    const GamblerOptions usual;
    return gambler({.goal = given.take("--goal", usual.goal),
                    .heads = given.take("--heads", usual.heads),
                    .allow_zero_stake = std::exchange(given.allow_zero_stake, false)});
  }
  if (name == "car-rental") {
    const CarRentalOptions usual;
    const CarRental rental = car_rental({.capacity = given.take("--capacity", usual.capacity),
                                         .most_moved = given.take("--most-moved", usual.most_moved),
                                         .digits = given.take("--digits", usual.digits)});
    std::cerr << fmt::format("Rounding the Poisson terms moves no value by more than {}.\n",
                             to_decimal(rental.value_error, 2, Rounding::up));
    return rental.model;
  }
  if (name == "inventory") {
    const InventoryOptions usual;
    return inventory({.capacity = given.take("--capacity", usual.capacity),
                      .order_cost = given.take("--order-cost", usual.order_cost),
                      .unit_cost = given.take("--unit-cost", usual.unit_cost),
                      .holding_cost = given.take("--holding-cost", usual.holding_cost),
                      .price = given.take("--price", usual.price),
                      .demand = given.take("--demand", usual.demand),
                      .discount = given.take("--discount", usual.discount)});
  }
  if (name == "taxicab") return taxicab(given.take("--discount", Rational(1)));
  const auto seed = given.take("--seed", std::uint64_t{1});
  if (name == "garnet") return garnet_workload(given.take("--states", 100U), seed);
  if (name == "grid") return grid_workload(given.take("--size", 10U), seed);
  throw InputError(quote(name) +
                   " is not one of the problems gridworld, gambler, car-rental, taxicab, "
                   "inventory, garnet and grid");
}

}  // namespace

Exit generate_command(Arguments& arguments) {
  std::string name;
  ProblemParameters given;
  const auto count = [&](const char* option, const char* help) {
    arguments.count(option, given.counts[option], help, 0, std::numeric_limits<unsigned>::max());
  };
  const auto text = [&](const char* option, const char* placeholder, const char* help) {
    arguments.option(option, placeholder, given.texts[option], help);
  };
  arguments.positional("PROBLEM", name,
                       "gridworld, gambler, car-rental, taxicab, inventory, garnet or grid");
  count("--size", "gridworld, grid: cells along each side (default: 4, 10)");
  text("--slip", "P", "gridworld: the chance of moving sideways (default: 0)");
  text("--discount", "G", "gridworld, taxicab, inventory: the discount (default: 1)");
  count("--goal", "gambler: the capital that wins (default: 100)");
  text("--heads", "P", "gambler: the chance of winning a stake (default: 2/5)");
  arguments.flag("--allow-zero-stake", given.allow_zero_stake, "gambler: allow staking nothing");
  count("--capacity", "car-rental, inventory: what a lot or the store holds (default: 20, 3)");
  count("--most-moved", "car-rental: the cars moved in a night (default: 5)");
  count("--digits", "car-rental: decimal places of each number (default: 16)");
  text("--order-cost", "X", "inventory: the cost of placing an order (default: 4)");
  text("--unit-cost", "X", "inventory: the cost of a unit (default: 2)");
  text("--holding-cost", "X", "inventory: the cost of holding a unit (default: 1)");
  text("--price", "X", "inventory: what a unit sells for (default: 8)");
  text("--demand", "P,P,...", "inventory: the chances of 0, 1, ... units (default: 1/4,1/2,1/4)");
  count("--states", "garnet: the number of states (default: 100)");
  arguments.count("--seed", given.counts["--seed"],
                  "garnet, grid: which random model (default: 1)");
  arguments.parse();

  const Model model = make_problem(name, given);
  if (!given.are_all_taken())
    throw InputError("an option belongs to another problem than " + name +
                     ": see exactmdp generate --help");
  write_json_model(std::cout, model);
  return Exit::done;
}

}  // namespace exactmdp::cli
