#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sim/match/match.hpp"

namespace truearc {

inline constexpr std::size_t kMaxScenarioShots = 1'000'000;

/// A script for a match. Each shot's id is its index.
struct Scenario {
  std::vector<Shot> shots;
};

using TickListener = std::function<void(std::int64_t tick, std::span<const Event> events)>;

/// Plays valid shots through a match until the last has ended. `listener` hears of each tick that
/// has events, with those sorted by time and then by shot.
void play(const Game& game, const Scenario& scenario, int tick_rate, const TickListener& listener);

}  // namespace truearc
