#pragma once

#include <cstddef>

/// The most that a server can be configured for, by flags or through the C API.
namespace truearc {

inline constexpr int kMaxThreads = 256;
inline constexpr int kMaxServerRooms = 4096;
inline constexpr int kMaxServerConnections = 16'384;
inline constexpr std::size_t kMaxPublicAddresses = 16;
inline constexpr double kMaxIdleSeconds = 86'400;

}  // namespace truearc
