#include "sim/world/world_state.hpp"

namespace truearc {

WorldState::WorldState(const World& world) : ObjectStates(world) {
  for (const Mover& mover : world.movers())
    ensure(movers.add(Target(mover)), "a mover has an id of its own");
  prepare_colliders(0, 0, {});
}

bool WorldState::move_object(ObjectId mover, const ObjectPose& pose, Instant now) {
  const Target* target = find_mover(mover);
  if (target == nullptr || !is_valid(pose)) return false;
  if (Keyframe held = target->last_pose(); held.time < now && now < pose.time) {
    held.time = now;
    held.is_teleport = false;
    if (!movers.move(target->id(), held)) return false;
  }
  return movers.move(target->id(), keyframe_of(pose));
}

Vec3 WorldState::vehicle_velocity(TargetId rider, const Vec3& point, double time) const {
  const Target* target = targets.has_had_riders() ? targets.find(rider) : nullptr;
  return target == nullptr ? Vec3{} : seat_velocity(target->seat_at(time), point, time);
}

std::optional<Transform> WorldState::seat_frame(const Seat& seat, double time) const {
  const Target* vehicle = targets.find(seat.vehicle);
  if (vehicle == nullptr) return std::nullopt;
  const TargetMotion motion = motion_at(*vehicle, time);
  if (!motion.is_placed()) return std::nullopt;
  if (raw(seat.bone) >= vehicle->body().bones().size()) return motion.pose_at(time);
  return motion.pose_at(time, seat.bone)
      .after(vehicle->body().skeleton->inverse_rest_frame(seat.bone).inverse());
}

Vec3 WorldState::seat_velocity(const Seat& seat, const Vec3& point, double time) const {
  const Target* vehicle = targets.find(seat.vehicle);
  if (vehicle == nullptr) return {};
  const TargetMotion motion = motion_at(*vehicle, time);
  const BoneId bone = raw(seat.bone) < vehicle->body().bones().size() ? seat.bone : kBodyFrame;
  return motion.is_placed()
             ? motion.velocity_of(motion.pose_at(time, bone).local_point(point), time, bone)
             : Vec3{};
}

std::span<const std::uint32_t> WorldState::sift(const SweepBatch& batch) {
  if (!targets.is_prepared() || !movers.is_prepared()) return batch.rows;
  const bool have_movers_changed = movers.take_new_trails();
  if (targets.take_new_trails() || have_movers_changed)
    map_.paint(targets.trails(), movers.trails(), have_movers_changed);
  return map_.sift(batch);
}

bool WorldState::is_obstacle_moving_near(const Bounds& bounds, double from, double to) const {
  bool is_moving = false;
  if (!movers.empty()) {
    movers.visit_overlapping(bounds, from, [&](const Target& mover) {
      is_moving = is_moving || !is_still(mover, from, to);
    });
  }
  if (is_moving || !targets.has_obstacles()) return is_moving;
  targets.visit_overlapping(bounds, from, [&](const Target& target) {
    is_moving = is_moving || (target.body().is_obstacle && !is_still(target, from, to));
  });
  return is_moving;
}

}  // namespace truearc
