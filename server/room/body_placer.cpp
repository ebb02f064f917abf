#include "server/room/body_placer.hpp"

#include "protocol/messages/posture.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

// The ground is looked for this many metres under a standing body, so one that jumps on a train is
// still carried by it.
constexpr double kJumpHeight = 1.5;
// These halvings place a stance's lowest point to about a centimetre.
constexpr int kStanceHalvings = 6;
// In metres. A lowest point that is nearer than this to being under the eye has the same ground.
constexpr double kSameColumn = 0.12;

/// The point of a shape that is furthest along a unit vector. For a mesh, of its samples.
Vec3 furthest_along(const Shape& shape, const Vec3& way) {
  const auto further = [&](const Vec3& a, const Vec3& b) { return dot(b - a, way) > 0 ? b : a; };
  if (const Capsule* capsule = shape.capsule())
    return further(capsule->from, capsule->to) + way * capsule->radius;
  if (const Box* box = shape.box()) {
    const Vec3 local = box->frame.local_vector(way);
    const auto& [low, high] = box->extent;
    return box->frame.point(
        {local.x > 0 ? high.x : low.x, local.y > 0 ? high.y : low.y, local.z > 0 ? high.z : low.z});
  }
  Vec3 furthest = shape.mesh()->samples()[0].point;
  for (const MeshShape::Sample& sample : shape.mesh()->samples())
    furthest = further(furthest, sample.point);
  return furthest;
}

}  // namespace

BodyPlacer::BodyPlacer(TargetId self, const Body& body, const LevelQuery& level)
    : self_(self), body_(&body), level_(&level) {
  if (body.skeleton) bones_.emplace(*body.skeleton);
  standing_depth_ = depth_of({}, {});
}

Transform BodyPlacer::axes_of(BoneId bone, const Animation& animation) {
  if (!bones_) return {};
  bones_->hold(animation);
  return bones_->axes_of(bone, 0);
}

Vec3 BodyPlacer::eye_in(const Posture& posture) {
  if (body_->eye_bone == kBodyFrame) return body_->eye;
  bones_->hold(posture.animation);
  const Vec3 eye = bones_->frame_of(body_->eye_bone, 0).point(body_->eye);
  if (posture.camera == Vec3{}) return eye;
  const double gap = distance(posture.camera, eye);
  return gap <= body_->limits.eye_slack ? posture.camera
                                        : lerp(eye, posture.camera, body_->limits.eye_slack / gap);
}

Vec3 BodyPlacer::lowest_point(const Posture& posture, const Transform& turn) {
  const bool is_posed =
      bones_ && (posture.animation != Animation{} || !body_->skeleton->rests_at_zero());
  if (is_posed) bones_->hold(posture.animation);
  Vec3 lowest{0, kInfinity, 0};
  for (const Part& part : body_->parts) {
    const Transform pose = is_posed ? turn.after(bones_->frame_of(part.bone, 0)) : turn;
    const Vec3 point = pose.point(furthest_along(part.shape, pose.local_vector({0, -1, 0})));
    if (point.y < lowest.y) lowest = point;
  }
  return lowest - turn.vector(eye_in(posture));
}

// A player who leans over a low wall has that under its eye, and one who lies at an edge has
// nothing.
std::optional<double> BodyPlacer::clearance_at(const Vec3& eye, const Vec3& lowest,
                                               double time) const {
  const Vec3 aside{lowest.x, 0, lowest.z};
  if (length(aside) < kSameColumn || level_->stops_player(self_, eye, eye + aside))
    return std::nullopt;
  const double reach = std::max(standing_depth_, -lowest.y) + kJumpHeight;
  const auto ground = level_->ground_under(self_, eye + aside, reach, time);
  return ground ? ground->depth : reach;
}

Animation BodyPlacer::too_tall_clip(Posture posture, const Transform& turn, double clearance) {
  const Animation whole = posture.animation;
  for (const bool is_second : {whole.blend > 0.5, whole.blend <= 0.5}) {
    posture.animation = {.clip = is_second ? whole.to_clip : whole.clip,
                         .phase = is_second ? whole.to_phase : whole.phase,
                         .joints = whole.joints};
    if (depth_of(posture, turn) > clearance) return posture.animation;
  }
  return {.joints = whole.joints};
}

void BodyPlacer::lower(Posture& posture, const Transform& turn, double clearance) {
  Animation& animation = posture.animation;
  for (const ClipId stance : body_->limits.stances) {
    const Animation before = animation;
    const double depth_before = depth_of(posture, turn);
    if (depth_before <= clearance) return;
    animation = too_tall_clip(posture, turn, clearance);
    animation.to_clip = stance;
    animation.blend = 1;
    const double depth = depth_of(posture, turn);
    if (depth >= depth_before) animation = before;
    if (depth > clearance) continue;
    double too_tall = 0;
    for (int halvings = 1; halvings <= kStanceHalvings; ++halvings) {
      animation.blend = too_tall + std::ldexp(1.0, -halvings);
      if (depth_of(posture, turn) > clearance) too_tall = animation.blend;
    }
    animation.blend = too_tall + std::ldexp(1.0, -kStanceHalvings);
    return;
  }
}

double BodyPlacer::fit(Pose& pose, const Transform& turn, double clearance, const Times& times,
                       bool is_hosts) {
  if (pose.posture == Posture{} && standing_depth_ <= clearance + kSinkTolerance) {
    hovers_since_.reset();
    return 0;
  }
  const Vec3 lowest = lowest_point(pose.posture, turn);
  const double depth = -lowest.y;
  const auto hovers = [&] {
    return depth < std::min(clearance, standing_depth_) - kHoverTolerance;
  };
  if (depth > clearance + kSinkTolerance) {
    clearance = std::max(clearance, clearance_at(pose.eye, lowest, times.seen).value_or(0));
  } else if (bones_ && hovers()) {
    clearance = std::min(clearance, clearance_at(pose.eye, lowest, times.seen).value_or(kInfinity));
  }
  if (bones_ && hovers()) {
    if (is_hosts) return depth - clearance;
    if (!hovers_since_) hovers_since_ = times.shown;
    if (times.shown - *hovers_since_ < to_seconds(kLongestHover)) return 0;
    pose.posture.animation = {.joints = pose.posture.animation.joints};
  } else {
    hovers_since_.reset();
    if (depth <= clearance + kSinkTolerance) return 0;
  }
  if (!is_hosts) lower(pose.posture, turn, clearance);
  const double sunk = depth_of(pose.posture, turn) - clearance;
  return sunk > kSinkTolerance ? sunk : 0;
}

Pose BodyPlacer::place(Pose pose, const Times& times, bool is_hosts) {
  const Transform turn = Transform::from_parts({}, rotation_of(pose));
  const double reach = std::max(standing_depth_, 0.0) + kJumpHeight;
  const auto ground = level_->ground_under(self_, pose.eye, reach, times.seen);
  const double rise = ground ? fit(pose, turn, ground->depth, times, is_hosts) : 0;
  pose.eye = pose.eye + Vec3{0, rise, 0} - turn.vector(eye_in(pose.posture));
  const WorldState& state = level_->state();
  if (!ground || ground->carrier == nullptr ||
      state.is_still(*ground->carrier, times.seen, times.shown))
    return pose;
  // The player stood on a lift as it saw that, which has gone on since.
  const Transform seen =
      state.motion_at(*ground->carrier, times.seen).pose_at(times.seen, ground->bone);
  const TargetMotion latest = state.motion_at(*ground->carrier, level_->now());
  if (latest.is_placed())
    pose.eye = latest.pose_at(times.shown, ground->bone).point(seen.local_point(pose.eye));
  return pose;
}

}  // namespace truearc
