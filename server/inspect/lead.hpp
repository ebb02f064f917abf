// Aiming ahead of a room's moving target.
#pragma once

#include <optional>

#include "sim/match/match.hpp"

namespace truearc {

/// A target's velocity is its mean over this many seconds, since a player's poses come unevenly.
inline constexpr double kVelocitySeconds = 0.1;

/// Where the middle of a target's body was at one time, and how fast the body was moving.
struct TargetFix {
  Instant time{};
  Vec3 position;
  Vec3 velocity;

  [[nodiscard]] Vec3 position_after(double seconds) const { return position + velocity * seconds; }
};

/// A target's fix at the match's present. Nothing if it has no body in the match.
std::optional<TargetFix> take_fix(const Match& match, TargetId id);

/// A shot that meets a target which keeps its velocity.
struct Lead {
  Vec3 direction;
  Vec3 meeting;  ///< Where the two meet.
  double age;    ///< Of the shot, as they meet.
};

/// Solves for a launch's weapon and muzzle, fired `delay` seconds after the fix's time. Nothing
/// if the weapon cannot reach the target.
std::optional<Lead> solve_lead(const Rules& rules, const World& world, const Launch& launch,
                               const TargetFix& fix, double delay = 0);

/// The direction that leads a target, for any fire time soon after its fix's. A room fires some
/// ticks after it gave the fix, and has no time to solve the aim again.
class LeadSchedule {
 public:
  /// Nothing if the weapon cannot reach the target.
  static std::optional<LeadSchedule> solve(const Rules& rules, const World& world,
                                           const Launch& launch, const TargetFix& fix);

  [[nodiscard]] Vec3 direction_at(Instant fire_time) const;

 private:
  Instant time_{};
  Vec3 aim_;   ///< From the muzzle to the point to aim at, at `time_`.
  Vec3 rate_;  ///< The velocity of that point.
};

}  // namespace truearc
