#pragma once

#include <optional>

#include "protocol/messages/cooldowns.hpp"
#include "protocol/messages/messages.hpp"
#include "server/room/clock_slip.hpp"
#include "sim/match/match.hpp"

/// Judges the times that a shot claims.
namespace truearc {

/// How far ahead of the coming tick a claimed fire time may be, for error in clock sync.
inline constexpr Duration kFireTimeLead = std::chrono::milliseconds{100};
/// The most round trip that is allowed for.
inline constexpr Duration kMaxLatencyAllowance = std::chrono::milliseconds{500};
/// How much longer than its round trip a message may take in the usual course of things.
inline constexpr Duration kDelayAllowance = std::chrono::milliseconds{250};

/// What the server knows of a player's link as one of its requests arrives.
struct LinkTiming {
  Instant now;          ///< These two are on the steady clock.
  Instant heard_until;  ///< See InputQueue.
  Duration round_trip;

  [[nodiscard]] Duration allowed_round_trip() const {
    return std::min(round_trip, kMaxLatencyAllowance);
  }
  [[nodiscard]] Duration usual_delay() const { return allowed_round_trip() + kDelayAllowance; }
};

/// When a shot counts as fired, on the room's clock. That is when the trigger was pulled, so jitter
/// costs an honest player nothing. A claim from before the server last heard from the player is
/// moved up, or an idle player could save up a burst.
Instant believed_time(const Fire& fire, const Match& match, const LinkTiming& link);

/// One player's rate of fire, and the order of its claims. It outlasts a connection.
class FireValidator {
 public:
  /// Returns why a shot's times cannot be true. Otherwise the weapon starts to cycle.
  [[nodiscard]] std::optional<Refusal> check_and_cycle(const Fire& fire, const Weapon& weapon,
                                                       const Match& match, const LinkTiming& link,
                                                       const ClockSlip& slip);
  /// When to start a shot that a dropout has held up, if not before `time`. Such shots arrive
  /// together, and leave at their weapon's rate, so that holding them back makes no burst.
  [[nodiscard]] Instant space_out(Instant time, const Weapon& weapon);
  /// A new connection has a view of its own.
  void forget_view() { view_time_ = Instant::min(); }

 private:
  Cooldowns cooldowns_;
  Instant view_time_ = Instant::min();
  Cooldowns late_shots_;
  Duration slip_used_{};  ///< So much of the room's total slip excuses no more shots.
};

/// The fuse that a player is burning before a throw.
class CookTimer {
 public:
  void pull_pin(WeaponId weapon, const LinkTiming& link) {
    pin_ = {weapon, link.heard_until, link.now};
  }
  /// Whether a launch's `cook` is 0, or the time since its weapon's pin was pulled. That may have
  /// been `staleness` shorter when the launch was made. The throw uses the pin up.
  [[nodiscard]] bool check_throw(const Launch& launch, const Weapon& weapon, const LinkTiming& link,
                                 Duration staleness);

 private:
  struct Pin {
    WeaponId weapon;
    Instant earliest;
    Instant latest;
  };

  std::optional<Pin> pin_;
};

}  // namespace truearc
