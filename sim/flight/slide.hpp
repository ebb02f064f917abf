#pragma once

#include <optional>
#include <span>

#include "sim/flight/projectile.hpp"

/// A bouncing sphere in lasting contact with the world: Coulomb friction, without spin.
namespace truearc {

/// A rebound slower than this, in m/s, becomes a slide. It is more than gravity takes back within
/// one step, so every real bounce clears the surface.
inline constexpr double kMinBounceSpeed = 0.2;
/// Surfaces within this many metres bear on a sphere.
inline constexpr double kSkin = 2e-4;

/// A weapon's restitution on a material. Above 1, a contact would add energy.
inline double restitution_on(const Weapon& weapon, const Material& material) {
  return std::min(weapon.restitution * material.restitution, 1.0);
}

/// The velocity that is left after a contact with no rebound. Every surface in touch answers at
/// once, since taking them in turn would never finish in a narrow wedge.
Vec3 settled_velocity(const Projectile& projectile, const Motion& arrival);

/// Bends a segment of free flight to the surfaces that the sphere is on. The result may end early,
/// where friction brings it to a halt. Returns nothing if the surfaces hold the sphere still.
/// `nearby` has at least the triangles within its skin at the start of the segment.
std::optional<PathSegment> slide(const Projectile& projectile, const PathSegment& free,
                                 std::span<const TriangleId> nearby);

/// Whether a sphere passes a face because it lies against a surface or overlaps it, heads along or
/// away, and the face is wholly in or behind that surface, as a wall's next triangle is.
bool brushes_past(const Projectile& projectile, const PathSegment& segment, const Crossing& face);

/// The first of some changes whose object is within the skin of a sphere at `centre`, or is part of
/// a mover and so may be. Null if there is none.
const ObjectChange* first_in_touch(const Projectile& projectile, const Vec3& centre,
                                   std::span<const ObjectChange> changes);

}  // namespace truearc
