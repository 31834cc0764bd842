#include "exactmdp/graph/termination.hpp"

#include <gmock/gmock.h>

#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

TEST(termination, tells_proper_policies_from_improper_ones) {
  const Model model = model_from("0>1; 0>0, 0>0:1/2 + end:1/2", 1);
  EXPECT_EQ(trapped_state(model, policy_from(model, {0, 0})), 0);
  EXPECT_EQ(trapped_state(model, policy_from(model, {0, 1})), std::nullopt);
  EXPECT_EQ(proper_policy(model), policy_from(model, {0, 1}));
  EXPECT_EQ(state_with_endless_policy(model), 0);
  EXPECT_EQ(state_with_endless_policy(model_from("0>1, 0>end; 0>0:1/2 + end:1/2", 1)),
            std::nullopt);
  EXPECT_EQ(proper_policy(model_from("0>1:1/2 + end:1/2; 0>1", 1)), std::nullopt);
}

}  // namespace
}  // namespace exactmdp::test
