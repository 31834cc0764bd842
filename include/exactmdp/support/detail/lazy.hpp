/// \file
/// A value that is worked out when it is first asked for.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

namespace exactmdp {

/// Threads may ask at once. If making the value throws, the next call tries again.
template <class T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make) : make_(std::move(make)) {}

  const T& operator*() const {
    if (!is_made_.load(std::memory_order_acquire)) make_once();
    return *value_;
  }
  const T* operator->() const { return &**this; }
  [[nodiscard]] bool is_made() const { return is_made_; }

 private:
  [[gnu::noinline]] void make_once() const {
    const std::lock_guard lock(mutex_);
    if (value_) return;
    value_ = make_();
    make_ = nullptr;
    is_made_.store(true, std::memory_order_release);
  }

  mutable std::function<T()> make_;
  mutable std::optional<T> value_;
  mutable std::atomic<bool> is_made_ = false;
  mutable std::mutex mutex_;
};

}  // namespace exactmdp
