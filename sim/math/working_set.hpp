#pragma once

#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include "sim/math/prefetch.hpp"

namespace truearc {

/// A list of the memory that some later work will use.
///
/// By the time that a room ticks again, other rooms and programs have had the processor's caches.
/// Found one pointer at a time, each cache line then costs a trip to memory. Asked for together,
/// they come some thirty times as fast. The list is only a hint, so what it names may move or go.
class WorkingSet {
 public:
  void clear() { lines_.clear(); }

  template <typename Object>
  void add(const Object& object) {
    add(address_of(&object), sizeof object);
  }
  template <typename Items>
  void add_items(const Items& items) {
    add(address_of(std::data(items)), std::span(items).size_bytes());
  }
  /// An entry of a standard map, with the links that come before it in its node.
  template <typename Entry>
  void add_node(const Entry& entry) {
    add(address_of(&entry) - kNodeLinkBytes, kNodeLinkBytes + sizeof entry);
  }
  /// A vector's last `count` items, and the place of the next.
  template <typename Items>
  void add_tail(const Items& items, std::size_t count) {
    const auto tail = std::span(items).last(std::min(count, std::size(items)));
    add(address_of(tail.data()), tail.size_bytes() + sizeof tail[0]);
  }
  /// The `bytes` that follow a vector's items.
  template <typename Items>
  void add_spare(const Items& items, std::size_t bytes) {
    add(address_of(std::data(items)) + std::span(items).size_bytes(), bytes);
  }

  void fetch() const {
    for (const auto& [first, end] : lines_) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it need not be the address of anything.
      for (std::uintptr_t line = first; line < end; line += kCacheLineBytes)
        __builtin_prefetch(reinterpret_cast<const void*>(line), 0, 2);
    }
    asm volatile("");
  }

 private:
  static constexpr std::size_t kNodeLinkBytes = 4 * sizeof(void*);

  struct Lines {
    std::uintptr_t first;
    std::uintptr_t end;
  };

  static std::uintptr_t address_of(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
  }
  void add(std::uintptr_t start, std::size_t bytes) {
    if (start != 0) lines_.push_back({start / kCacheLineBytes * kCacheLineBytes, start + bytes});
  }

  std::vector<Lines> lines_;
};

}  // namespace truearc
