#include "client-sim/client/pose_log.hpp"

#include <utility>

#include "protocol/messages/rounding.hpp"

namespace truearc {
namespace {

// A player that has not been moved for this long is standing still, and not between two steps.
constexpr Duration kStillAfter = std::chrono::milliseconds{25};
// In m/s. It is less than the server lets a claimed velocity be off.
constexpr double kSwerve = 1;
// So many of the newest poses are always repeated. Of older ones that the server may lack, as after
// a dropout, those are kept which bend the path by more than this many metres.
constexpr std::size_t kNewestPoses = 8;
constexpr std::size_t kNewestPosesPerShot = 3;
constexpr double kStraightPath = 0.01;

}  // namespace

void PoseLog::restart(const Vec3& eye, std::uint32_t epoch, Instant now) {
  pose_.eye = eye;
  has_moved_ = false;
  previous_ = latest_ = {pose_, now};
  recorded_.clear();
  epoch_ = epoch;
}

void PoseLog::move_to(const Vec3& eye, double yaw) {
  pose_ = {rounded(eye), rounded(std::remainder(yaw, 360)), {}, pose_.posture};
  has_moved_ = true;
}

void PoseLog::stamp(Instant now) {
  const Instant frame_before = std::exchange(frame_, now);
  if (!std::exchange(has_moved_, false)) return;
  // The first step from a standstill took one frame, however long ago the last pose was stamped.
  const bool sets_off = previous_.pose.eye == latest_.pose.eye && pose_.eye != latest_.pose.eye;
  if (sets_off && frame_before < now) latest_.time = std::max(latest_.time, frame_before);
  // A second move at one instant still has to be a later pose.
  previous_ = std::exchange(latest_, {pose_, std::max(now, latest_.time + Duration{1})});
}

bool PoseLog::record(Instant now) {
  const std::uint32_t before = count_;
  has_moved_ = has_moved_ || now - latest_.time >= kStillAfter;
  stamp(now);
  if (recorded_.empty() || has_swerved()) push(previous_);
  push(latest_);
  return count_ != before;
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
  recorded_.push_back(timed);
  ++count_;
  thin_out(recorded_, kNewestPoses, kMaxPosesPerInput);
}

// The server joins poses by straight lines, and one that cut a corner would cross its wall.
void PoseLog::thin_out(std::vector<Timed>& path, std::size_t newest, std::size_t most) {
  const auto bend_at = [&path](std::size_t i) {
    const Vec3& eye = path[i].pose.eye;
    return distance(eye, nearest_on_segment(eye, path[i - 1].pose.eye, path[i + 1].pose.eye));
  };
  while (path.size() > newest + 1) {
    std::size_t least = 1;
    for (std::size_t i = 2; i < path.size() - newest; ++i) {
      if (bend_at(i) < bend_at(least)) least = i;
    }
    if (path.size() <= most && bend_at(least) > kStraightPath) return;
    path.erase(path.begin() + static_cast<std::ptrdiff_t>(least));
  }
}

// A shot may overtake the inputs before it, and the server then has only its poses for that time.
void PoseLog::fill(Fire& fire) {
  fire.epoch = epoch_;
  const auto fresh = std::ranges::upper_bound(recorded_, carried_to_, {}, &Timed::time);
  std::vector<Timed> path(fresh == recorded_.begin() ? fresh : fresh - 1, recorded_.end());
  thin_out(path, kNewestPosesPerShot, kMaxPosesPerShot);
  for (const auto& [pose, time, first_sent] : path) {
    if (time > carried_to_)
      fire.poses.push_back({pose.eye, pose.yaw, carried_to_ = time, pose.posture});
  }
}

void PoseLog::fill(Input& input) const {
  input.epoch = epoch_;
  input.last_pose = count_;
  input.poses.clear();
  for (const auto& [pose, time, first_sent] : recorded_) {
    input.poses.push_back(
        {pose.eye, pose.yaw, std::max(input.clock - time, Duration{}), pose.posture});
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
