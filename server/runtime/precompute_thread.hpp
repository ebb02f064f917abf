#pragma once

#include <thread>

#include "server/hosting/gateway.hpp"

namespace truearc {

/// Starts to precompute the gateway's visibility, if its game has any, on a thread called
/// "precompute" that has a low priority. The game and the gateway must outlive the thread.
[[nodiscard]] std::jthread start_precomputing(const ServerGame& game, const Gateway& gateway);

}  // namespace truearc
