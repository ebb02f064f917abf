#include "client-sim/bots/walker.hpp"

#include "sim/world/spawns.hpp"

namespace truearc {
namespace {

// The server joins reported poses by straight lines. This margin keeps those clear of corners.
constexpr double kHeadRadius = 0.3;
constexpr double kTallestStep = 0.6;
constexpr double kDeepestDrop = 1;
constexpr double kTurnsPerSecond = 0.3;

}  // namespace

Vec3 Walker::walk(const Vec3& eye, double speed, double seconds) {
  const std::optional<Vec3> next = step(eye, speed * seconds);
  if (!next || random_.chance(kTurnsPerSecond * seconds)) heading_ = random_.heading(0, 0);
  return next.value_or(eye);
}

std::optional<Vec3> Walker::step(const Vec3& eye, double length) {
  const Vec3 ahead = eye + heading_ * length;
  const double depth = kEyeHeight + kDeepestDrop;
  const auto floor = level_.first_crossing(ahead, ahead - Vec3{0, depth, 0}, 0, kPlayerLayer);
  if (!floor) return std::nullopt;
  const double climb = kEyeHeight - floor->fraction * depth;
  if (climb > kTallestStep) return std::nullopt;

  const Vec3 move = heading_ * length + Vec3{0, std::clamp(climb, -length, length), 0};
  const Vec3 next = eye + normalized(move) * length;
  if (level_.first_crossing(eye, next, kHeadRadius, kPlayerLayer)) return std::nullopt;
  return next;
}

}  // namespace truearc
