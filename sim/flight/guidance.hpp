#pragma once

#include <optional>

#include "sim/flight/projectile.hpp"

/// How a projectile with a lock or an order steers.
namespace truearc {

/// The point of the last order to steer, as of one of the projectile's ages.
std::optional<Vec3> steered_goal(const Projectile& projectile, double age);

/// That point, or else the place and velocity of the middle of the locked target. Returns nothing
/// if there is neither.
std::optional<Motion> goal_of(const Projectile& projectile, double age);

/// The acceleration that proportional navigation asks for, within the weapon's `homing`.
Vec3 proportional_pull(const Weapon& weapon, const Vec3& gravity, const Motion& own,
                       const Motion& goal);

/// Where a guided projectile points: along the velocity that it has besides its shooter's. While it
/// has next to none, it keeps its last `heading`.
Vec3 heading_after(const Vec3& heading, const Vec3& own_velocity);

}  // namespace truearc
