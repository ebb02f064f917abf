#pragma once

#include "sim/flight/projectile.hpp"

namespace truearc {

/// Lines of sight from one blast to the things that it may break. A window that it sees takes one,
/// and one that is hidden takes 12.
inline constexpr std::size_t kMaxBreakLinesPerBlast = 16'384;

/// Breaks what a detonation can see from `eye` and has the energy for, and reports each.
void break_around(const Projectile& projectile, const Motion& detonation, const Vec3& eye);

}  // namespace truearc
