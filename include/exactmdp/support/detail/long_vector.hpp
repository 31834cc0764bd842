/// \file
/// Arrays of millions of numbers.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <utility>
#include <vector>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace exactmdp {

/// Asks for huge pages behind long arrays. They are quicker to fill, and to read at random.
template <class T>
struct HugePageAllocator {
  using value_type = T;
  static constexpr std::size_t page = std::size_t{1} << 21;

  HugePageAllocator() = default;
  template <class Other>
  HugePageAllocator(HugePageAllocator<Other> /*other*/) {}

  T* allocate(std::size_t count) {
    void* memory = ::operator new(count * sizeof(T), alignment(count));
#ifdef MADV_HUGEPAGE
    if (count * sizeof(T) >= page) madvise(memory, count * sizeof(T), MADV_HUGEPAGE);
#endif
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, std::size_t count) { ::operator delete(memory, alignment(count)); }
  bool operator==(const HugePageAllocator&) const = default;

 private:
  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{count * sizeof(T) >= page ? page : alignof(std::max_align_t)};
  }
};

template <class T>
using LongVector = std::vector<T, HugePageAllocator<T>>;

/// Leaves new numbers as the memory has them, so that each page is first touched by the thread that
/// fills it.
template <class T>
struct UnfilledAllocator : HugePageAllocator<T> {
  UnfilledAllocator() = default;
  template <class Other>
  UnfilledAllocator(UnfilledAllocator<Other> /*other*/) {}

  void construct(T* place) { ::new (place) T; }
};

/// A long vector in which resize() sets no entry.
template <class T>
using UnfilledVector = std::vector<T, UnfilledAllocator<T>>;

/// An immutable array, which keeps its owner alive. Copies share it.
template <class T>
class SharedArray : public std::span<const T> {
 public:
  SharedArray() = default;
  SharedArray(std::shared_ptr<const void> owner, std::span<const T> entries)
      : std::span<const T>(entries), owner_(std::move(owner)) {}
  SharedArray(UnfilledVector<T>&& entries)
      : std::span<const T>(entries),  // Moving a vector leaves its entries where they are.
        owner_(std::make_shared<const UnfilledVector<T>>(std::move(entries))) {}

 private:
  std::shared_ptr<const void> owner_;
};

}  // namespace exactmdp
