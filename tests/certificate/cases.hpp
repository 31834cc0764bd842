/// \file
/// A small solution, and what verify() says once it has been changed.
#pragma once

#include <gmock/gmock.h>

#include "exactmdp/exactmdp.hpp"
#include "tests/certificate/both_ways.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test::cases {

using ::testing::HasSubstr;
using Numbers = std::vector<Extended>;

inline const Rational hair = power(10, -40);
inline const Extended inf = Extended::infinity();
inline const Rational half = fraction(1, 2);

inline Numbers numbers(const std::string& text) {
  return extended_from(text);
}

inline bool is_near(const Extended& a, const Extended& b) {
  return magnitude(a - b) < power(10, -11);
}

/// A solution that verify() accepts, and the forgeries that are made of it.
struct Case {
  Model model;
  Question question;
  Solution solution = solve(model, question);

  [[nodiscard]] std::string outcome() const {
    const auto rejection = verify_both_ways(model, question, solution).rejection;
    std::string text = rejection ? describe(model, *rejection) : "accepted";
    std::ranges::replace(text, '"', '\'');
    return text;
  }
  [[nodiscard]] Case after(const std::function<void(Solution&)>& change) const {
    Case changed = *this;
    change(changed.solution);
    return changed;
  }
  /// The same values and policy, with this certificate and both bounds.
  [[nodiscard]] Case bounded(const Rational& bound, const Certificate& certificate = {}) const {
    return after([&](Solution& s) {
      s.accuracy = Accuracy::bounded;
      s.error_bound = s.policy_loss_bound = bound;
      s.greedy.clear();
      s.certificate = certificate;
    });
  }
  /// Intervals without width around these values.
  [[nodiscard]] Case pinned(const std::string& values, const std::string& potentials = "") const {
    Intervals intervals{numbers(values), numbers(values)};
    if (!potentials.empty()) intervals.potentials = numbers(potentials);
    return bounded(1, intervals).after([&](Solution& s) { s.values = numbers(values); });
  }
};

#define EXPECT_OUTCOME(text, given, change)                                           \
  EXPECT_THAT((given).after([&]([[maybe_unused]] Solution& s) { change; }).outcome(), \
              HasSubstr(text))

}  // namespace exactmdp::test::cases
