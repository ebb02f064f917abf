#include "server/room/posture_limits.hpp"

#include "protocol/messages/posture.hpp"
#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

double length_of(const Body& body, ClipId clip) {
  return raw(clip) < body.clips().size() ? body.clips()[raw(clip)].length : 0;
}

/// The clip of `animation` that has most weight, apart from `except`.
ClipId heaviest_but(const Animation& animation, std::optional<ClipId> except) {
  const bool prefers_second =
      animation.clip == except || (animation.to_clip != except && animation.blend > 0.5);
  return prefers_second ? animation.to_clip : animation.clip;
}

/// Moves at most `most` of the weight from the clips of `last` toward those of `wanted`. A pose has
/// only two clips, so one that is no longer wanted fades out before a third fades in.
Animation limit_blend(const Animation& last, const Animation& wanted, double most) {
  double moved = 0;
  const auto add_gain = [&](ClipId clip) {
    moved += std::max(weight_of(wanted, clip) - weight_of(last, clip), 0.0);
  };
  add_gain(wanted.clip);
  if (wanted.to_clip != wanted.clip) add_gain(wanted.to_clip);
  if (moved <= most) return wanted;

  const ClipId main = heaviest_but(last, std::nullopt);
  const ClipId other = heaviest_but(weight_of(last, main) < 1 ? last : wanted, main);
  const double total = weight_of(wanted, main) + weight_of(wanted, other);
  const double goal = total > 0 ? weight_of(wanted, other) / total : 0;
  const double weight = 1 - weight_of(last, main);
  const auto phase_of = [&](ClipId clip) {
    return phase_in(wanted, clip).value_or(phase_in(last, clip).value_or(0));
  };
  return {main,
          phase_of(main),
          other,
          phase_of(other),
          std::clamp(goal, weight - most, weight + most),
          wanted.joints};
}

void limit_phase(const Body& body, const Animation& last, ClipId clip, double& phase, double most) {
  const std::optional<double> before = phase_in(last, clip);
  const double length = length_of(body, clip);
  const double step = before ? phase_step(*before, phase, length) : 0;
  if (std::abs(step) > most) phase = phase_within(*before + std::copysign(most, step), length);
}

}  // namespace

Animation fitted_to(const Body& body, Animation animation) {
  for (auto [clip, phase] : {std::tie(animation.clip, animation.phase),
                             std::tie(animation.to_clip, animation.to_phase)}) {
    if (raw(clip) >= body.clips().size()) clip = kRestPose;
    phase = phase_within(phase, length_of(body, clip));
  }
  std::fill(animation.joints.begin() + std::ssize(body.joints()), animation.joints.end(), 0.0F);
  return animation;
}

Animation limit_animation(const Body& body, const std::optional<Animation>& last,
                          const Animation& reported, double seconds) {
  Animation allowed = reported;
  for (ClipId* clip : {&allowed.clip, &allowed.to_clip}) {
    if (raw(*clip) < body.clips().size() && !body.clips()[raw(*clip)].is_for_players)
      *clip = kRestPose;
  }
  allowed = fitted_to(body, allowed);
  for (std::size_t index = 0; index < body.joints().size(); ++index) {
    const Joint& joint = body.joints()[index];
    const double middle = (joint.min + joint.max) / 2;
    const bool is_free = joint.max - joint.min > 360;
    double angle = std::clamp(middle + std::remainder(allowed.joints[index] - middle, 360),
                              joint.min, joint.max);
    if (last) {
      const double turn = angle - last->joints[index];
      const double step = is_free ? std::remainder(turn, 360) : turn;
      if (std::abs(step) > joint.max_rate * seconds)
        angle = last->joints[index] + std::copysign(joint.max_rate * seconds, step);
    }
    allowed.joints[index] = static_cast<float>(is_free ? std::remainder(angle, 360) : angle);
  }
  if (!last) return allowed;
  if (seconds < body.limits.blend_time)
    allowed = limit_blend(*last, allowed, seconds / body.limits.blend_time);
  limit_phase(body, *last, allowed.clip, allowed.phase, seconds * body.limits.max_clip_speed);
  limit_phase(body, *last, allowed.to_clip, allowed.to_phase, seconds * body.limits.max_clip_speed);
  return allowed;
}

void limit_tilt(const Body& body, Pose& pose) {
  if (!is_tilted(pose.posture)) return;
  const Quaternion rotation = rotation_of(pose);
  const Transform frame = Transform::from_parts({}, rotation);
  const double excess =
      std::acos(std::clamp(frame.y.y, -1.0, 1.0)) - math::radians(body.limits.max_tilt);
  if (excess <= 0) return;
  const Vec3 axis = frame.local_vector(normalized(cross(frame.y, {0, 1, 0})));
  turn(pose, turned(rotation, axis == Vec3{} ? Vec3{1, 0, 0} : axis, excess));
}

}  // namespace truearc
