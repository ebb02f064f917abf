#pragma once

#include <cstdint>

#include "sim/flight/motion.hpp"
#include "sim/flight/rules.hpp"

namespace truearc {

class WorldState;

/// Whether a shot's launch passes `check_launch`, and its spread is in range.
inline bool is_valid(const Shot& shot, const Rules& rules) {
  const float spread = shot.spread.value_or(0);
  return !check_launch(rules, shot.launch) && spread >= 0 && spread <= kMaxSpread;
}

/// In degrees.
inline double spread_of(const Shot& shot, const Weapon& weapon) {
  return shot.spread ? *shot.spread : weapon.spread;
}

/// One pellet's launch, uniform within a cone of `spread` degrees. Whoever knows the seed can
/// repeat it.
Launch pellet_launch(const Launch& launch, double spread, std::uint64_t seed, std::uint16_t pellet);

/// A shot's `shooter_velocity`, or if that is zero, the velocity of the vehicle that its shooter
/// rides, at the muzzle and as the shooter saw it.
Vec3 inherited_velocity(const WorldState& state, const Shot& shot);

/// What the weapon gives the projectile. The recoil is its opposite.
inline Vec3 launch_impulse(const Weapon& weapon, const Launch& launch) {
  return normalized(launch.direction) * (launch.power * weapon.impulse);
}
Motion launch_motion(const Weapon& weapon, const Launch& launch);
/// The same, for one who has the impulse over the mass already.
inline Motion launch_motion(const Weapon& weapon, const Launch& launch,
                            const Vec3& muzzle_velocity) {
  return {0, launch.from, launch.shooter_velocity * weapon.inherited_share() + muzzle_velocity};
}

}  // namespace truearc
