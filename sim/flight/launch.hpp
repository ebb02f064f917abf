#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/flight/motion.hpp"
#include "sim/flight/rules.hpp"

namespace truearc {

/// For a muzzle and for a shooter, in m/s.
inline constexpr double kMaxSpeed = 1e5;

/// All that a flight's path depends on, besides the rules and the world.
struct Launch {
  WeaponId weapon{};
  Vec3 from;
  Vec3 direction;  ///< Of any length but zero.
  Vec3 shooter_velocity;
  double power = 1;

  friend bool operator==(const Launch&, const Launch&) = default;
};

enum class LaunchFault : std::uint8_t {
  kUnknownWeapon,
  kBadOrigin,
  kBadDirection,
  kBadShooterVelocity,
  kBadPower,
};

std::optional<LaunchFault> check_launch(const Rules& rules, const Launch& launch);
std::string_view describe(LaunchFault fault);

/// What the weapon gives the projectile. The recoil is its opposite.
Vec3 launch_impulse(const Weapon& weapon, const Launch& launch);
Motion launch_motion(const Weapon& weapon, const Launch& launch);

}  // namespace truearc
