// Links exactmdp::solver, which needs no RapidCheck.
#include <iostream>
#include <sstream>

#include <exactmdp/exactmdp.hpp>

int main() {
  using namespace exactmdp;
  std::istringstream file(R"({"discount": 0.9, "transitions": [
      {"state": "poor", "action": "spend", "next": "poor", "probability": 1, "reward": 1},
      {"state": "poor", "action": "invest", "next": "rich", "probability": 1, "reward": 0},
      {"state": "rich", "action": "spend", "next": "rich", "probability": 1, "reward": 2}]})");
  const Model model = read_json_model(file).model;
  const Solution solution = solve(model);
  if (!verify(model, solution).accepted()) return 1;
  std::cout << "exactly " << solution.values[0] << '\n';
}
