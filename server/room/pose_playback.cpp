#include "server/room/pose_playback.hpp"

#include <cmath>
#include <tuple>

#include "protocol/messages/posture.hpp"
#include "sim/match/quantised_pose.hpp"

namespace truearc {
namespace {

using namespace std::chrono_literals;

constexpr Playhead::Limits kDelay{.margin = 5ms, .max_slack = 150ms};
// In metres. A turn at running speed cuts less of a corner between two keyframes.
constexpr double kLongestShortcut = 0.15;

}  // namespace

void PosePlayback::restart(const Pose& pose) {
  current_ = pose;
  poses_.clear();
  playhead_.reset();
  played_to_ = Instant::min();
}

void PosePlayback::add(Instant time, const Pose& pose) {
  // The newest always counts, or a flood of poses could pin a body where its player no longer is.
  if (poses_.size() == kMaxQueuedPoses) poses_.pop();
  poses_.push({time, pose});
}

Pose PosePlayback::sample(Instant time) const {
  const auto to = std::ranges::upper_bound(poses_, time, {}, &Timed::time);
  if (to == poses_.begin()) return current_;
  const Timed& from = *(to - 1);
  if (to == poses_.end()) return from.pose;
  const double share = to_seconds(time - from.time) / to_seconds(to->time - from.time);
  const Pose& start = from.pose;
  const Pose& end = to->pose;
  Pose pose{lerp(start.eye, end.eye, share),
            start.yaw + std::remainder(end.yaw - start.yaw, 360) * share,
            {},
            start.posture};
  const auto clip_length = [clips = body_->clips()](ClipId clip) {
    return raw(clip) < clips.size() ? clips[raw(clip)].length : 0;
  };
  pose.posture.animation =
      animation_between(start.posture.animation, end.posture.animation, share, clip_length);
  pose.posture.camera = lerp(start.posture.camera, end.posture.camera, share);
  if (is_tilted(start.posture) || is_tilted(end.posture))
    turn(pose, slerp(rotation_of(start), rotation_of(end), share));
  return pose;
}

void PosePlayback::forget_before(Instant time) {
  while (poses_.size() > 1 && poses_[1].time <= time) poses_.pop();
}

Pose PosePlayback::at(Instant time) {
  forget_before(time);
  return current_ = sample(time);
}

Pose PosePlayback::next(Duration interval) {
  if (poses_.empty()) return current_;
  if (!playhead_) playhead_.emplace(kDelay, poses_.back().time - interval);
  playhead_->advance(interval, poses_.back().time);
  const Instant time = std::max(playhead_->time(), poses_.front().time);

  // A step out of cover and back may fall between two keyframes. Its far end then takes this
  // keyframe, so that a player is shown wherever it can have fired from.
  const Vec3 start = current_.eye;
  current_ = sample(time);
  const Vec3 end = current_.eye;
  std::optional<Pose> farthest;
  double reach = kLongestShortcut;
  for (const auto& [passed_at, passed] : poses_) {
    if (passed_at > time) break;
    const double gap = distance(passed.eye, nearest_on_segment(passed.eye, start, end));
    if (passed_at > played_to_ && gap > reach) std::tie(farthest, reach) = std::pair(passed, gap);
  }
  played_to_ = time;
  forget_before(time);
  return farthest.value_or(current_);
}

}  // namespace truearc
