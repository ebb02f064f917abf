#include "sim/flight/near_miss.hpp"

#include <utility>

#include "sim/flight/body_contact.hpp"

namespace truearc {
namespace {

/// The nearest that a projectile has come to one target.
class ApproachToTarget {
 public:
  ApproachToTarget(const Projectile& projectile, const Target& target, const PathSegment& segment)
      : projectile_(projectile), target_(target), segment_(segment) {}

  /// Returns the motion there, if it is within `reach`. That then becomes its gap.
  std::optional<Motion> find(double from_age, double to_age, double& reach) {
    reach_ = reach;
    if (projectile_.weapon.is_instant) {
      search(projectile_.motion_of(target_, from_age), from_age, to_age);
    } else {
      const double origin = projectile_.pose_origin();
      for (double time = std::max(origin + from_age, target_.arrival()); time < origin + to_age;) {
        const TargetMotion moving = projectile_.scene.state.motion_from(target_, time);
        const double start = std::exchange(time, moving.end());
        search(moving, std::max(start - origin, from_age), std::min(time - origin, to_age));
      }
    }
    reach = reach_;
    return nearest_;
  }

 private:
  /// The little of the path that is within reach is taken as straight in each part's frame. The gap
  /// is then measured anew, at the age that this gives.
  void search(const TargetMotion& moving, double from_age, double to_age) {
    if (!moving.is_placed()) return;
    const auto offset_at = [&](double age) {
      return segment_.at_age(age).position - moving.pivot_at(projectile_.pose_time(age));
    };
    const Vec3 start = offset_at(from_age);
    const auto within = Capsule{.radius = moving.reach() + reach_ + kBoundsMargin}.chord_of(
        {start, offset_at(to_age) - start});
    if (!within || within->enter > 1 || within->leave < 0) return;
    const double first = from_age + (to_age - from_age) * std::max(within->enter, 0.0);
    const double last = from_age + (to_age - from_age) * std::min(within->leave, 1.0);
    for (const Part& part : target_.body().parts) {
      const auto local_at = [&](double age) {
        return moving.pose_at(projectile_.pose_time(age), part.bone)
            .local_point(segment_.at_age(age).position);
      };
      const Vec3 from = local_at(first);
      const auto found = part.shape.nearest_approach({from, local_at(last) - from}, reach_);
      if (!found) continue;
      const double age = first + (last - first) * found->fraction;
      const double gap = part.shape.gap_to(local_at(age));
      if (gap > reach_) continue;
      reach_ = gap;
      nearest_ = segment_.at_age(age);
    }
  }

  const Projectile& projectile_;
  const Target& target_;
  const PathSegment& segment_;
  double reach_ = 0;
  std::optional<Motion> nearest_;
};

void report_miss(const Projectile& projectile, PendingHit& miss) {
  if (!std::exchange(miss.is_reported, true) &&
      projectile.find_pending_hit(miss.hit.damage.target) == nullptr)
    projectile.events.push_back(miss.hit);
}

}  // namespace

void note_approaches(const Projectile& projectile, const PathSegment& segment, double from_age,
                     double to_age) {
  if (projectile.scene.meets_only_obstacles || to_age <= from_age) return;
  PendingHitLists& lists = projectile.reports.pending_hits;
  PendingHitList& misses = projectile.extension->near_misses;
  const auto measure = [&](const Target& target) {
    PendingHit* known = lists.find(misses, target.id());
    if ((known != nullptr && known->is_reported) || projectile.is_too_late_for(target) ||
        target.arrival() > projectile.pose_time(to_age) || is_launcher(projectile, target))
      return;
    double gap = known != nullptr ? known->hit.damage.distance : projectile.weapon.near_miss;
    const auto nearest = ApproachToTarget(projectile, target, segment).find(from_age, to_age, gap);
    if (!nearest || (known != nullptr && gap == known->hit.damage.distance)) return;
    const PendingHit miss{{.tag = projectile.record.tag,
                           .kind = EventKind::kNearMiss,
                           .motion = projectile.reported(*nearest),
                           .damage = {.target = target.id(), .distance = gap}}};
    if (known == nullptr) {
      lists.add(misses, miss);
    } else {
      *known = miss;
    }
  };
  const Vec3 from = segment.at_age(from_age).position;
  const Vec3 to = segment.at_age(to_age).position;
  projectile.scene.state.targets.visit_near(
      Bounds{lowest(from, to), highest(from, to)}.widened(projectile.weapon.near_miss),
      projectile.pose_time(from_age), measure);
}

void report_passed_misses(const Projectile& projectile, const Motion& motion) {
  const auto first = std::ssize(projectile.events);
  projectile.reports.pending_hits.for_each(
      projectile.extension->near_misses, [&](PendingHit& miss) {
        if (miss.is_reported) return;
        const Target* target = projectile.scene.state.targets.find(miss.hit.damage.target);
        if (target == nullptr || projectile.record.is_resting ||
            gap_to(projectile, *target, motion) > projectile.weapon.near_miss)
          report_miss(projectile, miss);
      });
  sort_by_target(std::span(projectile.events).subspan(first));
}

// A late order can end a flight before an approach that it has made.
void report_final_misses(const Projectile& projectile, double age) {
  const auto first = std::ssize(projectile.events);
  projectile.reports.pending_hits.for_each(projectile.extension->near_misses,
                                           [&](PendingHit& miss) {
                                             if (miss.hit.motion.age <= age + kTimeTolerance)
                                               report_miss(projectile, miss);
                                           });
  sort_by_target(std::span(projectile.events).subspan(first));
}

}  // namespace truearc
