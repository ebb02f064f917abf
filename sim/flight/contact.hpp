#pragma once

#include "sim/flight/projectile.hpp"

namespace truearc {

/// A round that meets a face more slowly than this, in m/s along the normal, does not ricochet.
/// Without the floor, one with little restitution would patter along the ground without end.
inline constexpr double kMinRicochetSpeed = 0.01;

/// Rules on a projectile that meets a face from the air: it stops, deflects, or goes on to a
/// `Passage`.
Outcome meet(const Projectile& projectile, const Leg& leg, const Crossing& crossing);

/// The velocity after a deflection off something immovable, with Coulomb friction.
Vec3 deflected(const Vec3& velocity, const Vec3& normal, double restitution, double friction);

}  // namespace truearc
