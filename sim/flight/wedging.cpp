#include "sim/flight/wedging.hpp"

#include <functional>

namespace truearc {

bool is_buried(const Projectile& projectile, const Motion& motion) {
  const Weapon& weapon = projectile.weapon;
  const auto is_solid = [&](TriangleId face) {
    return projectile.can_meet(face, motion.age) &&
           !projectile.scene.world.material_of(face).is_medium();
  };
  return projectile.scene.sweeper.is_near_more_than(kMaxFacesInTouch, motion.position,
                                                    weapon.collision_radius(), weapon.layer,
                                                    std::ref(is_solid));
}

Outcome wedge(const Projectile& projectile, const Motion& motion) {
  ++projectile.reports.limits_reached;
  const Motion still{motion.age, motion.position, {}};
  if (projectile.is_armed(0)) {
    projectile.report(EventKind::kDetonate, motion, motion.velocity, std::nullopt);
    return {Outcome::Kind::kEnded};
  }
  if (!projectile.weapon.slides()) {
    projectile.report(EventKind::kStop, still, motion.velocity, std::nullopt);
    projectile.events.back().reason = StopReason::kLimit;
    return {Outcome::Kind::kEnded};
  }
  ProjectileRecord& record = projectile.record;
  record.is_resting = record.is_near_surface = record.has_deflected = true;
  projectile.report(EventKind::kRest, still, motion.velocity, std::nullopt);
  return {Outcome::Kind::kRests, still};
}

}  // namespace truearc
