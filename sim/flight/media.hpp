#pragma once

#include "sim/flight/solids.hpp"

namespace truearc {

/// The media of the projectile's layer that a point is in at that age: those whose skin encloses
/// it, and water that is only a surface, if nothing else lies between the point and that surface.
Solids media_around(const Projectile& projectile, const Vec3& point, double age);

/// Whether a projectile that cannot penetrate passes a face freely. While it is in a medium, as
/// when it was fired from a bush, it meets no medium's faces.
bool passes_medium(const Projectile& projectile, TriangleId face, const Vec3& centre, double age);

}  // namespace truearc
