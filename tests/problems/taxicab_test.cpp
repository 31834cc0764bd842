#include "exactmdp/problems/taxicab.hpp"

#include <gmock/gmock.h>

#include "exactmdp/dp/average_policy_iteration.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

TEST(taxicab, policy_iteration_passes_through_the_known_gains) {
  const Model model = taxicab();
  std::vector<Rational> gains;
  const auto result = average_policy_iteration(
      model, {.observer = [&](const Iterate<Rational>& it) { gains.push_back(it.values[0]); }});
  ASSERT_TRUE(result.run.succeeded());
  EXPECT_EQ(gains, numbers_from("46/5 434/33 1588/119"));
  EXPECT_EQ(result.relative_values, numbers_from("-169152/14161 26722/14161 -152492/14161"));
  for (const Choice choice : result.run.policy) EXPECT_EQ(model.action_name(choice), "stand");
}

}  // namespace
}  // namespace exactmdp::test
