#include "client-sim/client/pose_log.hpp"

#include <utility>

#include "protocol/messages/rounding.hpp"

namespace truearc {
namespace {

// A player that has not been moved for this long is standing still, and not between two steps.
constexpr Duration kStillAfter = std::chrono::milliseconds{25};
// In m/s. It is less than the server lets a claimed velocity be off.
constexpr double kSwerve = 1;

}  // namespace

void PoseLog::restart(const Vec3& eye, std::uint32_t epoch, Instant now) {
  pose_.eye = eye;
  has_moved_ = false;
  previous_ = latest_ = {pose_, now};
  recorded_.clear();
  epoch_ = epoch;
}

void PoseLog::move_to(const Vec3& eye, double yaw) {
  pose_ = {rounded(eye), rounded(std::remainder(yaw, 360))};
  has_moved_ = true;
}

void PoseLog::stamp(Instant now) {
  if (!std::exchange(has_moved_, false)) return;
  // A second move at one instant still has to be a later pose.
  previous_ = std::exchange(latest_, {pose_, std::max(now, latest_.time + Duration{1})});
}

void PoseLog::record(Instant now) {
  has_moved_ = has_moved_ || now - latest_.time >= kStillAfter;
  stamp(now);
  if (recorded_.empty() || has_swerved()) push(previous_);
  push(latest_);
}

// The server judges a shot's velocity by the poses. One that changed a frame ago would be lost in
// the average since the last, so that frame's start goes along.
bool PoseLog::has_swerved() const {
  const auto velocity_since = [this](const Timed& start) {
    return (latest_.pose.eye - start.pose.eye) / to_seconds(latest_.time - start.time);
  };
  return previous_.time > recorded_.back().time &&
         distance(velocity_since(previous_), velocity_since(recorded_.back())) > kSwerve;
}

void PoseLog::push(const Timed& timed) {
  if (!recorded_.empty() && timed.time <= recorded_.back().time) return;
  if (recorded_.size() == kMaxPosesPerInput) recorded_.erase(recorded_.begin());
  recorded_.push_back(timed);
  ++count_;
}

void PoseLog::fill(Input& input) const {
  input.epoch = epoch_;
  input.last_pose = count_;
  input.poses.clear();
  for (const auto& [pose, time, first_sent] : recorded_) {
    input.poses.push_back({pose.eye, pose.yaw, std::max(input.clock - time, Duration{})});
  }
}

void PoseLog::note_sent(Instant clock) {
  for (Timed& timed : recorded_) timed.first_sent = std::min(timed.first_sent, clock);
}

// The newest stays, for the next to be compared with.
void PoseLog::note_echo(Instant clock) {
  while (recorded_.size() > 1 && recorded_.front().first_sent <= clock)
    recorded_.erase(recorded_.begin());
}

}  // namespace truearc
