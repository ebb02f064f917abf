// A projectile at a mover or a target: what it finds there, and when it has left.
#pragma once

#include "sim/flight/body_sweep.hpp"

namespace truearc {

/// A projectile has left a part that it struck once it is this far from it, in metres.
inline constexpr double kClearOfPart = 1e-3;

/// Whether a target is a projectile's shooter, or one of the vehicles that that fired from.
bool is_launcher(const Projectile& projectile, const Target& target);

/// Whether a projectile passes through a target: one of its team that lets it pass, its shooter
/// and that one's vehicles until it has left them, or one that it has been told to ignore.
bool is_spared(const Projectile& projectile, const Target& target);

/// A part or a mover as a projectile finds it, or nothing if the game has removed it.
std::optional<Touch> body_contact(const Projectile& projectile, const BodyTouch& touch,
                                  const Motion& motion);
/// How fast a shape moves where a projectile is, unless it has been removed. For a capsule that is
/// no obstacle, it is the nearest point on its axis, so a ball that only spins counts as a still
/// one.
std::optional<Vec3> velocity_of(const Projectile& projectile, const ShapeId& shape,
                                const Motion& motion);

/// A point's crossing of a mesh, with every face that lies in that place.
struct MeshCrossing {
  Faces faces;
  Ray line;  ///< In the mesh's frame, and of unit length.
  CoincidentFaces crossed;
  double depth;   ///< How far along the line the last of them lies beyond the point.
  Vec3 velocity;  ///< Of the mesh there.
};
/// Nothing for a convex part, or one that the game has removed.
std::optional<MeshCrossing> mesh_crossing(const Projectile& projectile, const BodyTouch& touch,
                                          const Motion& motion);

/// Whether a projectile is outside each of a target's parts, and heading away from each.
bool is_clear_of(const Projectile& projectile, const Target& target, const Motion& motion);
/// From its centre to a target's nearest surface. Infinite if the target is nowhere.
double gap_to(const Projectile& projectile, const Target& target, const Motion& motion);

/// Notes which struck parts and bodies a projectile has left, so that a return is met and is a new
/// hit. It has left a body once it heads away from all of it, or `is_deflected` outside it.
void note_departures(const Projectile& projectile, const Motion& motion, bool is_deflected);
/// The same for a projectile that flies on, and also notes whether it has left its shooter.
void note_leaving(const Projectile& projectile, const Motion& motion);

}  // namespace truearc
