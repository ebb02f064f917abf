#include "sim/flight/launch.hpp"

#include "sim/math/random.hpp"
#include "sim/world/world_state.hpp"

namespace truearc {

std::string_view describe(LaunchFault fault) {
  switch (fault) {
    case LaunchFault::kUnknownWeapon: return "there is no such weapon";
    case LaunchFault::kBadOrigin: return "'from' must be within 1,000 km of the origin";
    case LaunchFault::kBadDirection: return "'dir' must be finite and not zero";
    case LaunchFault::kBadShooterVelocity: return "the shooter's velocity must be under 100 km/s";
    case LaunchFault::kBadPower: return "'power' must be between the weapon's min_power and 1";
    case LaunchFault::kBadCook: return "'cook' must be finite and not negative";
  }
  return "unknown fault";
}

[[gnu::noinline]] Launch pellet_launch(const Launch& launch, double spread, std::uint64_t seed,
                                       std::uint16_t pellet) {
  if (spread == 0) return launch;
  Random random(Random(seed).next() + pellet);
  // A cap's area is in proportion to its depth, 1 - cos(angle), which is 2·sin²(angle/2).
  const double half_sine = math::sin(math::radians(spread) / 2);
  const double depth = 2 * half_sine * half_sine * random.unit();
  const double azimuth = random.between(0, 2 * std::numbers::pi);
  const Vec3 axis = normalized(launch.direction);
  const Vec3 side = perpendicular_to(axis);
  const Vec3 outward = side * math::cos(azimuth) + cross(axis, side) * math::sin(azimuth);
  Launch scattered = launch;
  scattered.direction = axis * (1 - depth) + outward * std::sqrt(depth * (2 - depth));
  return scattered;
}

Vec3 inherited_velocity(const WorldState& state, const Shot& shot) {
  if (shot.launch.shooter_velocity != Vec3{}) return shot.launch.shooter_velocity;
  const Vec3 carried =
      state.vehicle_velocity(shot.shooter, shot.launch.from, to_seconds(shot.time - shot.lag));
  return Bounds{{}, {}}.widened(kMaxSpeed).nearest_to(carried) + Vec3{};
}

Motion launch_motion(const Weapon& weapon, const Launch& launch) {
  return launch_motion(weapon, launch, launch_impulse(weapon, launch) / weapon.mass);
}

}  // namespace truearc
