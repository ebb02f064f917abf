#include "server/room/input_queue.hpp"

#include <span>
#include <utility>

namespace truearc {

// A link that stalls and then delivers all that it held shows as a gap between arrivals that the
// client's clock lacks. That delay fades as time passes, so a slow clock cannot build one up.
void InputQueue::add(const Input& input, Instant now) {
  const Duration gap = now - std::exchange(arrived_at_, now);
  const Duration clock_gap = input.clock - std::exchange(clock_, input.clock).value_or(input.clock);
  const Duration kept = std::max(delay_ - 2 * gap, Duration{});
  delay_ = std::clamp(kept + gap - clock_gap, Duration{}, kLongestDelay);

  awaited_ = std::max(awaited_, input.last_request);
  const Wait wait{awaited_, now};
  inputs_.push({now - delay_, wait});
  add_poses(input, wait);
}

void InputQueue::add_poses(const Input& input, const Wait& wait) {
  if (input.last_pose <= last_pose_) return;
  const auto fresh = std::min<std::int64_t>(input.last_pose - last_pose_, std::ssize(input.poses));
  last_pose_ = input.last_pose;
  for (const Pose& pose : std::span(input.poses).last(fresh)) {
    const Instant clock = input.clock - pose.age;
    // A client that has thinned its poses out sends older ones than their count would say.
    if (clock < pose_clock_) continue;
    pose_clock_ = clock;
    poses_.push({{{pose.eye, pose.yaw, clock, pose.posture}, input.epoch}, wait});
  }
}

bool InputQueue::is_over(const Wait& wait, std::size_t waiting, Instant now) const {
  return wait.request <= last_request_ || now - wait.began >= kLongestDelay ||
         waiting > kMaxWaitingInputs;
}

std::optional<InputQueue::ReportedPose> InputQueue::take_pose(Instant now, Instant before) {
  if (poses_.empty()) return std::nullopt;
  const auto [reported, wait] = poses_.front();
  if (reported.pose.clock >= before && !is_over(wait, poses_.size(), now)) return std::nullopt;
  poses_.pop();
  return reported;
}

void InputQueue::settle(Instant now) {
  for (; !inputs_.empty() && is_over(inputs_.front().wait, inputs_.size(), now); inputs_.pop()) {
    heard_until_ = std::max(heard_until_, inputs_.front().due_at);
  }
}

}  // namespace truearc
