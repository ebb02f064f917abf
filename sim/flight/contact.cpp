#include "sim/flight/contact.hpp"

#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

bool ricochets(const Material& material, const Crossing& crossing, const Vec3& velocity,
               const Vec3& normal) {
  if (material.ricochet_angle == 0) return false;
  if (!crossing.is_front && !material.is_sheet()) return false;
  const double approach = -dot(velocity, normal);
  return approach >= kMinRicochetSpeed &&
         approach < length(velocity) * math::sin(math::radians(material.ricochet_angle));
}

Outcome ricochet(const Projectile& projectile, const Leg& leg, const Crossing& crossing,
                 const Contact& contact) {
  const Motion arrival = leg.at(crossing.fraction);
  if (!projectile.budget.spend(arrival.age)) {
    projectile.stop(StopReason::kLimit, arrival, arrival.velocity, contact);
    return {Outcome::Kind::kEnded};
  }
  const Weapon& weapon = projectile.weapon;
  const Material& material = projectile.material_of(contact);
  // Above 1, a contact would add energy.
  const double restitution = std::min(weapon.restitution * material.restitution, 1.0);
  Motion departure = arrival;
  departure.velocity =
      deflected(arrival.velocity, contact.normal, restitution, weapon.friction * material.friction);
  projectile.report(EventKind::kDeflect, departure, arrival.velocity, contact);

  // Backing up the way it came cannot put it through a neighbouring face, as lifting it could.
  const double back = std::min(crossing.fraction, 1.0) - clearance_along(leg.ray(), contact.normal);
  departure.position = leg.ray().at(std::max(back, 0.0));
  return {Outcome::Kind::kFlies, departure};
}

}  // namespace

Outcome meet(const Projectile& projectile, const Leg& leg, const Crossing& crossing) {
  const Motion arrival = leg.at(crossing.fraction);
  const Contact contact = projectile.contact_at(crossing, arrival.position);
  if (projectile.weapon.on_hit == OnHit::kStop) {
    projectile.stop(StopReason::kBlocked, arrival, arrival.velocity, contact);
    return {Outcome::Kind::kEnded};
  }
  if (ricochets(projectile.material_of(contact), crossing, arrival.velocity, contact.normal)) {
    return ricochet(projectile, leg, crossing, contact);
  }
  return {Outcome::Kind::kPenetrates};
}

Vec3 deflected(const Vec3& velocity, const Vec3& normal, double restitution, double friction) {
  const double approach = -dot(velocity, normal);
  const Vec3 sliding = velocity + normal * approach;
  const double sliding_speed = length(sliding);
  const double braking = friction * (1 + restitution) * approach;
  const double kept = braking >= sliding_speed ? 0 : 1 - braking / sliding_speed;
  return sliding * kept + normal * (restitution * approach);
}

}  // namespace truearc
