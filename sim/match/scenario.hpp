#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sim/match/tick_commands.hpp"
#include "sim/world/sweeper.hpp"

namespace truearc {

inline constexpr std::size_t kMaxScenarioProjectiles = 1'000'000;

/// A target leaves the match at the start of a tick, for good.
struct TargetRemoval {
  TargetId target{};
  std::int64_t tick = 1;
};

/// A script for a match. Each shot's id is its index.
struct Scenario {
  std::vector<Shot> shots;
  std::vector<ScriptedTarget> targets;
  std::vector<ObjectSwitch> switches;
  /// Each mover's are in order of time. The first has the time kDistantPast, and the next its pose.
  std::vector<ObjectMove> moves;
  std::vector<TargetRemoval> removals;
  std::vector<std::int64_t>
      resets;  ///< At the start of these ticks, every shot in the air expires.
  std::vector<Order> orders;
};

using TickListener = std::function<void(std::int64_t tick, std::span<const Event> events)>;

struct PlayReport {
  std::uint64_t imbalances = 0;
  std::uint64_t limits_reached = 0;
};

/// Plays a valid scenario through a match until the last shot has ended. `listener` hears of each
/// tick that has events, with those sorted by time and then by shot.
PlayReport play(const Game& game, const Scenario& scenario, int tick_rate,
                const TickListener& listener, std::unique_ptr<Sweeper> sweeper = nullptr);

}  // namespace truearc
