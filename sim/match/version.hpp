#pragma once

#include <cstdint>

namespace truearc {

/// Builds with the same version fly every launch to the same bits. It goes up whenever a hash in
/// tests/pinned changes.
inline constexpr std::uint32_t kSimulationVersion = 3;

}  // namespace truearc
