// How movers and obstacles bear a bouncing sphere.
#pragma once

#include "sim/flight/projectile.hpp"

namespace truearc {

/// The surfaces of movers and obstacles that are within a sphere's skin, nearest first. They are
/// valid until the next call.
std::span<const Support> find_obstacle_supports(const Projectile& projectile, const Motion& motion);

/// How a point that is fixed to a moving surface goes on for a short time.
struct CarriedMove {
  Vec3 velocity;
  Vec3 end_velocity;
  Vec3 move;

  friend bool operator==(const CarriedMove&, const CarriedMove&) = default;
};

/// How a support would carry a sphere's centre for `duration` seconds, if it went on as it is
/// going.
CarriedMove carried_by(const Projectile& projectile, const Support& support, const Motion& motion,
                       double duration);

/// Whether a mover or an obstacle moves near a sphere that lies still, from its age to `until`.
bool is_near_moving_obstacle(const Projectile& projectile, const Motion& still, double until);

}  // namespace truearc
