#include "sim/flight/sticking.hpp"

namespace truearc {
namespace {

/// How a shape stands and moves. For the level, it is as the world is.
class ShapeFrame {
 public:
  ShapeFrame(const Projectile& projectile, const ShapeId& shape, double age)
      : time_(projectile.pose_time(age)), is_placed_(shape.is_level()) {
    const Target* target = shape.is_level() ? nullptr : projectile.scene.state.find(shape);
    if (target == nullptr) return;
    bone_ = target->body().parts[raw(shape.part)].bone;
    is_placed_ = motion_.emplace(projectile.motion_of(*target, age)).is_placed();
  }

  [[nodiscard]] bool is_placed() const { return is_placed_; }
  [[nodiscard]] Transform pose() const {
    return motion_ ? motion_->pose_at(time_, bone_) : Transform{};
  }
  [[nodiscard]] Vec3 velocity_of(const Vec3& point) const {
    return motion_ ? motion_->velocity_of(point, time_, bone_) : Vec3{};
  }

 private:
  double time_;
  bool is_placed_;
  BoneId bone_ = kBodyFrame;
  std::optional<TargetMotion> motion_;
};

const Attachment& attachment_of(const Projectile& projectile) {
  return projectile.extension->attachment.value();
}

ShapeId shape_of(const Contact& contact, const World& world) {
  if (contact.collider.is_target()) return {contact.collider.target, contact.sub_shape};
  const std::optional<ObjectId> mover = world.mover_of(contact.collider.object);
  return mover ? ShapeId{TargetId{raw(*mover)}, {}, true} : ShapeId{};
}

}  // namespace

bool attach(const Projectile& projectile, const ShapeId& shape, const Contact& contact,
            const Motion& motion) {
  const ShapeFrame frame(projectile, shape, motion.age);
  if (!frame.is_placed()) return false;
  const Transform pose = frame.pose();
  Attachment& attachment = projectile.extension->attachment.emplace(
      Attachment{shape, contact, pose.local_point(motion.position), motion.age});
  attachment.contact.normal = pose.local_vector(contact.normal);
  projectile.record.is_resting = projectile.record.has_deflected = true;
  return true;
}

bool attach_as_told(const Projectile& projectile, const Contact& contact, const Motion& motion) {
  const World& world = projectile.scene.world;
  if (!contact.collider.is_target() && raw(contact.collider.object) >= world.objects().size())
    return false;
  const ShapeId id = shape_of(contact, world);
  if (!attach(projectile, id, contact, motion)) return false;
  if (!contact.collider.is_target()) return true;
  const Shape& shape = projectile.scene.state.find(id)->body().parts[raw(id.part)].shape;
  Vec3& centre = projectile.extension->attachment.value().position;
  const double gap = shape.distance_to(centre) - projectile.weapon.collision_radius();
  if (shape.mesh() == nullptr || gap > 0)
    centre = centre - normalized(shape.offset_of(centre)) * gap;
  return true;
}

bool is_held(const Projectile& projectile, double age) {
  const auto& [shape, contact, position, since] = attachment_of(projectile);
  if (!ShapeFrame(projectile, shape, age).is_placed()) return false;
  // An object is switched at the very start of a tick, which an age may round to just short of.
  return contact.collider.is_target()
             ? projectile.pose_time(age) < projectile.scene.state.find(shape)->departure()
             : projectile.can_meet(contact.collider.object, age + kTimeTolerance);
}

Motion carried_motion(const Projectile& projectile, double age) {
  const Attachment& attachment = attachment_of(projectile);
  const ShapeFrame frame(projectile, attachment.shape, age);
  return {age, frame.pose().point(attachment.position), frame.velocity_of(attachment.position)};
}

Contact carried_contact(const Projectile& projectile, double age) {
  const Attachment& attachment = attachment_of(projectile);
  Contact contact = attachment.contact;
  contact.normal = ShapeFrame(projectile, attachment.shape, age).pose().vector(contact.normal);
  return contact;
}

void detach(const Projectile& projectile) {
  // A target that has left stays in the match for a while, and must not catch it again.
  if (PendingHit* hit =
          projectile.find_pending_hit(attachment_of(projectile).contact.collider.target))
    hit->is_ignored = true;
  projectile.extension->attachment.reset();
  projectile.record.is_resting = false;
  projectile.record.may_overlap = true;
}

}  // namespace truearc
