#pragma once

#include "sim/flight/projectile.hpp"

namespace truearc {

/// The share of a target's outline that a blast at `eye` can see. Each part counts by the area of
/// its own outline.
double exposure_of(const Projectile& projectile, const Target& target, const Vec3& eye, double age);

}  // namespace truearc
