#include "sim/flight/proximity_fuse.hpp"

#include "sim/flight/body_contact.hpp"

namespace truearc {
namespace {

bool is_hostile(const Projectile& projectile, const Target& target) {
  const Team team = projectile.record.team;
  return !target.is_mover() && (team == kNoTeam || team != target.team) &&
         !projectile.is_too_late_for(target) && !is_launcher(projectile, target);
}

/// Infinite if it does not arm on this segment. Being carried adds nothing to its path.
double arming_age(const Projectile& projectile, const PathSegment& segment) {
  const double left = projectile.weapon.arming_distance - projectile.path;
  if (left <= 0) return segment.from.age;
  const double flown = projectile.record.is_resting ? 0 : length(segment.ray().delta);
  return left <= flown ? segment.age_at(left / flown) : kInfinity;
}

/// A sweep finds a mesh only as it closes on a face, so one that is near already is looked for
/// here.
bool is_near_hostile(const Projectile& projectile, const Motion& motion) {
  const double reach = projectile.weapon.proximity;
  const double time = projectile.pose_time(motion.age);
  bool is_near = false;
  projectile.scene.state.targets.visit_near(
      Bounds{motion.position, motion.position}.widened(reach), time, [&](const Target& target) {
        is_near = is_near || (target.arrival() <= time && is_hostile(projectile, target) &&
                              gap_to(projectile, target, motion) <= reach);
      });
  return is_near;
}

}  // namespace

std::optional<double> find_fuse_trigger(const Projectile& projectile, const PathSegment& segment,
                                        double from_age, double to_age) {
  from_age = std::max(from_age, arming_age(projectile, segment));
  if (from_age > to_age) return std::nullopt;
  if (is_near_hostile(projectile, segment.at_age(from_age))) return from_age;
  return find_approach(projectile, segment, from_age, to_age, projectile.weapon.proximity,
                       is_hostile);
}

}  // namespace truearc
