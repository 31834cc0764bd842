#include "exactmdp/model/policy.hpp"

#include <gmock/gmock.h>

#include "exactmdp/errors.hpp"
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
  using Shares = StochasticPolicy<Rational>;
  for (const StepPolicy& policy :
       PolicySequence{Policy{0}, Policy{2, 2}, Policy{0, 1}, Shares{{1, 1, 1}}, Shares{{2, -1, 1}},
                      Shares{{1, 0, 0}}, Shares{{1, 0, 1, 0}}}) {
    EXPECT_THROW(require_fits(model, policy), InputError);
    EXPECT_THROW(induced_chain(model, policy), InputError);
  }
}

}  // namespace
}  // namespace exactmdp::test
