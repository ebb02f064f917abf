#pragma once

#include <optional>

#include "sim/flight/projectile.hpp"

namespace truearc {

/// A round that meets a face more slowly than this, in m/s along the normal, does not ricochet.
/// Without the floor, one with little restitution would patter along the ground without end.
inline constexpr double kMinRicochetSpeed = 0.01;

/// Where a segment of flight meets the level or a target.
struct SweepHit {
  PathSegment segment;
  double fraction;
  Touch touch;
};

/// The hit on a face that a segment crosses, unless the projectile passes that face freely.
std::optional<SweepHit> sweep_hit_at(const Projectile& projectile, const PathSegment& segment,
                                     const Crossing& face);

/// Whether a hit is on a part of a mover that has gone since the sweep found it.
bool passes_mover(const Projectile& projectile, const SweepHit& hit);

/// Rules on a hit: the projectile breaks the object, detonates, stops, deflects or goes on.
Outcome resolve_hit(const Projectile& projectile, const SweepHit& hit);

/// Whether a projectile has the energy, along the contact's normal, to break what it has met.
inline bool can_break(const Projectile& projectile, const Contact& contact, const Motion& arrival) {
  const std::optional<double>& breaks_at = projectile.material_of(contact).breaks_at;
  return breaks_at && !contact.collider.is_target() &&
         projectile.energy_at(dot(arrival.velocity, contact.normal)) >= *breaks_at;
}

/// Nothing breaks twice. If a late shot would break what has gone since, this takes that out of its
/// way, at no cost, and returns true.
inline bool passes_broken(const Projectile& projectile, const Contact& contact,
                          const Motion& arrival) {
  const std::uint32_t shot = raw(projectile.record.tag.shot);
  return can_break(projectile, contact, arrival) &&
         !projectile.scene.state.is_present(contact.collider.object, kInfinity, shot) &&
         projectile.shatter(contact, arrival).has_value();
}

}  // namespace truearc
