/// \file
/// Every test of the checker also runs with its doubles switched off.
#pragma once

#include <gtest/gtest.h>

#include "exactmdp/certificate/verify.hpp"

namespace exactmdp::test {

/// verify(), which must accept the same with and without its enclosures.
inline Verification verify_both_ways(const Model& model, const Question& question,
                                     const Solution& solution) {
  Verification filtered = verify(model, question, solution);
  EXPECT_EQ(filtered.accepted(), verify(model, question, solution, Filter::none).accepted());
  return filtered;
}

inline Verification verify_both_ways(const Model& model, const Solution& solution) {
  return verify_both_ways(model, {}, solution);
}

}  // namespace exactmdp::test
