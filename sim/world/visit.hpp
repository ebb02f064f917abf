#pragma once

#include <array>
#include <cstdint>

#include "sim/world/cull.hpp"

namespace truearc {

/// A visit is one query at one node or leaf, packed into 32 bits.
constexpr std::uint32_t visit_of(std::uint32_t index, std::uint32_t query) {
  return index << (32 - kBvhIndexBits) | query;
}
constexpr std::uint32_t index_of(std::uint32_t visit) { return visit >> (32 - kBvhIndexBits); }
constexpr std::uint32_t query_of(std::uint32_t visit) { return visit % kWaveSize; }

/// For each set of slots, their numbers packed to the left, each as a visit's index. Adding one
/// row to a base visit queues a node's children, with no shuffle and no branch.
alignas(32) inline constexpr auto kPackedSlots = [] {
  std::array<std::array<std::uint32_t, kBvhWidth>, 1U << kBvhWidth> table{};
  for (std::uint32_t slots = 0; slots < table.size(); ++slots) {
    std::size_t count = 0;
    for (std::uint32_t slot = 0; slot < kBvhWidth; ++slot) {
      if ((slots >> slot & 1U) != 0) table[slots][count++] = visit_of(slot, 0);
    }
  }
  return table;
}();

}  // namespace truearc
