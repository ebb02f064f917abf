#include "server/room/movement.hpp"

#include <utility>

#include "protocol/transport/token.hpp"

namespace truearc {
namespace {

// Poses and velocities are rounded to float, so a player at exactly the limit may seem over it.
constexpr double kSpeedTolerance = 1.01;
// No honest client is silent for longer, so a longer silence buys no longer move.
constexpr Duration kLongestSilence = std::chrono::seconds{kTimeoutSeconds};
// A twitch of a few centimetres between two close poses would pass for any speed. So a shorter
// step shows running speed at most, and a fall has to last this long.
constexpr Duration kSteadyStep = std::chrono::milliseconds{25};
constexpr Duration kShortestStep = std::chrono::milliseconds{1};

}  // namespace

bool Walls::part(const Vec3& from, const Vec3& to) const {
  return sweeper
      .first_blocking(
          from, to, 0, kPlayerLayer,
          [&](TriangleId id) { return objects.is_present(world.surface(id).object, kInfinity); })
      .has_value();
}

Movement::Movement(const ServerSettings& settings, const Walls& walls, const Vec3& spawn,
                   Instant now)
    : settings_(settings), walls_(walls), credit_(to_seconds(kMovementCredit)) {
  restart(spawn, now);
}

void Movement::restart(const Vec3& eye, Instant now) {
  const Footprint start{eye, now, now};
  trail_.clear();
  trail_.push(start);
  has_clock_ = false;
}

double Movement::travel_time(const Vec3& move) const {
  const Vec3 under_own_power{move.x, std::max(move.y, 0.0), move.z};
  return std::max(length(under_own_power) / settings_.max_speed,
                  -move.y / settings_.max_fall_speed) /
         kSpeedTolerance;
}

std::optional<PoseFault> Movement::move_to(const Vec3& eye, Instant now, Instant clock) {
  const Footprint last = trail_.back();
  // Credit is capped only as time passes, so that poses which arrive together share all of it.
  const double saved = now > last.time ? std::min(credit_, to_seconds(kMovementCredit)) : credit_;
  const double left =
      saved + to_seconds(std::min(now - last.time, kLongestSilence)) - travel_time(eye - last.eye);
  if (left < 0) return PoseFault::kTooFast;
  if (walls_.part(last.eye, eye)) return PoseFault::kThroughWall;

  credit_ = left;
  if (!std::exchange(has_clock_, true)) trail_[0].clock = clock;
  add({eye, now, clock});
  return std::nullopt;
}

void Movement::add(const Footprint& footprint) {
  trail_.push(footprint);
  while (trail_.size() > kMaxTrailPoses || footprint.time - trail_[1].time > kTrailDuration)
    trail_.pop();
}

Vec3 Movement::nearest_on_path(const Vec3& eye) const {
  Vec3 nearest = trail_.back().eye;
  double least = dot(nearest - eye, nearest - eye);
  for (std::size_t i = 1; i < trail_.size(); ++i) {
    const Vec3 passed = nearest_on_segment(eye, trail_[i - 1].eye, trail_[i].eye);
    const double square = dot(passed - eye, passed - eye);
    if (square < least) nearest = passed;
    least = std::min(least, square);
  }
  return nearest;
}

bool Movement::vouches_for(const Vec3& eye) const {
  const Vec3 nearest = nearest_on_path(eye);
  const double delay = settings_.poses == PoseSource::kHost ? kHostPoseDelay : 0;
  return travel_time(eye - nearest) <=
             delay + travel_time(normalized(eye - nearest) * kEyeTolerance) &&
         !walls_.part(nearest, eye);
}

bool Movement::allows_velocity(const Vec3& velocity) const {
  if (travel_time(velocity) > 1) return false;
  // A host's poses have not caught up with a player that has just set off.
  if (settings_.poses == PoseSource::kHost) return true;
  const double tolerance = kVelocityTolerance + kVelocityToleranceShare * length(velocity);
  const auto bears_out = [&](const Vec3& shown) {
    return distance(velocity, nearest_on_segment(velocity, {}, shown)) <= tolerance;
  };
  for (std::size_t to = trail_.size() - 1, steady = to; to > 0; --to) {
    while (steady > 0 && trail_[to].clock - trail_[steady].clock < kSteadyStep) --steady;
    if (bears_out(velocity_between(to - 1, to)) || bears_out(velocity_between(steady, to)))
      return true;
  }
  return bears_out({});
}

Vec3 Movement::velocity_between(std::size_t from, std::size_t to) const {
  const Duration time = std::max(trail_[to].clock - trail_[from].clock, kShortestStep);
  const Vec3 velocity = (trail_[to].eye - trail_[from].eye) / to_seconds(time);
  if (time >= kSteadyStep) return velocity;
  return normalized(velocity) * std::min(length(velocity), settings_.max_speed);
}

}  // namespace truearc
