#pragma once

#include "sim/flight/projectile.hpp"

namespace truearc {

/// The share of a target that a blast at `eye` can see. Parts count by their areas.
double exposure_of(const Projectile& projectile, const Target& target, const Vec3& eye, double age);

}  // namespace truearc
