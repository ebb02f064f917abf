#include "sim/match/quantised_pose.hpp"

#include <algorithm>

namespace truearc {
namespace {

// The places of a posture's numbers. The joints after the first follow these.
enum Place : std::uint8_t {
  kPhase,
  kFirstJoint,
  kClip,
  kBody,
  kToClip,
  kToPhase,
  kBlend,
  kPitch,
  kRoll,
  kVehicle,
  kSecondJoint
};
static_assert(kSecondJoint + kMaxJoints - 1 == kPostureNumbers);

constexpr auto kLastPhase = static_cast<std::int64_t>(kMaxPhase * kPhaseStepsPerSecond);

constexpr std::size_t place_of_joint(std::size_t joint) {
  return joint == 0 ? std::size_t{kFirstJoint} : kSecondJoint + joint - 1;
}

std::int64_t wrapped_angle(std::int64_t angle, std::int64_t revolution) {
  return ((angle + revolution / 2) & (revolution - 1)) - revolution / 2;
}

// Rounding down keeps the phase at a clip's very end within that clip.
std::int32_t quantised_phase(double phase) {
  return static_cast<std::int32_t>(std::floor(std::max(phase, 0.0) * kPhaseStepsPerSecond));
}

/// An id as a number, in which the largest, which stands for none, is 0.
template <typename Id>
std::int64_t number_of(Id id) {
  return static_cast<decltype(raw(id))>(raw(id) + 1U);
}

template <typename Id>
Id id_of(std::int64_t number) {
  return static_cast<Id>(static_cast<std::uint64_t>(number) - 1);
}

}  // namespace

Quaternion rotation_of(const EulerAngles& angles) {
  const double half_yaw = math::radians(angles.yaw) / 2;
  const Quaternion upright{0, math::sin(half_yaw), 0, math::cos(half_yaw)};
  return turned(turned(upright, {math::radians(angles.pitch), 0, 0}),
                {0, 0, math::radians(angles.roll)});
}

EulerAngles euler_angles_of(const Quaternion& rotation) {
  constexpr double kDegrees = 180 / std::numbers::pi;
  const auto [x, y, z, origin] = Transform::from_parts({}, normalized(rotation));
  const double level = std::hypot(z.x, z.z);
  const double pitch = std::atan2(-z.y, level) * kDegrees;
  // Straight up or down, a yaw and a roll are the same turn.
  if (level < 1e-9) return {std::atan2(-x.z, x.x) * kDegrees, pitch, 0};
  return {std::atan2(z.x, z.z) * kDegrees, pitch, std::atan2(x.y, y.y) * kDegrees};
}

PostureNumbers numbers_of(const QuantisedPosture& posture) {
  PostureNumbers numbers{posture.phase,
                         0,
                         number_of(posture.clip),
                         raw(posture.body),
                         number_of(posture.to_clip),
                         posture.to_phase,
                         posture.blend,
                         posture.pitch,
                         posture.roll,
                         number_of(posture.vehicle)};
  for (std::size_t joint = 0; joint < kMaxJoints; ++joint)
    numbers[place_of_joint(joint)] = posture.joints[joint];
  return numbers;
}

QuantisedPosture posture_of(const PostureNumbers& numbers) {
  const auto phase = [&](Place place) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(numbers[place], 0, kLastPhase));
  };
  const auto angle = [&](std::size_t place) {
    return static_cast<std::int16_t>(wrapped_angle(numbers[place], kStepsPerRevolution));
  };
  QuantisedPosture posture{
      phase(kPhase),
      phase(kToPhase),
      id_of<TargetId>(numbers[kVehicle]),
      static_cast<BodyId>(numbers[kBody]),
      id_of<ClipId>(numbers[kClip]),
      id_of<ClipId>(numbers[kToClip]),
      static_cast<std::int16_t>(
          std::clamp(numbers[kBlend], std::int64_t{0}, static_cast<std::int64_t>(kBlendSteps))),
      angle(kPitch),
      angle(kRoll)};
  for (std::size_t joint = 0; joint < kMaxJoints; ++joint)
    posture.joints[joint] = angle(place_of_joint(joint));
  return posture;
}

PostureNumbers periods_of(const QuantisedPosture& posture, std::span<const Clip> clips) {
  const auto period_of = [&](ClipId clip) {
    return raw(clip) < clips.size() && clips[raw(clip)].length > 0
               ? quantised_phase(clips[raw(clip)].length) + 1
               : 0;
  };
  PostureNumbers periods{};
  periods[kPhase] = period_of(posture.clip);
  periods[kToPhase] = period_of(posture.to_clip);
  periods[kPitch] = periods[kRoll] = kStepsPerRevolution;
  for (std::size_t joint = 0; joint < kMaxJoints; ++joint)
    periods[place_of_joint(joint)] = kStepsPerRevolution;
  return periods;
}

std::int64_t quantised_angle(double degrees, std::int64_t steps_per_revolution) {
  const double steps = std::floor(degrees / 360 * static_cast<double>(steps_per_revolution) + 0.5);
  return wrapped_angle(static_cast<std::int64_t>(steps), steps_per_revolution);
}

QuantisedPosture quantise(const Animation& animation, double pitch, double roll) {
  const auto angle = [](double degrees) {
    return static_cast<std::int16_t>(degrees == 0 ? 0 : quantised_angle(degrees));
  };
  QuantisedPosture posture{
      .phase = quantised_phase(animation.phase),
      .to_phase = quantised_phase(animation.to_phase),
      .clip = animation.clip,
      .to_clip = animation.to_clip,
      .blend = static_cast<std::int16_t>(std::floor(animation.blend * kBlendSteps + 0.5)),
      .pitch = angle(pitch),
      .roll = angle(roll)};
  std::ranges::transform(animation.joints, posture.joints.begin(), angle);
  return posture;
}

Animation animation_of(const QuantisedPosture& posture) {
  Animation animation{posture.clip, posture.phase / kPhaseStepsPerSecond, posture.to_clip,
                      posture.to_phase / kPhaseStepsPerSecond, posture.blend / kBlendSteps};
  std::ranges::transform(posture.joints, animation.joints.begin(),
                         [](std::int16_t angle) { return static_cast<float>(degrees_of(angle)); });
  return animation;
}

Keyframe keyframe_at(const QuantisedPose& place, const QuantisedPosture& posture, Instant time,
                     bool is_teleport) {
  Keyframe keyframe{time, eye_of(place),
                    rotation_of(EulerAngles{degrees_of(place[3]), degrees_of(posture.pitch),
                                            degrees_of(posture.roll)}),
                    is_teleport};
  keyframe.has_wrapped_joints = true;
  keyframe.animation = animation_of(posture);
  keyframe.seat.vehicle = posture.vehicle;
  return keyframe;
}

}  // namespace truearc
