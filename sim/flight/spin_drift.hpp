// Litz's rule for how far a spinning bullet drifts sideways. It gives an offset, and not a force.
#pragma once

#include "sim/flight/rules.hpp"

namespace truearc {

/// A shot's offset at the age of one second.
Vec3 spin_drift_of(const Weapon& weapon, const Air& air, const Launch& launch);

/// How many times that offset it has at another age.
double spin_drift_factor(double age);

}  // namespace truearc
