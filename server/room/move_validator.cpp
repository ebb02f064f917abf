#include "server/room/move_validator.hpp"

#include <cfloat>
#include <utility>

#include "protocol/transport/token.hpp"

namespace truearc {
namespace {

// No honest client is silent for longer, so a longer silence buys no longer move.
constexpr Duration kLongestSilence = std::chrono::seconds{kTimeoutSeconds};
// A twitch of a few centimetres between two close poses would pass for any speed. So a shorter
// step shows running speed at most, and a fall has to last this long.
constexpr Duration kSteadyStep = std::chrono::milliseconds{25};
constexpr Duration kShortestStep = std::chrono::milliseconds{1};
// Seconds of credit beyond the usual that each second takes away.
constexpr double kCreditDecay = 4;
// A game may smooth the velocity that it gives a shot over this long.
constexpr Duration kVelocityMemory = std::chrono::milliseconds{900};

// A player this many metres beyond its body's reach of something that moves may be riding on it. It
// keeps that speed for this long after, as when it jumps off a train.
constexpr double kCarrierMargin = 0.5;
constexpr Duration kCarrierMemory = std::chrono::seconds{3};

/// How far apart two roundings of a point to float can be: 12 cm at 1,000 km from the origin.
double rounding_at(const Vec3& point) { return length(point) * FLT_EPSILON; }

}  // namespace

MoveValidator::MoveValidator(TargetId self, const ServerSettings& settings, const LevelQuery& level,
                             const Vec3& spawn, Instant now)
    : self_(self),
      settings_(&settings),
      level_(&level),
      limits_(settings.max_speed, settings.max_fall_speed),
      credit_(to_seconds(kMovementCredit)) {
  restart(spawn, now);
}

void MoveValidator::set_body(const Body& body) {
  reach_ = 0;
  for (const Part& part : body.parts) reach_ = std::max(reach_, part.shape.reach_from(body.eye));
}

void MoveValidator::note_carriers(const Vec3& eye, Instant now) {
  const double speed = level_->carrier_speed(self_, eye, reach_ + kCarrierMargin);
  if (speed < limits_.carrier_speed() && now < carried_until_) return;
  limits_.set_carrier_speed(speed);
  carried_until_ = now + kCarrierMemory;
}

void MoveValidator::restart(const Vec3& eye, Instant now) {
  trail_.clear();
  add({eye, now, now});
  has_clock_ = false;
}

std::optional<PoseFault> MoveValidator::move_to(const Vec3& eye, Instant now, Instant clock) {
  const PathPose last = last_;
  // What a silence has earned fades over a moment, so that the poses which follow it share it all.
  const double elapsed = to_seconds(std::clamp(now - last.time, Duration{}, kLongestSilence));
  const double saved =
      std::min(credit_, std::max(to_seconds(kMovementCredit), credit_ - kCreditDecay * elapsed));
  note_carriers(eye, now);
  const double step = has_clock_ ? to_seconds(clock - last.clock) : saved + elapsed;
  const double left = saved + elapsed - limits_.spend_pushes(eye - last.eye, step, now);
  if (left < 0) return PoseFault::kTooFast;
  // Credit beyond the usual was earned by a silence, so the pose may be that much older.
  const double lateness = saved + elapsed - 2 * to_seconds(kMovementCredit);
  if (level_->stops_player(self_, last.eye, eye, lateness)) return PoseFault::kThroughWall;

  credit_ = left;
  if (!std::exchange(has_clock_, true)) trail_[0].clock = clock;
  add({eye, now, clock});
  return std::nullopt;
}

void MoveValidator::add(const PathPose& pose) {
  constexpr std::size_t kPosesPerTrim = 16;
  last_ = pose;
  trail_.push(pose);
  if (trail_.size() % kPosesPerTrim != 0) return;
  while (trail_.size() > kMaxTrailPoses || pose.time - trail_[1].time > kTrailDuration)
    trail_.pop();
}

std::optional<double> MoveValidator::offset_from_path(const Vec3& eye, Instant since) const {
  const bool is_hosts = settings_->poses == PoseSource::kHost;
  const auto offset_from_step = [&](const Vec3& from, const Vec3& to) {
    const Vec3 nearest = nearest_on_segment(eye, from, to);
    const double offset = distance(nearest, eye);
    const double coarseness = is_hosts ? std::min(distance(from, to) / 2, kHostStepTolerance) : 0;
    const bool is_near = offset <= settings_->eye_tolerance + coarseness + rounding_at(eye);
    return is_near && !level_->stops_player(self_, nearest, eye) ? std::optional(offset)
                                                                 : std::nullopt;
  };
  for (std::size_t to = trail_.size() - 1; to > 0 && trail_[to].time >= since; --to) {
    if (const auto offset = offset_from_step(trail_[to - 1].eye, trail_[to].eye)) return offset;
  }
  return offset_from_step(this->eye(), this->eye());
}

std::optional<double> MoveValidator::offset_from_end(const Vec3& eye, Duration time) const {
  if (!could_cover(eye - this->eye(), time) || level_->stops_player(self_, this->eye(), eye))
    return std::nullopt;
  return distance(this->eye(), eye);
}

Instant MoveValidator::last_pose_by(Instant time) const {
  const auto later = std::ranges::upper_bound(trail_, time, {}, &PathPose::time);
  return later == trail_.begin() ? Instant::min() : (later - 1)->time;
}

std::optional<Instant> MoveValidator::first_pose_after(Instant clock) const {
  std::optional<Instant> time;
  for (std::size_t left = trail_.size(); left > 1 && trail_[left - 1].clock > clock; --left)
    time = trail_[left - 1].time;
  return time;
}

bool MoveValidator::has_moved_at(const Vec3& velocity, Instant since) const {
  // A host's poses are too coarse to show what the player did in its last frame.
  if (settings_->poses == PoseSource::kHost) return true;
  const double tolerance = tolerance_around(velocity);
  const auto bears_out = [&](const Vec3& shown) {
    return distance(velocity, nearest_on_segment(velocity, {}, shown)) <= tolerance;
  };
  for (std::size_t to = trail_.size() - 1, steady = to; to > 0; --to) {
    if (trail_[to].time < std::min(since, trail_.back().time) - kVelocityMemory) break;
    while (steady > 0 && trail_[to].clock - trail_[steady].clock < kSteadyStep) --steady;
    if (bears_out(velocity_between(to - 1, to)) || bears_out(velocity_between(steady, to)))
      return true;
  }
  return bears_out({});
}

Vec3 MoveValidator::velocity_between(std::size_t from, std::size_t to) const {
  const Duration time = std::max(trail_[to].clock - trail_[from].clock, kShortestStep);
  const Vec3 velocity = (trail_[to].eye - trail_[from].eye) / to_seconds(time);
  if (time >= kSteadyStep) return velocity;
  return normalized(velocity) * std::min(length(velocity), top_speed());
}

}  // namespace truearc
