#include "sim/flight/damage.hpp"

#include <algorithm>
#include <utility>

#include "sim/flight/blast_breaks.hpp"
#include "sim/flight/body_contact.hpp"
#include "sim/flight/near_miss.hpp"

namespace truearc {
namespace {

// An impact's blast is seen from this far off the face, in metres, on the side that it came from.
constexpr double kBlastStandoff = 1e-3;

void report_hit(const Projectile& projectile, PendingHit& pending_hit) {
  if (!std::exchange(pending_hit.is_reported, true)) projectile.events.push_back(pending_hit.hit);
}

/// Whether a projectile may yet meet another of a target's parts. For a rigid one, that is within
/// the ball around them.
bool is_among_parts(const Projectile& projectile, const Target& target, const Motion& motion) {
  const double time = projectile.pose_time(motion.age);
  const TargetMotion moving = projectile.scene.state.motion_from(target, time);
  if (!moving.is_placed()) return false;
  if (moving.own().is_animated()) return !is_clear_of(projectile, target, motion);
  const Vec3 point = moving.pose_at(time).local_point(motion.position);
  const double margin = projectile.weapon.collision_radius() + kBoundsMargin;
  const double gap = distance(point, target.centre()) - margin;
  return std::ranges::any_of(target.body().parts, [&](const Part& part) {
    return gap <= part.shape.reach_from(target.centre());
  });
}

void report_blast(const Projectile& projectile, const Event& detonation) {
  const double radius = projectile.weapon.blast_radius;
  const double age = detonation.motion.age;
  const Vec3& centre = detonation.motion.position;
  const double time = projectile.pose_time(age);
  const Vec3 eye = centre + detonation.contact.value_or(Contact{}).normal * kBlastStandoff;
  if (projectile.weapon.blast_energy > 0) break_around(projectile, detonation.motion, eye);
  if (projectile.scene.meets_only_obstacles) return;
  const auto first = std::ssize(projectile.events);

  const auto measure = [&](const Target& target) {
    const TargetMotion moving = projectile.scene.state.motion_from(target, time);
    if (time < target.arrival() || projectile.is_too_late_for(target) || !moving.is_placed())
      return;
    double nearest = kInfinity;
    moving.for_each_part(time, [&](std::size_t /*index*/, const Part& part, const Transform& pose) {
      nearest = std::min(nearest, part.shape.gap_to(pose.local_point(centre)));
    });
    if (nearest > radius) return;
    projectile.events.push_back({.tag = detonation.tag,
                                 .kind = EventKind::kBlast,
                                 .motion = detonation.motion,
                                 .damage = {.target = target.id(), .distance = nearest}});
  };
  projectile.scene.state.targets.visit_near(Bounds{centre, centre}.widened(radius), time, measure);
  sort_by_target(std::span(projectile.events).subspan(first));
  measure_exposures(projectile, std::span(projectile.events).subspan(first), eye, age);
}

}  // namespace

bool report_passed_hits(const Projectile& projectile, const Motion& motion) {
  bool is_any_near = false;
  projectile.reports.pending_hits.for_each(
      projectile.record.pending_hits, [&](PendingHit& pending_hit) {
        const Target* target = projectile.scene.state.targets.find(pending_hit.hit.damage.target);
        const bool is_near = target != nullptr && !projectile.record.is_resting &&
                             is_among_parts(projectile, *target, motion);
        is_any_near = is_any_near || is_near;
        if (is_near) return;
        report_hit(projectile, pending_hit);
        pending_hit.is_ignored = false;
      });
  return is_any_near;
}

void report_final_damage(const Projectile& projectile) {
  const Weapon& weapon = projectile.weapon;
  const bool has_blast =
      projectile.events.back().kind == EventKind::kDetonate && weapon.blast_radius > 0;
  if (!has_blast && !projectile.record.has_pending_hits() && weapon.near_miss == 0) return;
  const Event ending = projectile.events.back();
  projectile.events.pop_back();
  projectile.reports.pending_hits.for_each(
      projectile.record.pending_hits,
      [&](PendingHit& pending_hit) { report_hit(projectile, pending_hit); });
  if (weapon.near_miss > 0) report_final_misses(projectile, ending.motion.age);
  if (has_blast) report_blast(projectile, ending);
  projectile.events.push_back(ending);
}

}  // namespace truearc
