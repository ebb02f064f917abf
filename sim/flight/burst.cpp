#include "sim/flight/burst.hpp"

#include "sim/flight/launch.hpp"

namespace truearc {
namespace {

// The children of a detonation at a surface start this many metres off it, on their parent's side.
constexpr double kBurstStandoff = 1e-4;

std::optional<std::string> find_burst_problem(std::span<const Weapon> weapons,
                                              const Weapon& fired) {
  const Weapon* weapon = &fired;
  for (std::size_t depth = 0; weapon->burst_count > 0; ++depth) {
    if (raw(weapon->burst_weapon) >= weapons.size()) return "its 'burst' is of no known weapon";
    if (depth == weapons.size())
      return "its 'burst' leads to '" + weapon->name + "' again, so the bursts make a cycle";
    weapon = &weapons[raw(weapon->burst_weapon)];
  }
  std::size_t generation = fired.pellets;
  std::size_t total = generation;
  for (weapon = &fired; weapon->burst_count > 0; weapon = &weapons[raw(weapon->burst_weapon)]) {
    generation *= weapon->burst_count;
    total += generation;
    if (total > kMaxProjectilesPerShot)
      return "its pellets and the children of its 'burst' come to more than 4,096 projectiles";
  }
  return std::nullopt;
}

}  // namespace

std::optional<BurstFault> check_bursts(std::span<const Weapon> weapons) {
  for (std::size_t index = 0; index < weapons.size(); ++index) {
    if (auto problem = find_burst_problem(weapons, weapons[index]))
      return BurstFault{id_at<WeaponId>(index), std::move(*problem)};
  }
  return std::nullopt;
}

std::size_t descendants_of(const Rules& rules, WeaponId weapon) {
  std::size_t total = 0;
  for (std::size_t generation = 1; rules.weapon(weapon).burst_count > 0;
       weapon = rules.weapon(weapon).burst_weapon) {
    generation *= rules.weapon(weapon).burst_count;
    total += generation;
  }
  return total;
}

bool can_be_steered(const Rules& rules, WeaponId fired) {
  const Weapon* weapon = &rules.weapon(fired);
  while (weapon->homing == 0 && weapon->burst_count > 0)
    weapon = &rules.weapon(weapon->burst_weapon);
  return weapon->homing > 0;
}

Kinship kinship_of(const Rules& rules, WeaponId fired, std::uint16_t pellet) {
  Kinship kinship{fired};
  // Of the generation that it is looked for in.
  std::size_t first = 0;
  std::size_t end = rules.weapon(fired).pellets;
  while (pellet >= end) {
    const Weapon& parents = rules.weapon(kinship.weapon);
    ensure(parents.burst_count > 0, "a shot has that many projectiles");
    kinship.weapon = parents.burst_weapon;
    kinship.parent = static_cast<std::uint16_t>(first + (pellet - end) / parents.burst_count);
    const std::size_t size = (end - first) * parents.burst_count;
    first = end;
    end += size;
  }
  kinship.first_child =
      static_cast<std::uint16_t>(end + (pellet - first) * rules.weapon(kinship.weapon).burst_count);
  return kinship;
}

// A charge that has stuck heads out of its surface, and one that lies still heads up.
Launch child_launch(const Rules& rules, const Event& detonation, std::uint64_t seed,
                    std::uint16_t pellet) {
  const Weapon& parent = rules.weapon(detonation.tag.weapon);
  const auto& [age, position, velocity] = detonation.motion;
  const Vec3 normal = rounded(detonation.contact.value_or(Contact{}).normal);
  Vec3 heading = parent.sticks() && normal != Vec3{} ? normal : velocity;
  if (heading == Vec3{}) heading = rules.air.gravity == Vec3{} ? Vec3{0, 1, 0} : -rules.air.gravity;
  return pellet_launch({parent.burst_weapon, within_world(position + normal * kBurstStandoff),
                        heading, Bounds{{}, {}}.widened(kMaxSpeed).nearest_to(velocity)},
                       parent.burst_spread, seed, pellet);
}

}  // namespace truearc
