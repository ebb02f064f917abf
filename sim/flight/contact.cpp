#include "sim/flight/contact.hpp"

#include "sim/flight/body_contact.hpp"
#include "sim/flight/faces.hpp"
#include "sim/flight/slide.hpp"
#include "sim/flight/solids.hpp"
#include "sim/flight/sticking.hpp"
#include "sim/flight/wedging.hpp"
#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

constexpr Outcome kEnded{Outcome::Kind::kEnded};

/// Where a point was just before a hit.
Vec3 backed_off(const SweepHit& hit) {
  const Ray ray = hit.segment.ray();
  // A surface that moves may have caught it up from behind.
  if (hit.touch.velocity != Vec3{})
    return ray.at(hit.fraction) + hit.touch.contact.normal * (kClearance + hit.touch.error);
  const double back = std::min(hit.fraction, 1.0) - clearance_along(ray, hit.touch.contact.normal);
  return ray.at(std::max(back, 0.0));
}

/// Rounding can put the back of a two-sided face ahead of its front. This finds that front.
std::optional<Crossing> find_front_behind(const Projectile& projectile, const PathSegment& segment,
                                          const Crossing& face) {
  if (face.is_front || projectile.weapon.on_hit != OnHit::kPenetrate) return std::nullopt;
  const Faces level(projectile);
  const CoincidentFaces faces(level, segment.ray(), face);
  for (const Crossing& other : faces.all()) {
    if (other.is_front && level.blocks(other.triangle, segment.age_at(face.fraction))) {
      return other;
    }
  }
  return std::nullopt;
}

class ContactSolver {
 public:
  ContactSolver(const Projectile& projectile, const SweepHit& hit)
      : projectile_(projectile),
        weapon_(projectile.weapon),
        hit_(hit),
        contact_(hit.touch.contact),
        material_(projectile.material_of(contact_)),
        arrival_(hit.segment.at(hit.fraction)),
        relative_(arrival_.velocity - hit.touch.velocity),
        approach_(-dot(relative_, contact_.normal)) {}

  [[nodiscard]] Outcome resolve() const {
    if (!only_settles()) projectile_.strike(contact_, arrival_, path_on_segment());
    if (const auto left =
            projectile_.shatter(contact_, {arrival_.age, arrival_.position, relative_}))
      return break_through(*left);
    if (is_armed()) return detonate(arrival_);

    const Ruling by_data = ruling_by_data();
    switch (projectile_.rule_on(arrival_, contact_, by_data)) {
      case Ruling::kDeflect: return weapon_.slides() ? bounce() : ricochet();
      case Ruling::kCarryOn:
        return can_enter() ? Outcome{Outcome::Kind::kPenetrates} : pass_through();
      case Ruling::kStop: break;
    }
    if (weapon_.sticks()) return stick();
    const bool is_backface = weapon_.on_hit == OnHit::kPenetrate && is_back_of_solid();
    return stop(is_backface ? StopReason::kBackface : StopReason::kBlocked);
  }

 private:
  /// The projectile's kinetic energy at that velocity, as what it meets sees it.
  [[nodiscard]] double relative_energy(const Vec3& velocity) const {
    return projectile_.energy_at(length(velocity - hit_.touch.velocity));
  }

  /// A grenade that lies on an obstacle keeps touching it, and those are no hits.
  [[nodiscard]] bool only_settles() const {
    return weapon_.slides() && hit_.touch.is_part_of_world && approach_ < kMinBounceSpeed &&
           contact_.collider.is_target() &&
           projectile_.find_pending_hit(contact_.collider.target) != nullptr;
  }
  [[nodiscard]] bool is_back_of_solid() const {
    return !hit_.touch.is_front && !material_.is_sheet();
  }

  [[nodiscard]] bool can_enter() const {
    return weapon_.on_hit == OnHit::kPenetrate && material_.strength && !is_back_of_solid();
  }

  [[nodiscard]] double path_on_segment() const {
    return distance(hit_.segment.from.position, arrival_.position);
  }
  [[nodiscard]] bool is_armed() const { return projectile_.is_armed(path_on_segment()); }

  [[nodiscard]] Ruling ruling_by_data() const {
    if (weapon_.on_hit == OnHit::kStop || weapon_.sticks()) return Ruling::kStop;
    if (weapon_.on_hit == OnHit::kBounce) return Ruling::kDeflect;
    if (material_.ricochet_angle > 0 && !is_back_of_solid() && approach_ >= kMinRicochetSpeed &&
        approach_ < length(relative_) * math::sin(math::radians(material_.ricochet_angle))) {
      return Ruling::kDeflect;
    }
    return can_enter() ? Ruling::kCarryOn : Ruling::kStop;
  }

  [[nodiscard]] Outcome stop(StopReason reason) const {
    projectile_.stop(reason, arrival_, arrival_.velocity, contact_, hit_.touch.velocity);
    return kEnded;
  }

  [[nodiscard]] Outcome stick() const {
    ensure(attach(projectile_, hit_.touch.shape, contact_, resume({}).resume),
           "what a projectile touches is there");
    const Motion carried = carried_motion(projectile_, arrival_.age);
    projectile_.add_damage(contact_, relative_energy(arrival_.velocity));
    projectile_.report(EventKind::kRest, carried, arrival_.velocity, contact_);
    return {Outcome::Kind::kSticks, carried};
  }

  [[nodiscard]] Outcome detonate(const Motion& motion) const {
    projectile_.add_damage(contact_, relative_energy(motion.velocity));
    projectile_.report(EventKind::kDetonate, motion, motion.velocity, contact_);
    return kEnded;
  }

  [[nodiscard]] Outcome break_through(double speed) const {
    const Motion after{arrival_.age, arrival_.position,
                       hit_.touch.velocity + normalized(relative_) * speed};
    projectile_.report(EventKind::kBreak, after, arrival_.velocity, contact_);
    return is_armed() ? detonate(after) : resume(after.velocity);
  }

  [[nodiscard]] Outcome pass_through() const {
    projectile_.ignore(contact_.collider);
    return {Outcome::Kind::kContinues};
  }

  [[nodiscard]] Outcome ricochet() const {
    return projectile_.spend_contact(arrival_.age) ? deflect(rebound()) : stop(StopReason::kLimit);
  }

  [[nodiscard]] Outcome bounce() const {
    // Only the world bears a grenade. One that is too slow to bounce off any other body sinks past
    // it.
    const bool bears = hit_.touch.is_part_of_world;
    if (!bears && approach_ < kMinBounceSpeed) return pass_through();
    projectile_.record.is_near_surface = true;
    projectile_.record.has_deflected = true;
    if (!projectile_.spend_contact(arrival_.age)) {
      // Holding still gets it out of the way of nothing that moves: that would strike it for ever.
      if (!bears || hit_.touch.velocity != Vec3{}) return pass_through();
      // One that was launched into a gap narrower than itself would only go on like this.
      return projectile_.record.may_overlap ? wedge(projectile_, arrival_)
                                            : Outcome{Outcome::Kind::kHolds, arrival_};
    }
    if (!bears || approach_ * restitution_on(weapon_, material_) >= kMinBounceSpeed) {
      return deflect(rebound());
    }
    const Vec3 velocity = settled_velocity(projectile_, arrival_);
    if (approach_ >= kMinBounceSpeed) return deflect(velocity);
    projectile_.unreported_change = projectile_.unreported_change + (velocity - arrival_.velocity);
    return resume(velocity);
  }

  /// The normal impulse is j = (1 + e)·|v_n| / (1/m + 1/M), and friction takes up to μ·j.
  [[nodiscard]] Vec3 rebound() const {
    const double share = 1 / (1 + weapon_.mass / hit_.touch.mass.value_or(kInfinity));
    const double kick = (1 + restitution_on(weapon_, material_)) * std::max(approach_, 0.0) * share;
    const Vec3 sliding = relative_ + contact_.normal * approach_;
    const double braking = std::min(weapon_.friction * material_.friction * kick, length(sliding));
    return arrival_.velocity + contact_.normal * kick - normalized(sliding) * braking;
  }

  [[nodiscard]] Outcome deflect(const Vec3& velocity) const {
    projectile_.record.has_deflected = true;
    note_departures(projectile_, arrival_, true);
    const double lost = relative_energy(arrival_.velocity) - relative_energy(velocity);
    projectile_.add_damage(contact_, std::max(lost, 0.0));
    projectile_.report(EventKind::kDeflect, {arrival_.age, arrival_.position, velocity},
                       arrival_.velocity, contact_);
    return resume(velocity);
  }

  // A point backs up the way it came, which cannot put it through a neighbouring face as lifting it
  // could. A sphere may leave from where it touches.
  [[nodiscard]] Outcome resume(const Vec3& velocity) const {
    Motion motion{arrival_.age, arrival_.position, velocity};
    if (weapon_.collision_radius() == 0) motion.position = backed_off(hit_);
    return {Outcome::Kind::kFlies, motion};
  }

  const Projectile& projectile_;
  const Weapon& weapon_;
  const SweepHit& hit_;
  const Contact& contact_;
  const Material& material_;
  Motion arrival_;
  Vec3 relative_;
  double approach_;
};

}  // namespace

std::optional<SweepHit> sweep_hit_at(const Projectile& projectile, const PathSegment& segment,
                                     const Crossing& face) {
  const Motion arrival = segment.at(face.fraction);
  if (!projectile.can_meet(face.triangle, arrival.age)) return std::nullopt;
  SweepHit hit{
      segment,
      face.fraction,
      {.contact = projectile.contact_at(face, arrival.position), .is_front = face.is_front}};
  const bool is_sphere = projectile.weapon.collision_radius() > 0;
  const Vec3 centre = is_sphere ? arrival.position : backed_off(hit);
  if (passes_medium(projectile, face.triangle, centre, arrival.age)) {
    projectile.record.may_overlap = true;
    return std::nullopt;
  }
  if (is_sphere && projectile.record.may_overlap && brushes_past(projectile, segment, face)) {
    return std::nullopt;
  }
  if (const auto front = find_front_behind(projectile, segment, face)) {
    hit.touch.contact = projectile.contact_at(*front, arrival.position);
    hit.touch.is_front = true;
  }
  if (passes_broken(projectile, hit.touch.contact, arrival)) return std::nullopt;
  return hit;
}

bool passes_mover(const Projectile& projectile, const SweepHit& hit) {
  if (!hit.touch.shape.is_mover) return false;
  Motion arrival = hit.segment.at(hit.fraction);
  arrival.velocity = arrival.velocity - hit.touch.velocity;
  return !projectile.can_meet(hit.touch.contact.collider.object, arrival.age) ||
         passes_broken(projectile, hit.touch.contact, arrival);
}

Outcome resolve_hit(const Projectile& projectile, const SweepHit& hit) {
  return ContactSolver(projectile, hit).resolve();
}

}  // namespace truearc
