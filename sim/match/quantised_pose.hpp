// Poses as whole numbers. Rooms, clients and recordings all derive the same keyframe from them.
#pragma once

#include <numbers>

#include "sim/math/elementary.hpp"
#include "sim/world/body.hpp"

namespace truearc {

inline constexpr double kStepsPerMetre = 1024;
inline constexpr std::int64_t kStepsPerRevolution = 4096;
inline constexpr double kPhaseStepsPerSecond = 256;
inline constexpr double kBlendSteps = 256;

/// A rotation as three turns, in degrees: about y, then about the turned x, then about the turned
/// z.
struct EulerAngles {
  double yaw = 0;
  double pitch = 0;
  double roll = 0;
};

Quaternion rotation_of(const EulerAngles& angles);
/// `rotation` must not be zero. The last bits differ between platforms, so round what it gives.
EulerAngles euler_angles_of(const Quaternion& rotation);

/// What a keyframe holds besides its QuantisedPose. It is all at its defaults for a rigid target
/// that stands upright in the player's body.
struct QuantisedPosture {
  std::int32_t phase = 0;
  std::int32_t to_phase = 0;
  TargetId vehicle = kNobody;  ///< The pose is in this one's frame.
  BodyId body = kPlayerBody;
  ClipId clip = kRestPose;
  ClipId to_clip = kRestPose;
  std::int16_t blend = 0;
  std::int16_t pitch = 0;
  std::int16_t roll = 0;
  std::array<std::int16_t, kMaxJoints> joints{};

  friend bool operator==(const QuantisedPosture&, const QuantisedPosture&) = default;
};

/// A posture as a list, for the wire and for recordings. A default is 0, and those that change most
/// come first. docs/protocol.md gives the order.
inline constexpr std::size_t kPostureNumbers = 9 + kMaxJoints;
using PostureNumbers = std::array<std::int64_t, kPostureNumbers>;

PostureNumbers numbers_of(const QuantisedPosture& posture);
/// Any numbers give a posture whose animation is in range, though the body may lack its clips.
QuantisedPosture posture_of(const PostureNumbers& numbers);
/// At which value each of the numbers starts over, or 0. `clips` are those of the posture's body.
PostureNumbers periods_of(const QuantisedPosture& posture, std::span<const Clip> clips);

/// Into [-half a revolution, half a revolution).
std::int64_t quantised_angle(double degrees,
                             std::int64_t steps_per_revolution = kStepsPerRevolution);
/// Leaves the body and the vehicle at their defaults. The animation must be in range.
QuantisedPosture quantise(const Animation& animation, double pitch, double roll);
Animation animation_of(const QuantisedPosture& posture);

inline double degrees_of(std::int64_t angle) {
  return static_cast<double>(angle) * (360.0 / kStepsPerRevolution);
}

/// Where the body's origin is. That of the player's body is its eye.
inline Vec3 eye_of(const QuantisedPose& place) {
  const auto number = [&](std::size_t i) { return static_cast<double>(place[i]); };
  return Vec3{number(0), number(1), number(2)} / kStepsPerMetre;
}

Keyframe keyframe_at(const QuantisedPose& place, const QuantisedPosture& posture, Instant time,
                     bool is_teleport);

}  // namespace truearc
