// The targets that a projectile passes within its weapon's `near_miss`, and does not hit.
#pragma once

#include "sim/flight/projectile.hpp"

namespace truearc {

/// Notes how near it comes to each target between two ages of a segment that it has flown.
void note_approaches(const Projectile& projectile, const PathSegment& segment, double from_age,
                     double to_age);

/// Reports the targets that it has left behind, now that it is at `motion`.
void report_passed_misses(const Projectile& projectile, const Motion& motion);
/// Reports all the rest, as its flight ends at that age.
void report_final_misses(const Projectile& projectile, double age);

}  // namespace truearc
