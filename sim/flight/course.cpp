#include "sim/flight/course.hpp"

namespace truearc {
namespace {

/// A course from `motion`'s place to the end of its step. Any ray will do for a zero `heading`.
Course heading_along(const Motion& motion, const Vec3& heading) {
  const Vec3 direction = heading == Vec3{} ? Vec3{0, -1, 0} : normalized(heading);
  const double speed = length(heading);
  return {.ray = {motion.position, direction},
          .ray_length = 1,
          .start_speed = speed,
          .start_age = motion.age,
          .end_age = step_end(motion.age),
          .here = {0, speed, motion.age}};
}

}  // namespace

Course Course::along(const Ray& ray, double fraction, const Motion& motion) {
  const double speed = length(motion.velocity);
  return {.ray = ray,
          .ray_length = length(ray.delta),
          .start_velocity = motion.velocity,
          .start_speed = speed,
          .start_age = motion.age,
          .here = {fraction, speed, motion.age}};
}

Course Course::drifting(const Motion& motion, const Vec3& drift) {
  Course course = heading_along(motion, motion.velocity - drift);
  course.start_velocity = motion.velocity - drift;
  course.drift = drift;
  return course;
}

// Half of the step's gravity acts before the run and half after it, which is of second order.
Course Course::falling(const Motion& motion, const Vec3& gravity) {
  const double half_step = (step_end(motion.age) - motion.age) / 2;
  Course course = heading_along(motion, motion.velocity + gravity * half_step);
  course.start_velocity = motion.velocity;
  course.gravity = gravity;
  return course;
}

Waypoint Course::at_fraction(double fraction) const {
  if (fraction <= here.fraction) return here;
  const auto [speed, path, time] =
      resistance->after_path(here.speed, (fraction - here.fraction) * ray_length);
  return {speed > 0 ? fraction : here.fraction + path / ray_length, speed, here.age + time};
}

Waypoint Course::at_age(double age) const {
  if (age <= here.age) return here;
  const auto [speed, path, time] = resistance->after_time(here.speed, age - here.age);
  return {here.fraction + path / ray_length, speed, speed > 0 ? age : here.age + time};
}

Vec3 Course::position_at(const Waypoint& waypoint) const {
  const Vec3 in_matter = ray.at(waypoint.fraction);
  return drifts() ? in_matter + drift * (waypoint.age - start_age) : in_matter;
}

Motion Course::motion_at(const Waypoint& waypoint) const {
  const double share = start_speed > 0 ? waypoint.speed / start_speed : 0;
  Vec3 velocity = start_velocity * share;
  if (drifts()) velocity = velocity + drift;
  // The matter has slowed the earlier half of the fall too.
  if (falls()) velocity = velocity + gravity * ((waypoint.age - start_age) * (1 + share) / 2);
  return {waypoint.age, position_at(waypoint), velocity};
}

// Age is a convex function of the fraction, so it is nowhere further from a straight line than
// twice what it is half-way.
double Course::unsteadiness(const Waypoint& from, const Waypoint& to) const {
  const double half_way = at_fraction((from.fraction + to.fraction) / 2).age;
  return std::abs(from.age + to.age - 2 * half_way);
}

}  // namespace truearc
