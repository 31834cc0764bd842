/// \file
/// One more test of the folder `rounding`, in the copy with faults. It stands for `./run formal`,
/// which fails if any result differs from that of Lean, and so from that of the right code.
#pragma once

#include <gtest/gtest.h>

#include "switch.hpp"
#include "tests/rounding/print/replayed_cases.hpp"

TEST(Lean, ReplaysTheSameBits) {
  const auto found = exactmdp::test::rounding::replayed_cases();
  faults::chosen = 1;  // No fault has this number.
  const auto right = exactmdp::test::rounding::replayed_cases();
  for (std::size_t i = 0; i < right.size(); ++i)
    ASSERT_TRUE(found[i].call != right[i].call || found[i].results == right[i].results);
}
