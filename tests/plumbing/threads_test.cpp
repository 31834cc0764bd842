#include <atomic>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

#include <gtest/gtest.h>

#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp::test {
namespace {

/// Sets the number of threads while it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(const char* count) {
    if (const char* const setting = std::getenv(name)) before_ = setting;
    setenv(name, count, 1);
  }
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit() { before_ ? setenv(name, before_->c_str(), 1) : unsetenv(name); }

 private:
  static constexpr const char* name = "OMP_NUM_THREADS";
  std::optional<std::string> before_;
};

TEST(Threads, DoEachPieceOfWorkOnce) {
  for (const char* threads : {"1", "3", "0", "many"}) {
    const ThreadLimit limit(threads);
    for (const std::size_t count : {0, 1, 2, 50}) {
      std::vector<std::atomic<int>> calls(count);
      in_parallel(count, [&](std::size_t index) { ++calls.at(index); });
      for (const std::atomic<int>& times : calls) EXPECT_EQ(times.load(), 1);
    }
  }
}

TEST(Threads, AreAsManyAsAskedForAndPassOnTheErrorOfAny) {
  constexpr int count = 3;
  const ThreadLimit limit("3");
  for (int failing = 0; failing < count; ++failing) {
    std::atomic<int> started = 0;
    const auto work = [&, caller = std::this_thread::get_id()](std::size_t /*index*/) {
      const int place = started++;
      while (started < count) std::this_thread::yield();
      if (failing == 0 ? std::this_thread::get_id() != caller : place == failing)
        throw std::runtime_error("");
    };
    EXPECT_THROW(in_parallel(count, work), std::runtime_error);
  }
}

TEST(Threads, StartOnlyIfMoreThanOneIsAllowed) {
  const auto is_on_another_thread = [](const char* threads) {
    const ThreadLimit limit(threads);
    std::thread::id worker = std::this_thread::get_id();
    meanwhile([&] { worker = std::this_thread::get_id(); }).get();
    return worker != std::this_thread::get_id();
  };
  EXPECT_FALSE(is_on_another_thread("1"));
  EXPECT_TRUE(is_on_another_thread("2"));
  EXPECT_TRUE(is_on_another_thread("10"));
  EXPECT_EQ(is_on_another_thread("0"), std::thread::hardware_concurrency() > 1);
}

struct Ends {
  std::vector<std::uint32_t> each;
  void merge(const Ends& later) { each.insert(each.end(), later.each.begin(), later.each.end()); }
};

TEST(Slices, CoverTheRangeInOrderAndShareTheWorkEvenly) {
  const auto ends = [](std::size_t count, std::size_t work) {
    return Slices(count, work)
        .fold([](Slice slice) { return Ends{{slice.begin, slice.end}}; })
        .each;
  };
  using List = std::vector<std::uint32_t>;
  constexpr std::size_t least_shared = std::size_t{1} << 18;
  EXPECT_EQ(ends(7, 0), (List{0, 7}));
  EXPECT_EQ(ends(7, least_shared - 1), (List{0, 7}));
  EXPECT_EQ(ends(7, least_shared), (List{0, 3, 3, 7}));
  EXPECT_EQ(ends(7, 3 * least_shared), (List{0, 1, 1, 3, 3, 5, 5, 7}));
  EXPECT_EQ(ends(2, 100 * least_shared), (List{0, 1, 1, 2}));
  for (std::uint32_t position = 0; position < 9; ++position)
    EXPECT_EQ((Slice{3, 5}.contains(position)), position == 3 || position == 4);
}

}  // namespace
}  // namespace exactmdp::test
