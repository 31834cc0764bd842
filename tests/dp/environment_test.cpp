// A run's guarantee holds in whatever floating-point environment the run took place.
#ifdef __SSE2_MATH__

#include <gtest/gtest.h>
#include <pmmintrin.h>

#include "exactmdp/dp/q_iteration.hpp"
#include "exactmdp/dp/value_iteration.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

auto under_flush_to_zero(const auto& work) {
  const unsigned usual = _mm_getcsr();
  _mm_setcsr(usual | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  auto result = work();
  _mm_setcsr(usual);
  return result;
}

TEST(guarantee, covers_a_subnormal_iterate_under_flush_to_zero) {
  const RoundedModel<double> model(model_from("0>0", fraction(1, 2)));
  const RunOptions<double> options{.max_iterations = 0, .start = {1e-320}};
  const auto run = under_flush_to_zero([&] { return value_iteration(model, options); });
  EXPECT_GE(run.guarantee.value().error_bound, exact_value(1e-320));
}

TEST(guarantee, covers_a_subnormal_reward_under_flush_to_zero) {
  const RoundedModel<double> model(model_from("1e-320>0", fraction(1, 2)));
  const auto result = under_flush_to_zero([&] { return q_iteration(model); });
  const Rational truth = 2 * power(10, -320);
  EXPECT_GE(result.run.guarantee.value().error_bound,
            abs(exact_value(result.run.values[0]) - truth));
  EXPECT_GE(result.q_error_bound.value(), abs(exact_value(result.q[0]) - truth));
}

}  // namespace
}  // namespace exactmdp::test

#endif
