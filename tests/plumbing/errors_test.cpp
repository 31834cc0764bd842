#include "tests/support/errors.hpp"

#include <cstdio>
#include <cstdlib>

#include <gtest/gtest.h>

namespace exactmdp::test {
namespace {

TEST(Errors, QuoteAtMost80BytesOfAUsersText) {
  const std::string longest(80, 'x');
  EXPECT_EQ(quote("a\n"), "\"a\\n\"");
  EXPECT_EQ(quote(longest), '"' + longest + '"');
  EXPECT_EQ(quote(longest + 'y'), '"' + longest + "\"...");
}

TEST(Errors, GetTheirContext) {
  const auto read = [] { throw InputError("no number"); };
  EXPECT_EQ(refusal([&] { with_context([] { return "line 3"; }, read); }), "line 3: no number");
}

TEST(Errors, SpellOptionsAsTheFrontSays) {
  EXPECT_EQ(spelt_option("discount", "0.9"), "--discount 0.9");
  EXPECT_EQ(spelt_flag("normalize"), "--normalize");
  // The spelling cannot be set back, so it is changed in another process.
  const auto spell_otherwise = [] {
    spell_options_with([](const Option& o) { return std::string(o.is_flag ? "flag" : "option"); });
    std::fflush(stdout);
    std::_Exit(spelt_flag("a") == "flag" && spelt_option("a") == "option" ? 0 : 1);
  };
  EXPECT_EXIT(spell_otherwise(), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace exactmdp::test
