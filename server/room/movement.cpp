#include "server/room/movement.hpp"

namespace truearc {
namespace {

// Poses and velocities are rounded to float, so a player at exactly the limit may seem over it.
constexpr double kSpeedTolerance = 1.01;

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
    : settings_(settings),
      walls_(walls),
      trail_{{spawn, now}},
      credit_(to_seconds(kMovementCredit)) {}

double Movement::travel_time(const Vec3& move) const {
  const Vec3 under_own_power{move.x, std::max(move.y, 0.0), move.z};
  return std::max(length(under_own_power) / settings_.max_speed,
                  -move.y / settings_.max_fall_speed) /
         kSpeedTolerance;
}

std::optional<PoseFault> Movement::move_to(const Vec3& eye, Instant now) {
  const Footprint last = trail_.back();
  // Credit is capped only as time passes, so that poses which arrive together share all of it.
  const double saved = now > last.time ? std::min(credit_, to_seconds(kMovementCredit)) : credit_;
  const double left = saved + to_seconds(now - last.time) - travel_time(eye - last.eye);
  if (left < 0) return PoseFault::kTooFast;
  if (walls_.part(last.eye, eye)) return PoseFault::kThroughWall;

  credit_ = left;
  trail_.push_back({eye, now});
  while (trail_.size() > kMaxTrailPoses || now - trail_[1].time > kTrailDuration)
    trail_.pop_front();
  return std::nullopt;
}

bool Movement::vouches_for(const Vec3& eye) const {
  Vec3 nearest = trail_.back().eye;
  for (std::size_t i = 1; i < trail_.size(); ++i) {
    const Vec3 passed = nearest_on_segment(eye, trail_[i - 1].eye, trail_[i].eye);
    if (distance(passed, eye) < distance(nearest, eye)) nearest = passed;
  }
  return distance(nearest, eye) <= kEyeTolerance && !walls_.part(nearest, eye);
}

bool Movement::allows_velocity(const Vec3& velocity) const { return travel_time(velocity) <= 1; }

}  // namespace truearc
