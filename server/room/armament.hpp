#pragma once

#include <map>
#include <optional>

#include "protocol/messages/messages.hpp"

namespace truearc {

/// The rounds and the spreads that hosts have given one target. Times are on the room's clock.
///
/// A shot may be on its way as a new grant arrives. It is then taken from the grant that it was
/// fired under, if that has a round left. So no reload costs an honest shot, and a target never
/// fires more rounds than it has been granted in all.
class Armament {
 public:
  void grant(WeaponId weapon, std::uint32_t rounds, Instant ready_at, Instant now);
  void set_spread(WeaponId weapon, std::optional<float> spread) { slots_[weapon].spread = spread; }

  /// Why a shot that was fired at `time` has no round, if it has none.
  [[nodiscard]] std::optional<Refusal> check(WeaponId weapon, Instant time) const;

  enum class Spent : std::uint8_t { kUncounted, kLatestGrant, kEarlierGrant };
  /// Takes the round of a shot that has passed `check`.
  Spent spend(WeaponId weapon, Instant time);

  [[nodiscard]] std::optional<float> spread_of(WeaponId weapon) const;
  /// The weapons of which a host has said anything.
  [[nodiscard]] std::vector<WeaponId> weapons() const;
  [[nodiscard]] WeaponState state_of(TargetId target, WeaponId weapon) const;

 private:
  struct Grant {
    std::uint32_t rounds = kUnlimitedRounds;
    Instant ready_at{};
  };
  struct Slot {
    Grant latest;
    Grant earlier;
    Instant granted_at{};
    std::optional<float> spread;

    [[nodiscard]] bool was_ready(Instant time) const {
      return time < granted_at && time >= earlier.ready_at;
    }
    [[nodiscard]] bool draws_on_earlier(Instant time) const {
      return was_ready(time) && earlier.rounds > 0 && earlier.rounds != kUnlimitedRounds;
    }
  };

  std::map<WeaponId, Slot> slots_;
};

}  // namespace truearc
