#pragma once

#include <cstdint>

#include "sim/math/bytes.hpp"

/// Whole numbers in unsigned LEB128.
namespace truearc {

/// Folds a signed number so that small ones of either sign are short. It does not branch.
inline std::uint64_t zigzag(std::int64_t value) { return (2 * value) ^ (value >> 63); }
inline std::int64_t unzigzag(std::uint64_t code) {
  return static_cast<std::int64_t>(code / 2) ^ -static_cast<std::int64_t>(code % 2);
}

inline void write_varint(ByteWriter& writer, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7U) writer.number(static_cast<std::uint8_t>(value | 0x80U));
  writer.number(static_cast<std::uint8_t>(value));
}

/// Gives UINT64_MAX for one that is too long. `max_bytes` is at most 9.
inline std::uint64_t read_varint(ByteReader& reader, unsigned max_bytes = 5) {
  std::uint64_t value = 0;
  std::uint64_t byte = 0x80;
  for (unsigned shift = 0; byte >= 0x80 && shift < 7 * max_bytes; shift += 7) {
    byte = reader.number<std::uint8_t>();
    value |= (byte & 0x7fU) << shift;
  }
  return byte < 0x80 ? value : UINT64_MAX;
}

}  // namespace truearc
