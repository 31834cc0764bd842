#include "exactmdp/support/detail/float_environment.hpp"

#include <array>
#include <functional>
#include <vector>

#include <gtest/gtest.h>

#ifdef __SSE2_MATH__
#include <xmmintrin.h>
#endif

namespace exactmdp::test {
namespace {

/// The rounding mode, and whether a subnormal result is kept.
std::array<int, 2> observed_environment() {
  const volatile double least_normal = 0x1p-1022;
  const volatile double subnormal = least_normal / 2;
  return {std::fegetround(), subnormal != 0};
}

TEST(DefaultFloatEnvironment, UndoesEachChangeWhileItLives) {
  const std::array<int, 2> usual{FE_TONEAREST, 1};
  std::vector<std::function<void()>> changes{[] { std::fesetround(FE_UPWARD); }};
#ifdef __SSE2_MATH__
  changes.emplace_back([] { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); });
  changes.emplace_back([] {  // This leaves only the x87 unit changed.
    std::fesetround(FE_DOWNWARD);
    _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
  });
#endif
  for (const auto& change : changes) {
    change();
    const std::array<int, 2> changed = observed_environment();
    {
      const DefaultFloatEnvironment environment;
      EXPECT_EQ(observed_environment(), usual);
    }
    EXPECT_EQ(observed_environment(), changed);
    std::fesetenv(FE_DFL_ENV);
    {
      const DefaultFloatEnvironment environment;
    }
    EXPECT_EQ(observed_environment(), usual);
  }
}

}  // namespace
}  // namespace exactmdp::test
