#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace truearc {

inline constexpr std::size_t kCacheLineBytes = 64;

/// Starts to fetch an object that will soon be used.
template <typename T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
  const auto* bytes = reinterpret_cast<const char*>(&object);
#pragma GCC unroll 8
  for (std::size_t line = 0; line < sizeof(T); line += kCacheLineBytes) {
    __builtin_prefetch(bytes + line);
  }
  if (alignof(T) < std::min(sizeof(T), kCacheLineBytes)) __builtin_prefetch(bytes + sizeof(T) - 1);
  asm volatile("");  // Otherwise GCC drops the calls of a function that only prefetches.
}

/// Starts to fetch some items, and `more_bytes` that follow them, as for the next to be added.
template <typename Items>
[[gnu::always_inline]] inline void prefetch_items(const Items& items, std::size_t more_bytes = 0) {
  const auto start = reinterpret_cast<std::uintptr_t>(std::data(items));
  const std::uintptr_t end = start + std::span(items).size_bytes() + more_bytes;
  for (std::uintptr_t line = start - start % kCacheLineBytes; line < end; line += kCacheLineBytes)
    __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
  asm volatile("");
}

/// The same for the last `count` items, and the place of the next.
template <typename Items>
[[gnu::always_inline]] inline void prefetch_tail(const Items& items, std::size_t count) {
  prefetch_items(std::span(items).last(std::min(count, std::size(items))), sizeof items[0]);
}

/// Takes `count` items through some stages, each of which runs a few items behind the one before.
/// What one stage prefetches has then arrived when the next needs it.
template <std::size_t kMostLead = 5, typename... Stages>
void pipeline(std::size_t count, Stages... stages) {
  const std::size_t lead = std::min(kMostLead, count);
  for (std::size_t front = 0; front < count + (sizeof...(stages) - 1) * lead; ++front) {
    std::size_t item = front + lead;  // Before its first item, a stage's number wraps around.
    (((item -= lead) < count ? stages(item) : void()), ...);
  }
}

}  // namespace truearc
