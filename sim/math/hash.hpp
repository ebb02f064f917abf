#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace truearc {

/// XXH64. Passing one result as the next call's seed chains them.
std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

}  // namespace truearc
