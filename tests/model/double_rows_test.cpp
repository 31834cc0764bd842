#include "exactmdp/model/detail/double_rows.hpp"

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

namespace exactmdp::test {
namespace {

TEST(DoubleRows, ARadiusIsAShareAndACappedShare) {
  const ProbabilityRadius radius{0.25, 0.125, 0.03125};
  EXPECT_NEAR(radius.around(0.125).radius, 0.03125 + 0.015625, 1e-15);
  EXPECT_NEAR(radius.around(0.5).radius, 0.125 + 0.03125, 1e-15);
  EXPECT_GE(radius.around(0).radius, Ball::underflow_error);
}

TEST(DoubleRows, ASweepVisitsItsRowAndLooksAheadNoFurtherThanTheLast) {
  // The successors end where a page begins that cannot be read.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* const memory =
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  const std::shared_ptr<void> owner(memory, [page](void* pages) { munmap(pages, 2 * page); });
  const std::span<State> next =
      std::span(static_cast<State*>(memory), page / sizeof(State)).last(3);
  ASSERT_EQ(mprotect(std::to_address(next.end()), page, PROT_NONE), 0);
  std::ranges::copy(std::array<State, 3>{0, 1, 0}, next.begin());
  const DoubleRows rows{.first_entry = UnfilledVector<std::uint32_t>{0, 1, 3},
                        .next = {owner, next},
                        .probabilities = UnfilledVector<double>{1, 0.25, 0.75}};
  const std::array<double, 2> values{};
  std::vector<std::pair<State, double>> visited;
  for (const std::uint32_t row : {0, 1})
    rows.sweep(row, values.data(), [&](State state, double p) { visited.emplace_back(state, p); });
  EXPECT_EQ(visited, (std::vector<std::pair<State, double>>{{0, 1}, {1, 0.25}, {0, 0.75}}));
}

}  // namespace
}  // namespace exactmdp::test
