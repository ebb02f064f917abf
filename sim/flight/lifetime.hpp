#pragma once

#include "sim/flight/projectile.hpp"

namespace truearc {

/// Gives a projectile whose time is up at `motion` another second, if its weapon states no lifetime
/// and it is a lobbed shot that has yet to come down. Returns whether it did.
bool extend_lifetime(const Projectile& projectile, const Motion& motion);

}  // namespace truearc
