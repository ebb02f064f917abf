// A projectile that stays where it first touches, and goes with what it has touched.
#pragma once

#include "sim/flight/projectile.hpp"

namespace truearc {

/// Fixes a projectile, with its centre where `motion` has it, to what it touches there. Returns
/// false if there is no such target.
bool attach(const Projectile& projectile, const ShapeId& shape, const Contact& contact,
            const Motion& motion);
/// The same for a contact that was ruled elsewhere, on a target that may have been a little way off
/// from where it is here. The projectile is moved onto the part.
bool attach_as_told(const Projectile& projectile, const Contact& contact, const Motion& motion);

// The next four are about a projectile that is attached.

/// Whether what it is on is still there.
bool is_held(const Projectile& projectile, double age);
/// Where it is carried, and how fast. It must be held.
Motion carried_motion(const Projectile& projectile, double age);
/// Its contact, with the normal as it has been turned. It must be held.
Contact carried_contact(const Projectile& projectile, double age);
void detach(const Projectile& projectile);

}  // namespace truearc
