#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace truearc {

/// Calls `visit(i)`, in order, for each `i` below `count` that passes `test(i)`. Tests run up to
/// 1,024 items ahead of the visits, and nothing branches on a single one.
///
/// The usual way to filter without a branch writes every item, and moves on only past those that
/// pass. That makes each store's address wait for a test. Cloud hosts often forbid a load to
/// overtake such a store (speculative store bypass), and the loop then runs at a third of this
/// speed.
template <typename Test, typename Visitor>
[[gnu::always_inline]] inline void for_each_passing(std::size_t count, Test test, Visitor visit) {
  constexpr std::size_t kWord = 64;
  constexpr std::size_t kBlock = 16 * kWord;
  std::array<std::uint64_t, kBlock / kWord> words;
  for (std::size_t begin = 0; begin < count; begin += kBlock) {
    const std::size_t end = std::min(count, begin + kBlock);
    for (std::size_t first = begin; first < end; first += kWord) {
      std::uint64_t passed = 0;
      for (std::size_t i = std::min(end, first + kWord); i-- > first;)
        passed = 2 * passed + static_cast<std::uint64_t>(test(i));
      words[(first - begin) / kWord] = passed;
    }
    for (std::size_t first = begin; first < end; first += kWord) {
      for (std::uint64_t passed = words[(first - begin) / kWord]; passed != 0; passed &= passed - 1)
        visit(first + std::countr_zero(passed));
    }
  }
}

}  // namespace truearc
