// Restates keyframes: at other times, in other frames, and with their joints unwrapped.
#pragma once

#include "sim/match/tick_commands.hpp"

namespace truearc {

/// The clips, phases and angles that a person would name for `share` of the way from one animation
/// to another. Its bones are near those that shots meet there. The joints must not be wrapped.
Animation animation_between(const Body& body, const Animation& from, const Animation& to,
                            double share);

/// The keyframe that splits an interval at `time` and leaves its motion as it was. Only the bones
/// of a body that blends two running clips change a little. The joints must not be wrapped.
Keyframe keyframe_between(const Body& body, const Keyframe& from, const Keyframe& to, Instant time);

/// Adds whole revolutions to a room's wrapped joint angles, so that a steady change from `earlier`
/// turns each joint as the room did. `earlier` is null for a target's first keyframe.
void unwrap_joints(const Body& body, const Keyframe* earlier, Keyframe& keyframe);

/// Keys a rider outside its vehicle, in which it sits on no bone. `vehicle` is for the same time.
void dismount(Keyframe& rider, const Keyframe& vehicle);

/// A target's pose with its vehicles' applied. Nothing if one of them is missing from `targets`,
/// which are in order of id.
std::optional<Keyframe> pose_in_world(const TargetKeyframe& target,
                                      std::span<const TargetKeyframe> targets);

/// The inverse of `keyframe_of`.
ObjectPose object_pose_of(const Keyframe& keyframe);

}  // namespace truearc
