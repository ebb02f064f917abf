#include "server/room/speed_limits.hpp"

#include <algorithm>

namespace truearc {
namespace {

// Poses and velocities are rounded to float, so a player at exactly the limit may seem over it.
constexpr double kSpeedTolerance = 1.01;
// Until it has heard of a push, a player that runs the same way seems to be using it. This is the
// longest that that takes, in seconds.
constexpr double kLongestUnheardRun = 0.75;
constexpr std::size_t kMaxFormerLimits = 64;
// Each cuts the range by a third, so these leave a thousandth of it.
constexpr int kPushSearchSteps = 17;

}  // namespace

void SpeedLimits::set_max_speed(double speed) {
  if (speed < max_speed_) {
    if (former_limits_.size() == kMaxFormerLimits) former_limits_.erase(former_limits_.begin());
    former_limits_.push_back({max_speed_});
  }
  max_speed_ = speed;
}

bool SpeedLimits::push(const Vec3& velocity, Duration duration, Instant now) {
  if (pushes_.size() == kMaxPushes) return false;
  if (velocity == Vec3{} || duration == Duration{}) return true;
  const double spare = kLongestUnheardRun * std::min(running_speed() / length(velocity), 1.0);
  pushes_.push_back({velocity, duration, now, to_seconds(duration) + spare});
  return true;
}

void SpeedLimits::note_heard(Instant now) {
  for (ActivePush& push : pushes_) push.heard_at = push.heard_at.value_or(now);
  for (FormerLimit& limit : former_limits_) limit.heard_at = limit.heard_at.value_or(now);
}

void SpeedLimits::expire(Instant time) {
  std::erase_if(pushes_, [time](const ActivePush& push) {
    return push.heard_at && *push.heard_at + push.duration < time;
  });
  std::erase_if(former_limits_, [time](const FormerLimit& limit) {
    return limit.heard_at && *limit.heard_at < time;
  });
}

double SpeedLimits::running_speed() const {
  double speed = max_speed_;
  for (const FormerLimit& limit : former_limits_) speed = std::max(speed, limit.speed);
  return speed + carrier_speed_;
}

double SpeedLimits::top_speed() const {
  double speed = running_speed();
  for (const ActivePush& push : pushes_) speed += length(push.velocity);
  return speed;
}

double SpeedLimits::travel_time(const Vec3& move) const {
  const Vec3 under_own_power{move.x, std::max(move.y, 0.0), move.z};
  return std::max(length(under_own_power) / running_speed(),
                  -move.y / (max_fall_speed_ + carrier_speed_)) /
         kSpeedTolerance;
}

// The travel time is convex along the push, so a ternary search finds its least.
double SpeedLimits::best_use(const Vec3& velocity, const Vec3& move, double most) const {
  const auto left_after = [&](double seconds) { return travel_time(move - velocity * seconds); };
  double low = 0;
  double high = most;
  for (int step = 0; step < kPushSearchSteps; ++step) {
    const double third = (high - low) / 3;
    if (left_after(low + third) <= left_after(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return left_after(low) <= left_after(high) ? low : high;
}

// A game that predicts its jump pads sets off before its host does, hence the credit.
double SpeedLimits::spend_pushes(Vec3 move, double seconds, Instant now) {
  for (ActivePush& push : pushes_) {
    const double earned = to_seconds(now - push.given_at + kMovementCredit) - push.seconds_used;
    const double used = best_use(push.velocity, move,
                                 std::max(std::min({seconds, push.seconds_left, earned}), 0.0));
    push.seconds_left -= used;
    push.seconds_used += used;
    move = move - push.velocity * used;
  }
  return travel_time(move);
}

bool SpeedLimits::allows(Vec3 velocity) const {
  for (const ActivePush& push : pushes_)
    velocity = velocity - push.velocity * best_use(push.velocity, velocity, 1);
  return travel_time(velocity) <= 1;
}

}  // namespace truearc
