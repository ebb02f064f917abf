#include "sim/flight/guidance.hpp"

namespace truearc {
namespace {

// In m/s. The direction of a slower velocity is mostly rounding.
constexpr double kLeastHeadingSpeed = 1e-6;

}  // namespace

std::optional<Vec3> steered_goal(const Projectile& projectile, double age) {
  std::optional<Vec3> goal = projectile.extension->goal;
  for (const Order& order : projectile.scene.orders.due_for(projectile.record.tag.shot)) {
    if (order.kind == OrderKind::kSteer && projectile.obeys(order) &&
        projectile.age_at(order.time) <= age + kTimeTolerance)
      goal = order.at;
  }
  return goal;
}

std::optional<Motion> goal_of(const Projectile& projectile, double age) {
  if (const std::optional<Vec3> point = steered_goal(projectile, age)) return Motion{age, *point};
  const Target* target = projectile.scene.state.targets.find(projectile.lock);
  if (target == nullptr || projectile.scene.meets_only_obstacles ||
      projectile.is_too_late_for(*target))
    return std::nullopt;
  const double time = projectile.pose_time(age);
  const TargetMotion moving = projectile.scene.state.motion_at(*target, time);
  if (!moving.is_placed()) return std::nullopt;
  return Motion{age, moving.pose_at(time, target->centre_bone()).point(target->centre()),
                moving.velocity_of(target->centre(), time, target->centre_bone())};
}

// The line of sight r turns at r × v / r². Pulling across the closing velocity v, at N times that
// rate, brings the turn to zero, which is a collision course.
Vec3 proportional_pull(const Weapon& weapon, const Vec3& gravity, const Motion& own,
                       const Motion& goal) {
  const Vec3 r = goal.position - own.position;
  const Vec3 v = goal.velocity - own.velocity;
  const bool is_closing = dot(r, v) < 0 && dot(r, r) > 0;
  if (!is_closing) return normalized(r) * weapon.homing;
  const Vec3 pull = cross(v, cross(r, v)) * (weapon.navigation / dot(r, r)) - gravity;
  return length(pull) <= weapon.homing ? pull : normalized(pull) * weapon.homing;
}

Vec3 heading_after(const Vec3& heading, const Vec3& own_velocity) {
  return length(own_velocity) > kLeastHeadingSpeed ? normalized(own_velocity) : heading;
}

}  // namespace truearc
