#include "exactmdp/problems/inventory.hpp"

#include <gmock/gmock.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

TEST(inventory, has_the_known_values_and_orders_over_three_months) {
  const Model model = inventory();
  const Solution solution = solve(model, {.horizon = 3});
  EXPECT_EQ(solution.values, packed(numbers_from("67/16 129/16 97/8 227/16")));
  EXPECT_THAT(solution.policies,
              ::testing::ElementsAre(policy_from(model, {3}), policy_from(model, {2}),
                                     policy_from(model, {0})));
}

TEST(inventory, refuses_settings_out_of_range) {
  EXPECT_THROW(inventory({.capacity = 0}), InputError);
  EXPECT_THROW(inventory({.capacity = max_inventory_capacity + 1}), InputError);
  EXPECT_THROW(inventory({.demand = numbers_from("1/2 1/4")}), InputError);
  EXPECT_THROW(inventory({.demand = numbers_from("3/2 -1/2")}), InputError);
}

}  // namespace
}  // namespace exactmdp::test
