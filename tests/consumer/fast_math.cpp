// Built with -ffast-math, which flushes subnormal numbers to zero in the whole program.
#include <cmath>
#include <iostream>
#include <vector>

#include <exactmdp/exactmdp.hpp>

int main(int argument_count, char** /*arguments*/) {
  using namespace exactmdp;
  // This program's own copies of these functions do not look at their argument.
  const double count = argument_count;
  if (!std::isfinite(count) || std::isinf(count) || std::isnan(count) || !is_finite(count))
    return 1;

  const std::vector<std::int64_t> zero{0};
  const std::vector<std::int64_t> starts{0, 1};
  const std::vector<double> one{1};
  const std::vector<double> subnormal{1e-310};
  const Model model = model_from_floats(
      {1, zero, zero, starts, std::span(zero), std::span(one), std::span(subnormal), false, 1});
  const Solution solution = solve(model, {.tolerance = power(10, -6)});
  std::cout << solution.values.at(0)
            << (judge(model, {std::vector{0.0}}).passed() ? " and 0" : " alone") << '\n';
}
