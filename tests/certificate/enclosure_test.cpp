// The enclosure of a mean, where the values are exact and only its own rounding can move it.
#include "exactmdp/certificate/detail/enclosure.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "exactmdp/generators/models.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test::enclosure {
namespace {

TEST(Enclosure, CoversItsOwnRoundingAndThatOfTheProbabilities) {
  check_property([] {
    const Model model = to_model(*model_drafts());
    Balls x(model.state_count());
    for (Ball& value : x)
      value.center = *rc::gen::resize(100, rc::gen::inRange(-1'000'000, 1'000'000)) / 7.0;
    for (Choice choice = 0; choice < model.choice_count(); ++choice) {
      Rational mean;
      for (const auto& [next, p] : model.transitions(choice))
        mean += p * exact_value(x[next].center);
      const Ball seen = enclose_mean(model.doubles(), choice, {}, x.data(), std::identity(),
                                     [](State) { return false; });
      RC_ASSERT(abs(mean - exact_value(seen.center)) <= exact_value(seen.radius));
    }
  });
}

TEST(Enclosure, TakesADiscountOf1AsExact) {
  EXPECT_EQ(Discounting(Rational(1)).discount.radius, 0);
}

}  // namespace
}  // namespace exactmdp::test::enclosure
