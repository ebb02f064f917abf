#include "sim/flight/body_contact.hpp"

#include <algorithm>

#include "sim/flight/target_frame.hpp"

namespace truearc {
namespace {

// It must be this far from every part to have left the body, so one that rattles makes one hit.
constexpr double kClearOfBody = 1e-2;
// The faces that lie in one place are gathered from this many metres before it.
constexpr double kGatherFrom = 2e-5;
constexpr double kLeastClosing = 0.01;
// A grenade has been lobbed if it falls as slowly as one that rose for this many seconds.
constexpr double kShortestLob = 0.25;

/// How a projectile stands to the parts of one target.
class Clearances {
 public:
  Clearances(const Projectile& projectile, const Target& target, const Motion& motion)
      : time_(projectile.pose_time(motion.age)),
        moving_(projectile.motion_of(target, motion.age)),
        position_(motion.position),
        velocity_(motion.velocity - moving_.pivot_velocity()),
        radius_(projectile.weapon.collision_radius()) {}

  /// Whether it is beyond the reach of every part and going further, which takes no bone to tell.
  [[nodiscard]] bool is_gone() const {
    const Vec3 offset = position_ - moving_.pivot_at(time_);
    return !moving_.is_placed() || (length(offset) - radius_ > moving_.reach() + kClearOfBody &&
                                    dot(offset, velocity_) >= 0);
  }

  /// Calls `visit(index, gap, heads_away)` for each part.
  template <typename Visitor>
  void for_each_part(Visitor visit) const {
    moving_.for_each_part(time_, [&](std::size_t index, const Part& part, const Transform& pose) {
      const Vec3 point = pose.local_point(position_);
      visit(index, part.shape.distance_to(point) - radius_,
            dot(part.shape.offset_of(point), pose.local_vector(velocity_)) >= 0);
    });
  }

  /// Being outside every part is not enough: a shot from an eye that the body has since overtaken
  /// starts behind it.
  [[nodiscard]] bool is_leaving() const {
    if (is_gone()) return true;
    bool leaves = true;
    for_each_part([&](std::size_t /*index*/, double gap, bool heads_away) {
      leaves = leaves && gap > 0 && heads_away;
    });
    return leaves;
  }

  /// Whether it has risen and now falls, outside every part. In an open vehicle, a lob may never
  /// head away from all of the parts at once.
  [[nodiscard]] bool is_falling_back(const Vec3& gravity, double age) const {
    const double fall = dot(velocity_, gravity);
    if (fall <= 0 || fall > dot(gravity, gravity) * (age - kShortestLob)) return false;
    bool is_outside = true;
    for_each_part([&](std::size_t /*index*/, double gap, bool /*heads_away*/) {
      is_outside = is_outside && gap > 0;
    });
    return is_outside;
  }

 private:
  double time_;
  TargetMotion moving_;
  Vec3 position_;
  Vec3 velocity_;
  double radius_;
};

/// Whether `test` holds for the shooter, or for any of the vehicles that it fired from.
template <typename Test>
bool any_of_launchers(const Projectile& projectile, Test test) {
  const Targets& targets = projectile.scene.state.targets;
  TargetId id = projectile.record.tag.shooter;
  for (std::size_t depth = 0; depth <= kMaxVehicleDepth && id != kNobody; ++depth) {
    const Target* target = targets.find(id);
    if (target == nullptr) break;
    if (test(*target)) return true;
    id = target->seat_at(projectile.view_time()).vehicle;
  }
  return false;
}

/// Whether a target is a teammate that the projectile cannot get into. An obstacle is part of the
/// world, and keeps its own materials.
bool is_blocking_teammate(const Projectile& projectile, const Target& target) {
  return projectile.is_friendly(target) && !target.body().is_obstacle;
}

/// A shape where a projectile meets it.
struct PosedShape {
  const Target& target;
  const Part& part;
  Transform pose;
  Vec3 point;  ///< The projectile's centre, in the shape's frame.
  Vec3 velocity;
  bool is_turning;
};

std::optional<PosedShape> pose_shape(const Projectile& projectile, const ShapeId& shape,
                                     const Motion& motion) {
  const Target* target = projectile.scene.state.find(shape);
  if (target == nullptr) return std::nullopt;
  const double time = projectile.pose_time(motion.age);
  const TargetMotion moving = projectile.motion_of(*target, motion.age);
  const Part& part = target->body().parts[raw(shape.part)];
  const Transform pose = moving.pose_at(time, part.bone);
  const Vec3 point = pose.local_point(motion.position);
  const Capsule* capsule = target->body().is_obstacle ? nullptr : part.shape.capsule();
  const Vec3 carried =
      capsule == nullptr ? point : nearest_on_segment(point, capsule->from, capsule->to);
  return PosedShape{*target,
                    part,
                    pose,
                    point,
                    moving.velocity_of(carried, time, part.bone),
                    moving.rates_of(part.bone).spin > 0};
}

MeshCrossing crossing_of(const Projectile& projectile, const PosedShape& posed,
                         const BodyTouch& touch, const Motion& motion) {
  const Faces faces(projectile, touch.shape, *posed.part.shape.mesh(), posed.pose);
  const Vec3 inward = faces.triangle(touch.face).normal() * (touch.is_front ? -1 : 1);
  Vec3 heading = normalized(posed.pose.local_vector(motion.velocity - posed.velocity));
  if (dot(heading, inward) <= 0) heading = inward;
  const double back = kGatherFrom / std::max(dot(heading, inward), kLeastClosing);
  const Ray line{posed.point - heading * back, heading};
  const Crossing met{back, point_rank(line, back, touch.is_front), touch.face, touch.is_front};
  std::optional<Crossing> first = faces.next_crossing(line, kBeforeEveryCrossing, 2 * back);
  while (first && !are_coincident(faces, line, *first, met))
    first = faces.next_crossing(line, *first, 2 * back);
  const CoincidentFaces crossed(faces, line, first.value_or(met));
  return {faces, line, crossed, std::max(crossed.all().back().fraction - back, 0.0),
          posed.velocity};
}

}  // namespace

bool is_launcher(const Projectile& projectile, const Target& target) {
  return target.id() == projectile.record.tag.shooter ||
         (target.is_vehicle && any_of_launchers(projectile, [&](const Target& launcher) {
            return &launcher == &target;
          }));
}

bool is_spared(const Projectile& projectile, const Target& target) {
  if (target.is_mover()) return false;
  const ProjectileRecord& record = projectile.record;
  if (projectile.is_too_late_for(target)) return true;
  if (!target.body().is_obstacle) {
    const bool lets_pass =
        projectile.is_friendly(target) && projectile.scene.friendly_fire == FriendlyFire::kPass;
    if (lets_pass || projectile.scene.meets_only_obstacles || record.is_resting) return true;
  }
  if (!record.has_left_shooter && is_launcher(projectile, target)) return true;
  const PendingHit* pending_hit = projectile.find_pending_hit(target.id());
  return pending_hit != nullptr && pending_hit->is_ignored;
}

std::optional<Touch> body_contact(const Projectile& projectile, const BodyTouch& touch,
                                  const Motion& motion) {
  const std::optional<PosedShape> posed = pose_shape(projectile, touch.shape, motion);
  if (!posed) return std::nullopt;
  const Body& body = posed->target.body();
  Touch found{.velocity = posed->velocity,
              .mass = body.mass,
              .shape = touch.shape,
              .is_part_of_world = body.is_obstacle};
  const Shape& shape = posed->part.shape;
  const bool blocks = is_blocking_teammate(projectile, posed->target);
  if (shape.mesh() == nullptr) {
    // On a capsule's very axis, no way is nearest.
    const Vec3 offset = shape.offset_of(posed->point);
    const Vec3 normal = offset == Vec3{} ? Vec3{0, 1, 0} : normalized(posed->pose.vector(offset));
    found.contact = {normal + Vec3{},
                     {.target = touch.shape.target},
                     touch.shape.part,
                     blocks ? kNoMaterial : posed->part.material};
    return found;
  }
  const Faces faces(projectile, touch.shape, *shape.mesh(), posed->pose);
  if (!faces.has(touch.face)) return std::nullopt;  // The target has another body by now.
  Crossing face{.triangle = touch.face, .is_front = touch.is_front};
  // Rounding can put the back of a two-sided face ahead of its front.
  if (!face.is_front && projectile.weapon.on_hit == OnHit::kPenetrate) {
    const MeshCrossing crossing = crossing_of(projectile, *posed, touch, motion);
    for (const Crossing& other : crossing.crossed.all()) {
      if (other.is_front && faces.blocks(other.triangle, motion.age)) face = other;
    }
  }
  found.contact = faces.contact_at(face, motion.position);
  if (blocks) found.contact.material = kNoMaterial;
  found.is_front = face.is_front;
  found.error = posed->is_turning ? kMaxBend : 0;
  return found;
}

std::optional<Vec3> velocity_of(const Projectile& projectile, const ShapeId& shape,
                                const Motion& motion) {
  const std::optional<PosedShape> posed = pose_shape(projectile, shape, motion);
  return posed ? std::optional(posed->velocity) : std::nullopt;
}

std::optional<MeshCrossing> mesh_crossing(const Projectile& projectile, const BodyTouch& touch,
                                          const Motion& motion) {
  const Target* target = projectile.scene.state.find(touch.shape);
  const MeshShape* mesh =
      target == nullptr ? nullptr : target->body().parts[raw(touch.shape.part)].shape.mesh();
  if (mesh == nullptr || raw(touch.face) >= mesh->mesh().faces.size() ||
      is_blocking_teammate(projectile, *target))
    return std::nullopt;
  return crossing_of(projectile, pose_shape(projectile, touch.shape, motion).value(), touch,
                     motion);
}

bool is_clear_of(const Projectile& projectile, const Target& target, const Motion& motion) {
  return Clearances(projectile, target, motion).is_leaving();
}

double gap_to(const Projectile& projectile, const Target& target, const Motion& motion) {
  const TargetMotion moving = projectile.motion_of(target, motion.age);
  double nearest = kInfinity;
  if (!moving.is_placed()) return nearest;
  moving.for_each_part(projectile.pose_time(motion.age),
                       [&](std::size_t /*index*/, const Part& part, const Transform& pose) {
                         nearest = std::min(nearest,
                                            part.shape.gap_to(pose.local_point(motion.position)));
                       });
  return nearest;
}

void note_departures(const Projectile& projectile, const Motion& motion, bool is_deflected) {
  projectile.reports.pending_hits.for_each(
      projectile.record.pending_hits, [&](PendingHit& pending_hit) {
        if (pending_hit.has_left) return;
        const Target* target = projectile.scene.state.targets.find(pending_hit.hit.damage.target);
        if (target == nullptr) return;
        const Clearances clearances(projectile, *target, motion);
        pending_hit.has_left = true;
        if (clearances.is_gone()) {
          pending_hit.parts_touched = 0;
          return;
        }
        clearances.for_each_part([&](std::size_t index, double gap, bool heads_away) {
          if (gap > kClearOfPart) pending_hit.parts_touched &= ~(std::uint64_t{1} << index);
          pending_hit.has_left &= gap > kClearOfBody && (is_deflected || heads_away);
        });
      });
}

void note_leaving(const Projectile& projectile, const Motion& motion) {
  ProjectileRecord& record = projectile.record;
  // Most shots are far away by their second sweep, so the first need not pose the shooter's bones.
  if (!record.has_left_shooter && motion.age > 0) {
    record.has_left_shooter = !any_of_launchers(projectile, [&](const Target& launcher) {
      const Clearances clearances(projectile, launcher, motion);
      const bool can_fall_back = projectile.weapon.on_hit == OnHit::kBounce &&
                                 (launcher.is_vehicle || launcher.has_ridden());
      return !clearances.is_leaving() &&
             !(can_fall_back && clearances.is_falling_back(projectile.gravity(), motion.age));
    });
  }
  if (record.has_pending_hits()) note_departures(projectile, motion, false);
}

}  // namespace truearc
