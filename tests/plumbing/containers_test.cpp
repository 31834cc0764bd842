#include <atomic>
#include <bit>
#include <chrono>
#include <stdexcept>
#include <thread>

#include <gtest/gtest.h>

#include "exactmdp/support/detail/lazy.hpp"
#include "exactmdp/support/detail/long_vector.hpp"
#include "exactmdp/support/detail/pool.hpp"

namespace exactmdp::test {
namespace {

struct CollidingHash {
  std::size_t operator()(std::uint32_t x) const { return x / 5; }
};

TEST(Pool, NumbersValuesInOrderOfAppearanceWhateverTheirHashes) {
  Pool<std::uint32_t, CollidingHash> pool;
  EXPECT_EQ(pool.find(0U), std::nullopt);
  for (std::uint32_t count = 0; count < 300; ++count) {
    ASSERT_EQ(pool.intern(3 * count), count);
    ASSERT_EQ(pool.find(3 * count + 1), std::nullopt);
    ASSERT_EQ(pool.intern(3 * (count / 2)), count / 2);
    ASSERT_EQ(pool.size(), count + 1);
  }
  for (std::uint32_t position = 0; position < pool.size(); ++position)
    ASSERT_EQ(pool.find(pool[position]), position);
  const std::vector<std::uint32_t> values = pool.values();
  EXPECT_EQ(std::move(pool).release(), values);
}

TEST(Lazy, TriesAgainAfterAnErrorAndThenLetsGoOfItsRecipe) {
  const auto calls = std::make_shared<int>(0);
  const Lazy<int> lazy([calls] { return ++*calls == 1 ? throw std::runtime_error("") : *calls; });
  EXPECT_THROW(*lazy, std::runtime_error);
  EXPECT_FALSE(lazy.is_made());
  EXPECT_EQ(*lazy, 2);
  EXPECT_EQ(*lazy, 2);
  EXPECT_TRUE(lazy.is_made());
  EXPECT_EQ(calls.use_count(), 1);
}

TEST(Lazy, IsMadeOnceForThreadsThatAskAtOnce) {
  std::atomic<int> calls = 0;
  std::atomic<bool> other_asks = false;
  std::thread other;
  const Lazy<int> lazy([&] {
    other = std::thread([&] {
      other_asks = true;
      EXPECT_EQ(*lazy, 1);
    });
    // The pause lets the other thread reach the lock.
    while (!other_asks) std::this_thread::yield();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return ++calls;
  });
  EXPECT_EQ(*lazy, 1);
  other.join();
}

TEST(LongVector, StartsAtAHugePageIfItFillsOne) {
  constexpr std::size_t page = std::size_t{1} << 21;
  for (const std::size_t count : {page / 8, page / 8 + 1}) {
    const UnfilledVector<double> numbers(count);
    EXPECT_EQ(std::bit_cast<std::uintptr_t>(numbers.data()) % page, 0U);
  }
}

TEST(LongVector, RunsTheConstructorsOfEntriesThatHaveOne) {
  struct Seven {
    int x = 7;
  };
  for (const Seven entry : UnfilledVector<Seven>(20)) EXPECT_EQ(entry.x, 7);
}

}  // namespace
}  // namespace exactmdp::test
