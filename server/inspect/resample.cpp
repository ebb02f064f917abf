#include "server/inspect/resample.hpp"

#include <algorithm>
#include <cmath>

#include "sim/world/target.hpp"

namespace truearc {
namespace {

/// A clip starts over at its end, so a phase goes the short way round.
double phase_between(const Body& body, ClipId clip, double from, double to, double share) {
  const double period = clip == kRestPose ? 0 : body.clips()[raw(clip)].length;
  if (period == 0 || from == to) return from;
  const double phase = from + std::remainder(to - from, period) * share;
  return phase - period * std::floor(phase / period);
}

/// The same pose, with no second clip unless that has some weight.
Animation without_idle_clip(const Animation& animation) {
  const auto& [clip, phase, to_clip, to_phase, blend, joints] = animation;
  if (blend == 0) return {.clip = clip, .phase = phase, .joints = joints};
  if (blend == 1) return {.clip = to_clip, .phase = to_phase, .joints = joints};
  return animation;
}

/// The same, and a blend of two phases of one clip becomes the phase between them.
Animation in_fewest_clips(const Body& body, const Animation& animation) {
  const auto& [clip, phase, to_clip, to_phase, blend, joints] = animation;
  if (clip != to_clip) return without_idle_clip(animation);
  return {
      .clip = clip, .phase = phase_between(body, clip, phase, to_phase, blend), .joints = joints};
}

/// Spells an animation of one clip as an end of `other`'s blend, if that blend has the clip.
Animation as_end_of(const Animation& animation, const Animation& other) {
  if (animation.blend != 0 || other.blend == 0) return animation;
  Animation end = other;
  end.joints = animation.joints;
  if (animation.clip == other.clip) {
    end.phase = animation.phase;
    end.blend = 0;
  } else if (animation.clip == other.to_clip) {
    end.to_phase = animation.phase;
    end.blend = 1;
  } else {
    return animation;
  }
  return end;
}

}  // namespace

Animation animation_between(const Body& body, const Animation& from, const Animation& to,
                            double share) {
  const Animation first = in_fewest_clips(body, from);
  const Animation last = in_fewest_clips(body, to);
  const Animation a = as_end_of(first, last);
  const Animation b = as_end_of(last, first);
  Animation between = share < 0.5 ? a : b;
  if (a.clip == b.clip && a.to_clip == b.to_clip) {
    between.phase = phase_between(body, a.clip, a.phase, b.phase, share);
    between.to_phase = phase_between(body, a.to_clip, a.to_phase, b.to_phase, share);
    between.blend = std::lerp(a.blend, b.blend, share);
  } else if (a.blend == 0 && b.blend == 0) {
    between = {a.clip, a.phase, b.clip, b.phase, share};
  }
  for (std::size_t index = 0; index < body.joints().size(); ++index) {
    const Joint& joint = body.joints()[index];
    const auto held = [&](const Animation& end) {
      return std::clamp<double>(end.joints[index], joint.min, joint.max);
    };
    between.joints[index] = static_cast<float>(std::lerp(held(from), held(to), share));
  }
  return without_idle_clip(between);
}

Keyframe keyframe_between(const Body& body, const Keyframe& from, const Keyframe& to,
                          Instant time) {
  Keyframe between = from;
  between.time = time;
  between.is_teleport = false;
  if (time <= from.time || to.time == from.time || to.is_teleport || to.seat != from.seat)
    return between;
  const double share = to_seconds(time - from.time) / to_seconds(to.time - from.time);
  if (from.position != to.position || from.rotation != to.rotation) {
    between.position = PoseInterval(from, to, kInfinity, false).pose_at(to_seconds(time)).origin;
    between.rotation = slerp(from.rotation, to.rotation, share);
    between.pivot = to.pivot;
  }
  if (from.animation == to.animation) return between;
  between.animation = animation_between(body, from.animation, to.animation, share);
  // A blend moves each bone just as an interval does, which a phase between two others does not.
  const Animation a = without_idle_clip(from.animation);
  const Animation b = without_idle_clip(to.animation);
  if (a.blend == 0 && b.blend == 0 && a.phase != b.phase)
    between.animation = {a.clip, a.phase, b.clip, b.phase, share, between.animation.joints};
  return between;
}

void unwrap_joints(const Body& body, const Keyframe* earlier, Keyframe& keyframe) {
  keyframe.has_wrapped_joints = false;
  for (std::size_t index = 0; index < body.joints().size(); ++index) {
    const Joint& joint = body.joints()[index];
    const bool turns_on = earlier != nullptr && joint.max - joint.min > 360;
    const double near = turns_on ? earlier->animation.joints[index] : (joint.min + joint.max) / 2;
    float& angle = keyframe.animation.joints[index];
    const double unwrapped = angle - 360 * std::floor((angle - near) / 360 + 0.5);
    angle = static_cast<float>(std::clamp(unwrapped, -kMaxJointAngle, kMaxJointAngle));
  }
}

void dismount(Keyframe& rider, const Keyframe& vehicle) {
  const Transform seat = Transform::from_parts(vehicle.position, vehicle.rotation);
  rider.position = within_world(seat.point(rider.position));
  rider.rotation = product(vehicle.rotation, rider.rotation);
  rider.seat = vehicle.seat;
}

std::optional<Keyframe> pose_in_world(const TargetKeyframe& target,
                                      std::span<const TargetKeyframe> targets) {
  Keyframe pose = keyframe_at(target.place, target.posture, {}, false);
  for (std::size_t depth = 0; pose.seat.is_taken(); ++depth) {
    const auto found =
        std::ranges::lower_bound(targets, pose.seat.vehicle, {}, &TargetKeyframe::id);
    if (depth == kMaxVehicleDepth || found == targets.end() || found->id != pose.seat.vehicle)
      return std::nullopt;
    dismount(pose, keyframe_at(found->place, found->posture, {}, false));
  }
  return pose;
}

ObjectPose object_pose_of(const Keyframe& keyframe) {
  const Vec3& pivot = keyframe.pivot;
  const Vec3 turned_pivot = Transform::from_parts({}, keyframe.rotation).vector(pivot);
  return {keyframe.time, within_world(keyframe.position - (pivot - turned_pivot)),
          keyframe.rotation, pivot, keyframe.is_teleport};
}

}  // namespace truearc
