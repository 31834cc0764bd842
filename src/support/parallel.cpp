#include "exactmdp/support/detail/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <system_error>
#include <thread>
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

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    const DefaultFloatEnvironment environment;
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  const std::size_t threads = count > 1 ? std::min(count, thread_count()) : 1;
  std::vector<std::future<void>> helpers;  // Each waits for its thread when it is destroyed.
  try {
    while (helpers.size() + 1 < threads)
      helpers.push_back(std::async(std::launch::async, take_turns));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do it all.
  }
  take_turns();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace exactmdp
