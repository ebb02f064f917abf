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

/// The part of a move that is no fall.
Vec3 driven_part(const Vec3& move) { return {move.x, std::max(move.y, 0.0), move.z}; }

/// What a push explains of a move, if on its own it would have carried the player by `carry`.
///
/// Gravity, floors and walls take parts of a push away, and turn what is left. So it counts along
/// the way that the player really went, by its projection on that way.
Vec3 explained_by(const Vec3& carry, const Vec3& move) {
  const Vec3 driven = driven_part(move);
  const double share =
      driven == Vec3{}
          ? 0
          : std::clamp(dot(driven_part(carry), driven) / dot(driven, driven), 0.0, 1.0);
  return driven * share + Vec3{0, std::min(std::max(carry.y, move.y), 0.0), 0};
}

/// For how long a push must act to explain all that it can of a move.
double seconds_to_explain(const Vec3& velocity, const Vec3& move) {
  const Vec3 driven = driven_part(move);
  const double along = dot(driven_part(velocity), driven);
  return std::max(
      {along > 0 ? dot(driven, driven) / along : 0, velocity.y < 0 ? move.y / velocity.y : 0, 0.0});
}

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
  return std::max(length(driven_part(move)) / running_speed(),
                  -move.y / (max_fall_speed_ + carrier_speed_)) /
         kSpeedTolerance;
}

// A game that predicts its jump pads sets off before its host does, hence the credit.
double SpeedLimits::spend_pushes(Vec3 move, double seconds, Instant now) {
  for (ActivePush& push : pushes_) {
    const double earned = to_seconds(now - push.given_at + kMovementCredit) - push.seconds_used;
    const double due = push.seconds_saved + std::max(seconds, 0.0);
    const double most = std::max(std::min({due, push.seconds_left, earned}), 0.0);
    push.seconds_saved = std::min(due - std::min(most, seconds_to_explain(push.velocity, move)),
                                  to_seconds(kMovementCredit));
    const Vec3 explained = explained_by(push.velocity * most, move);
    const double used = dot(explained, push.velocity) / dot(push.velocity, push.velocity);
    push.seconds_left -= std::max(used, 0.0);
    push.seconds_used += std::max(used, 0.0);
    move = move - explained;
  }
  return travel_time(move);
}

bool SpeedLimits::allows(Vec3 velocity) const {
  for (const ActivePush& push : pushes_)
    velocity = velocity - explained_by(push.velocity, velocity);
  return travel_time(velocity) <= 1;
}

}  // namespace truearc
