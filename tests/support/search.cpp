#include "tests/support/search.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include <fmt/format.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

namespace exactmdp::test {
namespace {

std::uint64_t setting(const char* name, std::uint64_t least, std::uint64_t most) {
  const char* const given = std::getenv(name);
  const std::string_view text = given != nullptr ? given : "1";
  std::uint64_t value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  if (status != std::errc{} || end != text.end() || value < least || value > most) {
    throw std::invalid_argument(
        fmt::format("{} must be a whole number from {} to {}", name, least, most));
  }
  return value;
}

std::uint64_t seed() {
  return setting("EXACTMDP_SEED", 0, UINT64_MAX);
}

int effort() {
  return static_cast<int>(setting("EXACTMDP_EFFORT", 1, 100'000));
}

std::string current_test() {
  const auto* test = ::testing::UnitTest::GetInstance()->current_test_info();
  return fmt::format("{}.{}", test->test_suite_name(), test->name());
}

/// Gives each test cases of its own, which are the same on every platform (FNV-1a).
std::uint64_t seed_of_current_test() {
  std::uint64_t mixed = seed();
  for (const unsigned char letter : current_test()) mixed = (mixed ^ letter) * 0x100000001b3;
  return mixed;
}

std::string replay_instructions() {
  return fmt::format(
      "Seed {0}. Replay with:\n  EXACTMDP_SEED={0} EXACTMDP_EFFORT={1} {2} --gtest_filter={3}",
      seed(), effort(), ::testing::internal::GetArgvs().front(), current_test());
}

/// Holds a trace through each test, which GoogleTest adds to the message of every failure.
class ReplayTrace : public ::testing::EmptyTestEventListener {
  void OnTestStart(const ::testing::TestInfo& test) override {
    trace_.emplace(test.file(), test.line(), replay_instructions());
  }
  void OnTestEnd(const ::testing::TestInfo& /*test*/) override { trace_.reset(); }

  std::optional<::testing::ScopedTrace> trace_;
};

[[maybe_unused]] const bool is_replay_traced = [] {
  ::testing::UnitTest::GetInstance()->listeners().Append(new ReplayTrace);  // It takes ownership.
  return true;
}();

}  // namespace

std::optional<std::string> find_counterexample(const std::function<void()>& property, int cases) {
  // rc::check takes one seed and one count per process, so this calls the function beneath it.
  rc::detail::TestParams parameters;
  parameters.seed = seed_of_current_test();
  parameters.maxSuccess =
      static_cast<int>(std::min<std::int64_t>(std::int64_t{cases} * effort(), INT_MAX));
  rc::detail::TestListenerAdapter silent;
  const std::unordered_map<std::string, rc::detail::Reproduce> no_shortcuts;
  const rc::detail::TestResult result = rc::detail::checkTestable(
      [&] { property(); }, rc::detail::TestMetadata{}, parameters, silent, no_shortcuts);
  if (result.is<rc::detail::SuccessResult>()) return std::nullopt;
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  return report.str();
}

void check_property(const std::function<void()>& property, int cases) {
  if (const auto report = find_counterexample(property, cases)) ADD_FAILURE() << *report;
}

}  // namespace exactmdp::test
