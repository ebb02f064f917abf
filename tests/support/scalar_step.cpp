#include "tests/support/scalar_step.hpp"

namespace truearc {
namespace {

double drag_rate(const Forces& forces, const Vec3& airspeed) {
  if (forces.quadratic == 0) return forces.linear;
  const double speed = length(airspeed);
  if (forces.table == nullptr) return forces.quadratic * speed;
  const double place = std::min<double>(speed * forces.rows_per_speed, kLastDragRow);
  const auto row = static_cast<std::size_t>(place);
  const double cd =
      (*forces.table)[row].cd + (*forces.table)[row].slope * (place - std::floor(place));
  return forces.quadratic * speed * cd;
}

Vec3 toward(const Vec3& v, double size) { return v * (size / std::max(length(v), 1e-100)); }

Vec3 steady_forces(const Forces& forces, const Launch& launch, const Motion& at) {
  Vec3 total = forces.gravity;
  if (forces.thrust > 0) {
    const double thrust = at.age < forces.burn_time ? forces.thrust : 0;
    total =
        total + (forces.thrust_along == ThrustAlong::kAim ? normalized(launch.direction) * thrust
                                                          : toward(at.velocity, thrust));
  }
  if (forces.tether_rate == 0) return total;
  const double stretch = distance(launch.from, at.position) - forces.tether_length;
  return total + toward(launch.from - at.position, stretch > 0 ? stretch * forces.tether_rate : 0);
}

}  // namespace

PathSegment next_segment(const Forces& forces, const Launch& launch, const Motion& from,
                         double lifetime) {
  double until = std::min((step_number(from.age) + 1) / kStepsPerSecond, lifetime);
  if (from.age < forces.burn_time) until = std::min(until, forces.burn_time);
  const double h = until - from.age;
  const Vec3 airspeed = from.velocity - forces.wind;
  const double slowing = 1 / (1 + drag_rate(forces, airspeed) * (h / 2));
  const Vec3 midway = (airspeed + steady_forces(forces, launch, from) * (h / 2)) * slowing;
  const Vec3 gravity = steady_forces(
      forces, launch, {from.age, from.position + from.velocity * (h / 2), midway + forces.wind});
  const double k = drag_rate(forces, midway);
  const double z = k * h;
  const double numerator = 1 + z * (0.5 + z * (1.0 / 6));
  const double decay = 1 / (1 + z * numerator);
  const double phi2 = (0.5 + z * (1.0 / 3 + z * (1.0 / 6))) * decay;
  const Vec3 kick = (gravity - airspeed * k) * h;
  return {from,
          {until, from.position + (from.velocity + kick * phi2) * h,
           from.velocity + kick * (numerator * decay)}};
}

}  // namespace truearc
