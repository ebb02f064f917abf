#include "sim/math/hash.hpp"

#include <bit>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace truearc {

static_assert(std::endian::native == std::endian::little, "Numbers are hashed as they are stored.");

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
  return XXH64(bytes.data(), bytes.size(), seed);
}

}  // namespace truearc
