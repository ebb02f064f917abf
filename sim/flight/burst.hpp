// The children that a detonation launches. Every projectile that a shot can come to has a number
// before the shot is fired: its pellets first, then all of their children, and so on.
#pragma once

#include <optional>
#include <string>

#include "sim/flight/event.hpp"

namespace truearc {

/// Where a projectile stands in its shot.
struct Lineage {
  WeaponId fired{};        ///< The shot's own weapon.
  std::uint64_t seed = 0;  ///< The shot's.
  double birth_age = 0;    ///< The shot's age when this was launched.
};

/// A detonation whose children are still to be launched.
struct Burst {
  Event detonation;
  Lineage lineage;  ///< The parent's, as are the rest.
  Team team = kNoTeam;
  double launch_time = 0;
  Duration lag{};
};

struct BurstFault {
  WeaponId weapon;
  std::string problem;
};

/// The first weapon whose bursts name no weapon, make a cycle, or come to too many projectiles.
/// All that follows needs weapons that have none.
std::optional<BurstFault> check_bursts(std::span<const Weapon> weapons);

/// How many children, and children of theirs, one projectile can have.
std::size_t descendants_of(const Rules& rules, WeaponId weapon);
/// The most projectiles that one shot can come to.
inline std::size_t projectiles_of(const Rules& rules, WeaponId fired) {
  return rules.weapon(fired).pellets * (1 + descendants_of(rules, fired));
}

/// Whether any projectile of a shot has `homing`, and so can be steered.
bool can_be_steered(const Rules& rules, WeaponId fired);

/// One of a shot's projectiles, and the numbers of its relatives.
struct Kinship {
  WeaponId weapon{};
  std::optional<std::uint16_t> parent;
  std::uint16_t first_child = 0;  ///< Its weapon says how many there are.
};
/// `pellet` must be below `projectiles_of`.
Kinship kinship_of(const Rules& rules, WeaponId fired, std::uint16_t pellet);

/// The launch of the child with that number. It needs only what clients are told of a detonation.
Launch child_launch(const Rules& rules, const Event& detonation, std::uint64_t seed,
                    std::uint16_t pellet);

}  // namespace truearc
