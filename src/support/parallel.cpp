#include "exactmdp/support/detail/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp {
namespace {

std::size_t thread_count() {
  static const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  const char* const setting = std::getenv("OMP_NUM_THREADS");
  const long asked = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
  return asked > 0 ? static_cast<std::size_t>(asked) : cores;
}

}  // namespace

std::future<void> meanwhile(std::function<void()> work) {
  // With both policies, std::async defers the work only if it cannot start a thread.
  const auto policy =
      thread_count() > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred;
  return std::async(policy, [work = std::move(work)] {
    const DefaultFloatEnvironment environment;
    work();
  });
}

// Each thread starts on its own stretch of the indices, so from one call to the next it finds that
// stretch's memory in its cache. Then it helps with those of the others.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  const std::size_t threads = count > 1 ? std::min(count, thread_count()) : 1;
  std::vector<std::atomic<std::size_t>> taken(threads);  // By stretch.
  std::atomic<bool> has_failed = false;
  const auto take_turns = [&](std::size_t own) {
    const DefaultFloatEnvironment environment;
    try {
      for (std::size_t turn = 0; turn < threads; ++turn) {
        const std::size_t stretch = (own + turn) % threads;
        const auto next = [&] { return count * stretch / threads + taken[stretch]++; };
        const std::size_t end = count * (stretch + 1) / threads;
        for (std::size_t index = next(); index < end && !has_failed; index = next()) work(index);
      }
    } catch (...) {
      has_failed = true;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;  // Each waits for its thread when it is destroyed.
  for (std::size_t own = 1; own < threads; ++own)
    helpers.push_back(meanwhile(std::bind_front(take_turns, own)));
  take_turns(0);
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace exactmdp
