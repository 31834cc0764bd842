#include "exactmdp/model/policy.hpp"

#include <gmock/gmock.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/graph/termination.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

TEST(induced_chain, mixes_rewards_and_rows) {
  const Model model = model_from("1>0, 3>1; terminal", 1);
  const Model chain = induced_chain(model, uniform_policy(model));
  EXPECT_EQ(chain.choice_count(), 2);
  EXPECT_EQ(chain.reward(0), 2);
  EXPECT_EQ(chain.transitions(0).front().probability, fraction(1, 2));
}

TEST(induced_chain, keeps_an_end_state_that_the_policy_avoids) {
  const Model model = model_from("1>0, 3>end", 1);
  EXPECT_EQ(induced_chain(model, first_choices(model)).state_count(), 2);
}

TEST(require_fits, refuses_a_policy_of_another_model) {
  const Model model = model_from("1>0, 3>1; 0>1", 1);
  EXPECT_THROW(require_fits(model, Policy{0}), InputError);
  EXPECT_THROW(require_fits(model, Policy{2, 2}), InputError);
  EXPECT_THROW(require_fits(model, StochasticPolicy<Rational>{{1, 1, 1}}), InputError);
  EXPECT_THROW(require_fits(model, StochasticPolicy<Rational>{{2, -1, 1}}), InputError);
}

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
