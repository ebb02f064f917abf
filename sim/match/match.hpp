#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/flight/flights.hpp"
#include "sim/match/game.hpp"
#include "sim/math/time.hpp"

namespace truearc {

struct Shot {
  ShotId id{};
  ShooterId shooter{};
  Launch launch;
  Instant time{};  ///< It may fall between ticks. A past one catches up in the next tick.
};

struct MatchOptions {
  int tick_rate = 60;
  std::size_t max_projectiles = 1'000'000;  ///< Live or waiting for their time.
};

enum class FireResult : std::uint8_t {
  kFired,
  kBadLaunch,  ///< `check_launch` says why.
  kFull,
};

/// Projectiles in a world, on a fixed tick: shots in, events out. It reads no clock and holds no
/// lock, and the same calls give the same events on every platform. The game must outlive it.
class Match {
 public:
  Match(const Game& game, const MatchOptions& options, std::unique_ptr<Sweeper> sweeper = nullptr);

  [[nodiscard]] FireResult fire(const Shot& shot);

  /// Runs the next tick, and appends the events that happened in it. One projectile's events are
  /// in order; those of different projectiles are not sorted.
  void step(EventLog& events);

  /// Replaces `states` with each live projectile's, as of `now`.
  void sample(std::vector<ProjectileState>& states) const { flights_.sample(states); }

  /// The number of the last tick that ran. Tick n ends at n / rate.
  [[nodiscard]] std::int64_t tick() const { return tick_; }
  [[nodiscard]] Instant now() const { return tick_end(tick_, options_.tick_rate); }
  [[nodiscard]] Instant next_tick_end() const { return tick_end(tick_ + 1, options_.tick_rate); }
  /// Projectiles that are live or waiting for their time.
  [[nodiscard]] std::size_t projectiles() const { return waiting_.size() + live_; }
  [[nodiscard]] std::uint64_t stopped_at_limit() const { return flights_.stopped_at_limit(); }

 private:
  void launch_due_shots(EventLog& events);

  const Game& game_;
  MatchOptions options_;
  Flights flights_;
  std::vector<Shot> waiting_;
  std::int64_t tick_ = 0;
  std::size_t live_ = 0;
};

}  // namespace truearc
