#pragma once

#include "sim/flight/projectile_system.hpp"
#include "sim/match/ledger.hpp"
#include "sim/match/match.hpp"

namespace truearc {

/// The insides of a Match.
struct MatchState {
  struct Switch {
    std::int64_t tick;
    std::uint64_t order;  ///< Of the calls.
    ObjectId object;
    bool is_present;

    friend auto operator<=>(const Switch&, const Switch&) = default;
  };

  [[nodiscard]] Instant now() const { return tick_end(tick, options.tick_rate); }

  /// Whether a target with that id and body can take a pose.
  [[nodiscard]] bool fits(TargetId id, const Body& body, const Keyframe& pose) const;

  // The phases of a tick.
  void expire_earlier_shots(Instant start, EventLog& events);
  void prepare_scene(Instant start);
  void launch_and_advance(EventLog& events);
  /// Enters the events from `settled_events` on in the ledger, and drops those that are muted.
  void settle(EventLog& events);
  /// Children are counted again only while some are expected.
  void count_projectiles();

  // saved_match.cpp
  [[nodiscard]] SavedLevel check_game(StateReader& in, std::uint32_t format) const;
  void restore_content(StateReader& in, const SavedLevel& saved);
  [[nodiscard]] const Fingerprint& fingerprint() const;

  const Game& game;
  MatchOptions options;
  ProjectileSystem system;
  std::vector<Body> bodies = game.bodies();
  Ledger ledger{game.rules};
  std::vector<Shot> waiting;
  /// If it is set, the next tick first ends every flight, and this many of the waiting shots.
  std::optional<std::uint64_t> expiring;
  std::vector<Switch> switches;  ///< A heap, with the earliest first.
  std::uint64_t switches_made = 0;
  std::int64_t tick = 0;
  std::size_t unlaunched = 0;  ///< The projectiles of the waiting shots.
  std::size_t live = 0;
  std::size_t unborn = 0;          ///< The most children that those two can have.
  std::size_t settled_events = 0;  ///< In the log of the tick that is running.
  mutable std::optional<Fingerprint> known_fingerprint;  ///< Taken when a state first needs it.
};

}  // namespace truearc
