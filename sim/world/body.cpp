#include "sim/world/body.hpp"

#include <algorithm>

#include "sim/world/mesh_shape.hpp"
#include "sim/world/skeleton_interval.hpp"

namespace truearc {
namespace {

bool is_sized_rotation(const Quaternion& q) {
  const double size = std::abs(q[0]) + std::abs(q[1]) + std::abs(q[2]) + std::abs(q[3]);
  return size >= 1e-6 && size <= 1e6;
}

bool is_in_range(const Animation& animation) {
  const auto is_angle = [](float angle) { return std::abs(angle) <= kMaxJointAngle; };
  return std::abs(animation.phase) <= kMaxPhase && std::abs(animation.to_phase) <= kMaxPhase &&
         animation.blend >= 0 && animation.blend <= 1 &&
         std::ranges::all_of(animation.joints, is_angle);
}

bool is_sound_shape(const Shape& shape, std::size_t materials) {
  if (const Capsule* capsule = shape.capsule()) {
    return is_within(capsule->from, kMaxPartReach) && is_within(capsule->to, kMaxPartReach) &&
           capsule->radius > 0 && capsule->radius <= kMaxPartReach;
  }
  if (!is_within(shape.bounds().min, kMaxPartReach) ||
      !is_within(shape.bounds().max, kMaxPartReach))
    return false;
  if (const Box* box = shape.box()) {
    const Vec3 size = box->extent.max - box->extent.min;
    const Transform unscaled = box->frame.unscaled();
    const double skew = distance(box->frame.x, unscaled.x) + distance(box->frame.y, unscaled.y) +
                        distance(box->frame.z, unscaled.z);
    return size.x > 0 && size.y > 0 && size.z > 0 && skew < 1e-6;
  }
  return std::ranges::all_of(shape.mesh()->mesh().surfaces, [&](const Surface& surface) {
    return surface.material == kNoMaterial || raw(surface.material) < materials;
  });
}

}  // namespace

bool is_valid(const Keyframe& keyframe) {
  // A mover that turns about a far pivot has its origin further out than any point of it.
  const double limit = keyframe.pivot == Vec3{} ? kMaxCoordinate : 4 * kMaxCoordinate;
  return is_within(keyframe.position, limit) && is_within(keyframe.pivot, kMaxCoordinate) &&
         is_sized_rotation(keyframe.rotation) && is_in_range(keyframe.animation);
}

bool is_valid(const ObjectPose& pose) {
  return is_within(pose.offset, kMaxCoordinate) && is_within(pose.pivot, kMaxCoordinate) &&
         is_sized_rotation(pose.rotation);
}

bool is_valid(const Animation& animation, const Body& body) {
  const auto is_known = [&](ClipId clip) {
    return clip == kRestPose || raw(clip) < body.clips().size();
  };
  return is_in_range(animation) && is_known(animation.clip) && is_known(animation.to_clip);
}

bool is_valid(const Body& body, std::size_t materials) {
  const auto is_bone = [&](BoneId bone) {
    return bone == kBodyFrame || raw(bone) < body.bones().size();
  };
  const auto is_sound = [&](const Part& part) {
    return is_sound_shape(part.shape, materials) && is_bone(part.bone) &&
           (part.material == kNoMaterial || raw(part.material) < materials);
  };
  const auto& [max_speed, max_tilt, blend_time, max_clip_speed, eye_slack, stances] = body.limits;
  const bool has_limits =
      max_speed.value_or(1) > 0 && max_tilt >= 0 && blend_time >= 0 && max_clip_speed > 0 &&
      eye_slack >= 0 && stances.size() <= kMaxStances &&
      std::ranges::all_of(stances, [&](ClipId clip) { return raw(clip) < body.clips().size(); });
  return !body.parts.empty() && body.parts.size() <= kMaxParts && body.mass.value_or(1) >= 1e-9 &&
         std::ranges::all_of(body.parts, is_sound) && is_within(body.eye, kMaxPartReach) &&
         is_bone(body.eye_bone) && has_limits;
}

ObjectPose pose_between(const ObjectPose& from, const ObjectPose& to, Instant time) {
  if (to.is_teleport || time <= from.time) return {time, from.offset, from.rotation, from.pivot};
  const Quaternion start = normalized(from.rotation);
  const Vec3 shift = from.pivot - to.pivot;
  const Vec3 offset = from.offset + (shift - Transform::from_parts({}, start).vector(shift));
  const double share = to_seconds(time - from.time) / to_seconds(to.time - from.time);
  return {time, lerp(offset, to.offset, share), slerp(start, normalized(to.rotation), share),
          to.pivot};
}

Keyframe keyframe_of(const ObjectPose& pose) {
  const Vec3 turned_pivot = Transform::from_parts({}, normalized(pose.rotation)).vector(pose.pivot);
  return {.time = pose.time,
          .position = pose.offset + (pose.pivot - turned_pivot),
          .rotation = pose.rotation,
          .is_teleport = pose.is_teleport,
          .pivot = pose.pivot};
}

std::vector<Transform> part_frames(const Body& body, const Animation& animation) {
  std::vector<Transform> frames(body.parts.size());
  if (!body.skeleton) return frames;
  SkeletonInterval bones(*body.skeleton);
  bones.hold(animation);
  std::ranges::transform(body.parts, frames.begin(),
                         [&](const Part& part) { return bones.frame_of(part.bone, 0); });
  return frames;
}

Vec3 eye_of(const Body& body, const Animation& animation) {
  if (body.eye_bone == kBodyFrame) return body.eye;
  SkeletonInterval bones(*body.skeleton);
  bones.hold(animation);
  return bones.frame_of(body.eye_bone, 0).point(body.eye);
}

}  // namespace truearc
