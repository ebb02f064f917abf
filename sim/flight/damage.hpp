#pragma once

#include "sim/flight/projectile.hpp"

/// Reports what projectiles do to targets.

#include <span>

namespace truearc {

/// Reports the hits on targets that the projectile, now at `motion`, has passed. Returns whether
/// any target is still within reach, so that it must be asked again.
bool report_passed_hits(const Projectile& projectile, const Motion& motion);

/// Follows the projectile's ending: reports its open hits, near misses and blast, ahead of that
/// ending, so that the ending is always a projectile's last event.
void report_final_damage(const Projectile& projectile);

/// Lines of sight for all the blasts of one shot, shared evenly among its pellets. They cover 292
/// people in full.
inline constexpr std::size_t kMaxSightLinesPerShot = 65'536;
/// Lines of sight for all the blasts of one tick. Beyond them, each target of a blast gets one.
inline constexpr std::size_t kMaxSightLinesPerTick = 4 * kMaxSightLinesPerShot;

/// Sets each blast event's `exposure`: the share of its target's outline that can be seen from
/// `eye`. Each part counts by the area of its own outline. Beyond the limits above, it is estimated
/// from fewer points, which differ from pellet to pellet.
void measure_exposures(const Projectile& projectile, std::span<Event> blasts, const Vec3& eye,
                       double age);

}  // namespace truearc
