#pragma once

#include <thread>

#include "server/hosting/game_catalog.hpp"

namespace truearc {

/// Starts to precompute a game's visibility, if it has any, on a thread called "precompute" that
/// has a low priority.
[[nodiscard]] std::jthread start_precomputing(const SharedGame& version);

}  // namespace truearc
