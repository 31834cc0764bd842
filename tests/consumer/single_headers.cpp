#include <iostream>

#include <exactmdp/dp/value_iteration.hpp>
#include <exactmdp/model/row_builder.hpp>
#include <exactmdp/oracle/solve.hpp>

int main() {
  using namespace exactmdp;
  RowBuilder rows({"poor", "rich"});
  rows.add_state();
  rows.add_choice("spend", 1, {{0, 1}});
  rows.add_choice("invest", 0, {{1, 1}});
  rows.add_state();
  rows.add_choice("spend", 2, {{1, 1}});
  const Model model = std::move(rows).build(fraction(9, 10));

  std::cout << "exactly " << solve(model).values[0] << '\n';

  const RunResult<double> run = value_iteration(RoundedModel<double>(model));
  if (!run.succeeded()) return 1;
  std::cout << "about " << run.values[0] << '\n';
}
