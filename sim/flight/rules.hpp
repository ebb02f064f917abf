#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/math/types.hpp"
#include "sim/world/body.hpp"

namespace truearc {

enum class Atmosphere : std::uint8_t {
  kUniform,
  kStandard,  ///< It cools and thins with height, from its temperature and pressure at y = 0.
};

/// A standard atmosphere is 71.5 K colder at its top than at y = 0.
inline constexpr double kLeastStandardTemperature = 150;

struct Air {
  Vec3 gravity{0, -9.80665, 0};
  Vec3 wind;
  double temperature = 288.15;  ///< K.
  double pressure = 101325;     ///< Pa.
  double humidity = 0;          ///< Relative, from 0 to 1.
  Atmosphere atmosphere = Atmosphere::kUniform;
  std::optional<double> latitude;  ///< Degrees. Without it, the Earth does not turn.
  Vec3 north{0, 0, -1};            ///< Only its level part counts.
};

inline bool is_valid(const Air& air) {
  const bool is_standard = air.atmosphere == Atmosphere::kStandard;
  return is_within(air.gravity, 1e4) && is_within(air.wind, 1e4) &&
         air.temperature >= (is_standard ? kLeastStandardTemperature : 60) &&
         air.temperature <= 1e4 && air.pressure >= 0 && air.pressure <= 1e9 && air.humidity >= 0 &&
         air.humidity <= 1 && air.atmosphere <= Atmosphere::kStandard &&
         std::abs(air.latitude.value_or(0)) <= 90 && is_within(air.north, kMaxCoordinate) &&
         (air.north.x != 0 || air.north.z != 0);
}

enum class WeaponId : std::uint16_t {};

/// Every weapon's name is sent to each player as it joins.
inline constexpr std::size_t kMaxWeapons = 256;

enum class Drag : std::uint8_t { kNone, kLinear, kQuadratic, kG1, kG7, kTable };

/// One point of a curve that is linear between its points, and level beyond them.
struct MachPoint {
  double mach;
  double value;
};
/// Radar measurements of a bullet have some hundreds.
inline constexpr std::size_t kMaxDragCurvePoints = 1024;

enum class OnHit : std::uint8_t { kPenetrate, kStop, kBounce, kStick };

/// Which way a motor pushes.
enum class ThrustAlong : std::uint8_t {
  kAim,  ///< The launch direction, or for a guided shot its heading.
  kVelocity,
};

/// How a shot with a lock steers.
enum class Guidance : std::uint8_t {
  kProportional,  ///< So that the line of sight to its goal stops turning.
  kPursuit,       ///< Straight toward where its goal is.
};

/// Which poses a late shot meets.
enum class Rewind : std::uint8_t {
  kNone,      ///< The present ones. A room also starts it at the present.
  kCatchUp,   ///< Those that its shooter saw, until it has caught up with the present.
  kTimeline,  ///< Those that its shooter saw, for its whole flight.
};

inline constexpr int kMaxPellets = 256;
/// A shot's pellets, their children, and theirs. A hand grenade has some hundreds of fragments.
inline constexpr std::size_t kMaxProjectilesPerShot = 4096;
/// Metres, for an instant shot.
inline constexpr double kMaxRange = 1e5;
/// Metres, for a proximity fuse and for near misses.
inline constexpr double kMaxProximity = 1000;
/// Each weapon's `user` is sent to each player as it joins.
inline constexpr std::size_t kMaxUserBytes = 4096;
inline constexpr std::size_t kMaxUserBytesPerGame = 128U << 10U;
/// Degrees: a cone of this half-angle is the whole sphere.
inline constexpr double kMaxSpread = 180;
/// Seconds that a shot flies at least, if its weapon states no lifetime.
inline constexpr double kUsualLifetime = 10;
/// Seconds. No lifetime, fuse or burn is longer.
inline constexpr double kMaxLifetime = 3600;
/// Real missiles use a gain of 3 to 5. One far above that overshoots from step to step.
inline constexpr double kUsualNavigation = 4;
inline constexpr double kMaxNavigation = 20;
/// Seconds.
inline constexpr double kMaxDrawTime = 60;

/// A weapon and what it fires, in SI units. Each number has a row in sim/flight/fields.cpp,
/// which gives its key and its range.
struct Weapon {
  std::string name;
  double mass = 0;
  double impulse = 0;
  double inherit = 1;
  double min_power = 1;
  double diameter = 0;
  double radius = 0;
  LayerMask layer = kBulletLayer;
  Drag drag = Drag::kNone;
  double damping = 0;  ///< kg/s, for linear drag.
  double cd = 0;       ///< For quadratic drag.
  double bc = 0;       ///< lb/in², for G1 and G7.
  double gravity_scale = 1;
  OnHit on_hit = OnHit::kPenetrate;
  double restitution = 0.5;
  double friction = 0.3;
  /// Without it, a shot lasts kUsualLifetime, or longer if its fuse or its way down takes longer.
  std::optional<double> lifetime;
  double rate = 600;  ///< Rounds a minute.
  std::uint16_t pellets = 1;
  double spread = 0;  ///< The cone's half-angle, in degrees.
  double thrust = 0;  ///< N.
  double burn_time = 0;
  double homing = 0;            ///< m/s².
  double tether_length = 0;     ///< A spring to the launch point is slack within this.
  double tether_stiffness = 0;  ///< N/m.
  std::optional<double> fuse;
  bool impact_fuse = false;
  double arming_distance = 0;
  double blast_radius = 0;
  Rewind rewind = Rewind::kTimeline;
  double max_catch_up = 1;  ///< Seconds. A room starts no shot further in the past.
  ThrustAlong thrust_along = ThrustAlong::kAim;
  Guidance guidance = Guidance::kProportional;
  double navigation = kUsualNavigation;  ///< The gain of proportional guidance.
  bool is_cookable = false;  ///< A room lets a player burn part of its fuse before the throw.
  std::uint16_t cooldown_group = 0;  ///< A shot's `rate` holds up only the weapons of its group.
  double draw_time = 0;              ///< Seconds that it must wait after a shot of another group.
  double twist = 0;   ///< Metres for each turn. Below 0 is left-handed, and 0 is no spin.
  double length = 0;  ///< Of a projectile that spins.
  /// In rising order of Mach: Cd for a table of its own, or in place of `bc` for G1 and G7.
  std::vector<MachPoint> drag_curve;
  bool is_instant = false;  ///< The whole shot happens at its fire time, and no force acts.
  double range = 0;         ///< The path after which an instant shot expires.
  double proximity = 0;     ///< It detonates this near a target.
  double near_miss = 0;     ///< It reports a target that it passes this near.
  double blast_energy = 0;  ///< J at the centre of its blast, for breaking things.
  WeaponId burst_weapon{};  ///< Of the children that its detonation launches.
  std::uint16_t burst_count = 0;
  double burst_spread = kMaxSpread;
  double lock_cone = kMaxSpread;   ///< A player's lock must be this many degrees from its aim.
  bool is_held_by_default = true;  ///< By a player whose token lists no weapons.
  // The orders that a room takes from a player.
  bool has_remote_detonation = false;
  bool is_steerable = false;
  bool is_cancellable = false;
  std::string user;  ///< The game's own data, as JSON. It may be empty.

  /// How much of its shooter's velocity a shot has. An instant one goes where it is aimed.
  [[nodiscard]] double inherited_share() const { return is_instant ? 0 : inherit; }
  [[nodiscard]] bool sticks() const { return on_hit == OnHit::kStick; }
  /// Whether it can slide and lie on surfaces. An instant shot that bounces only rebounds.
  [[nodiscard]] bool slides() const { return on_hit == OnHit::kBounce && !is_instant; }
  /// Whether it can go off without an order.
  [[nodiscard]] bool has_any_fuse() const { return fuse || impact_fuse || proximity > 0; }

  /// The age that ends a shot, unless it is a lobbed one that has yet to come down.
  [[nodiscard]] double usual_lifetime() const {
    return lifetime.value_or(std::max(kUsualLifetime, fuse.value_or(0)));
  }
  /// No shot gets older than this.
  [[nodiscard]] double longest_lifetime() const {
    return lifetime || fuse ? usual_lifetime() : kMaxLifetime;
  }

  /// Only a sphere can lie on a surface, so a point that bounces is taken as a very small one.
  [[nodiscard]] double collision_radius() const {
    return on_hit == OnHit::kBounce ? std::max(radius, 1e-4) : radius;
  }
  [[nodiscard]] double cross_section() const { return std::numbers::pi / 4 * diameter * diameter; }
};

/// What a shot does at a target of its shooter's team.
enum class FriendlyFire : std::uint8_t {
  kPass,   ///< It goes through, untouched.
  kHit,    ///< It hits that like any other.
  kBlock,  ///< It cannot get in, and reports no hit.
};

/// Everything but the world that a flight depends on.
struct Rules {
  Air air;
  std::vector<Weapon> weapons;
  FriendlyFire friendly_fire = FriendlyFire::kPass;

  [[nodiscard]] const Weapon& weapon(WeaponId id) const { return weapons[raw(id)]; }

  /// The air and one weapon, whose id is then 0, and which has no burst.
  [[nodiscard]] Rules with_only(WeaponId id) const {
    Rules rules{air, {weapon(id)}};
    rules.weapons[0].burst_count = 0;
    return rules;
  }

  [[nodiscard]] std::optional<WeaponId> find_weapon(std::string_view name) const {
    for (std::size_t index = 0; index < weapons.size(); ++index) {
      if (weapons[index].name == name) return id_at<WeaponId>(index);
    }
    return std::nullopt;
  }
};

/// For a muzzle and for a shooter, in m/s.
inline constexpr double kMaxSpeed = 1e5;

/// All that a flight's path depends on, besides the rules and the world.
struct Launch {
  WeaponId weapon{};
  Vec3 from;
  Vec3 direction;  ///< Of any length but zero.
  Vec3 shooter_velocity;
  double power = 1;
  double cook = 0;          ///< Seconds of its fuse that burned before the throw.
  TargetId lock = kNobody;  ///< What it homes on.

  friend bool operator==(const Launch&, const Launch&) = default;
};

enum class LaunchFault : std::uint8_t {
  kUnknownWeapon,
  kBadOrigin,
  kBadDirection,
  kBadShooterVelocity,
  kBadPower,
  kBadCook,
};

inline std::optional<LaunchFault> check_launch(const Rules& rules, const Launch& launch) {
  if (raw(launch.weapon) >= rules.weapons.size()) return LaunchFault::kUnknownWeapon;
  if (!is_within(launch.from, kMaxCoordinate)) return LaunchFault::kBadOrigin;
  if (!is_finite(launch.direction) || launch.direction == Vec3{}) return LaunchFault::kBadDirection;
  if (!is_within(launch.shooter_velocity, kMaxSpeed)) return LaunchFault::kBadShooterVelocity;
  // A launch that came over the network is rounded to float, and 0.7F is less than 0.7.
  const double min_power = rules.weapon(launch.weapon).min_power;
  const double least = std::min<double>(min_power, static_cast<float>(min_power));
  const bool is_in_range = launch.power >= least && launch.power <= 1;
  if (!is_in_range) return LaunchFault::kBadPower;
  if (!std::isfinite(launch.cook) || launch.cook < 0) return LaunchFault::kBadCook;
  return std::nullopt;
}

std::string_view describe(LaunchFault fault);

}  // namespace truearc
