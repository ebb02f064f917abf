#pragma once

#include "sim/flight/projectile.hpp"

namespace truearc {

/// The first age, between two of a segment, at which a projectile is armed and within its weapon's
/// `proximity` of a target that is neither its shooter nor of its team.
std::optional<double> find_fuse_trigger(const Projectile& projectile, const PathSegment& segment,
                                        double from_age, double to_age);

}  // namespace truearc
