#include <iostream>
#include <limits>
#include <map>
#include <ranges>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/problems/by_name.hpp"

namespace exactmdp::cli {

Exit generate_command(Arguments& arguments) {
  std::string name;
  ProblemSettings given;
  std::map<std::string, std::optional<std::uint64_t>> counts;
  bool allow_zero_stake = false;
  const auto count = [&](const std::string& option, const char* help) {
    arguments.count(option, counts[option], help, 0, std::numeric_limits<unsigned>::max());
  };
  const auto text = [&](const std::string& option, const char* placeholder, const char* help) {
    const auto read = [&given, option](const std::string& list) {
      std::vector<Rational>& numbers = given[option.substr(2)];
      if (option != "--demand") return numbers.push_back(number_option(option, list));
      for (const auto item : std::views::split(list, ','))
        numbers.push_back(number_option(option, std::string(item.begin(), item.end())));
    };
    arguments.option(option, placeholder, read, help);
  };
  arguments.positional("PROBLEM", name,
                       "gridworld, gambler, car-rental, taxicab, inventory, garnet or grid");
  count("--size", "gridworld, grid: cells along each side (default: 4, 10)");
  text("--slip", "P", "gridworld: the chance of moving sideways (default: 0)");
  text("--discount", "G", "gridworld, taxicab, inventory: the discount (default: 1)");
  count("--goal", "gambler: the capital that wins (default: 100)");
  text("--heads", "P", "gambler: the chance of winning a stake (default: 2/5)");
  arguments.flag("--allow-zero-stake", allow_zero_stake, "gambler: allow staking nothing");
  count("--capacity", "car-rental, inventory: what a lot or the store holds (default: 20, 3)");
  count("--most-moved", "car-rental: the cars moved in a night (default: 5)");
  count("--digits", "car-rental: decimal places of each number (default: 16)");
  text("--order-cost", "X", "inventory: the cost of placing an order (default: 4)");
  text("--unit-cost", "X", "inventory: the cost of a unit (default: 2)");
  text("--holding-cost", "X", "inventory: the cost of holding a unit (default: 1)");
  text("--price", "X", "inventory: what a unit sells for (default: 8)");
  text("--demand", "P,P,...", "inventory: the chances of 0, 1, ... units (default: 1/4,1/2,1/4)");
  count("--states", "garnet: the number of states (default: 100)");
  arguments.count("--seed", counts["--seed"], "garnet, grid: which random model (default: 1)");
  arguments.parse();

  for (const auto& [option, number] : counts) {
    if (number) given[option.substr(2)] = {Rational(*number)};
  }
  if (allow_zero_stake) given["allow-zero-stake"] = {1};
  const auto [model, value_error] = named_problem(name, given);
  if (value_error)
    std::cerr << "Rounding the Poisson terms moves no value by more than " << *value_error << ".\n";
  if (!given.empty())
    throw InputError("an option belongs to another problem than " + name +
                     ": see exactmdp generate --help");
  write_json_model(std::cout, model);
  return Exit::done;
}

}  // namespace exactmdp::cli
