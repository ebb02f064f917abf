#include "sim/flight/lifetime.hpp"

#include "sim/flight/guidance.hpp"

namespace truearc {
namespace {

/// A fuse, a tether, guidance or a deflection gives a flight some other end than coming down.
bool is_lobbed(const Projectile& projectile) {
  const Weapon& weapon = projectile.weapon;
  const bool is_guided = weapon.homing > 0 && (projectile.lock != kNobody ||
                                               steered_goal(projectile, projectile.end_age));
  return projectile.gravity() != Vec3{} && weapon.tether_stiffness == 0 && !is_guided &&
         !projectile.record.has_deflected;
}

/// Whether it has fallen past the level, or has left it sideways with nothing to bring it back.
/// Targets may stand beyond the level, so a shell always comes down. Without a level, the ground is
/// at the origin.
bool is_gone(const Projectile& projectile, const Motion& motion) {
  const CollisionScene& scene = projectile.scene;
  const bool has_level = !scene.world.bounds().empty();
  const Bounds level = (has_level ? scene.world.bounds() : Bounds{{}, {}})
                           .widened(projectile.weapon.collision_radius());
  const bool must_come_down = !has_level || projectile.weapon.impact_fuse;
  const bool is_burning = projectile.weapon.thrust > 0 &&
                          motion.age < projectile.birth_age() + projectile.weapon.burn_time;
  for (int axis = 0; axis < 3; ++axis) {
    const double place = motion.position[axis];
    const double outward = place > level.max[axis] ? 1 : place < level.min[axis] ? -1 : 0;
    if (is_burning || outward * motion.velocity[axis] <= 0) continue;
    const double pull = outward * projectile.gravity()[axis];
    if (pull > 0) return true;
    if (pull == 0 && !must_come_down && outward * scene.air.wind[axis] >= 0) return true;
  }
  return false;
}

}  // namespace

bool extend_lifetime(const Projectile& projectile, const Motion& motion) {
  if (projectile.end_age >= kMaxLifetime || projectile.weapon.lifetime || projectile.weapon.fuse ||
      !is_lobbed(projectile) || is_gone(projectile, motion)) {
    return false;
  }
  projectile.end_age = std::min(projectile.end_age + 1, kMaxLifetime);
  return true;
}

}  // namespace truearc
