#include "sim/flight/contact.hpp"

#include "sim/flight/slide.hpp"
#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

constexpr Outcome kEnded{Outcome::Kind::kEnded};

class Encounter {
 public:
  Encounter(const Projectile& projectile, const Meeting& meeting)
      : projectile_(projectile),
        weapon_(projectile.weapon),
        meeting_(meeting),
        contact_(meeting.contact),
        material_(projectile.material_of(contact_)),
        arrival_(meeting.leg.at(meeting.fraction)),
        relative_(arrival_.velocity - meeting.other_velocity),
        approach_(-dot(relative_, contact_.normal)) {}

  [[nodiscard]] Outcome resolve() const {
    projectile_.strike(contact_, arrival_);
    if (material_.breaks_at) {
      const double speed = length(arrival_.velocity);
      if (const auto left = projectile_.shatter(contact_, speed, arrival_.age))
        return break_through(*left);
    }
    if (is_armed()) return detonate(arrival_);

    const Ruling by_data = ruling_by_data();
    switch (projectile_.rule_on(arrival_, contact_, by_data)) {
      case Ruling::kDeflect: return weapon_.on_hit == OnHit::kBounce ? bounce() : ricochet();
      case Ruling::kCarryOn:
        return can_enter() ? Outcome{Outcome::Kind::kPenetrates} : pass_through();
      case Ruling::kStop: break;
    }
    const bool is_backface = weapon_.on_hit == OnHit::kPenetrate && is_back_of_solid();
    return stop(is_backface ? StopReason::kBackface : StopReason::kBlocked);
  }

 private:
  [[nodiscard]] bool is_back_of_solid() const {
    return !meeting_.is_front && !material_.is_sheet();
  }

  [[nodiscard]] bool can_enter() const {
    return weapon_.on_hit == OnHit::kPenetrate && material_.strength && !is_back_of_solid();
  }

  [[nodiscard]] bool is_armed() const {
    return weapon_.impact_fuse &&
           projectile_.career.path + distance(meeting_.leg.from.position, arrival_.position) >=
               weapon_.arming_distance;
  }

  [[nodiscard]] Ruling ruling_by_data() const {
    if (weapon_.on_hit == OnHit::kStop) return Ruling::kStop;
    if (weapon_.on_hit == OnHit::kBounce) return Ruling::kDeflect;
    if (material_.ricochet_angle > 0 && !is_back_of_solid() && approach_ >= kMinRicochetSpeed &&
        approach_ < length(relative_) * math::sin(math::radians(material_.ricochet_angle))) {
      return Ruling::kDeflect;
    }
    return can_enter() ? Ruling::kCarryOn : Ruling::kStop;
  }

  [[nodiscard]] Outcome stop(StopReason reason) const {
    projectile_.stop(reason, arrival_, arrival_.velocity, contact_);
    return kEnded;
  }

  [[nodiscard]] Outcome detonate(const Motion& motion) const {
    projectile_.wound(contact_, projectile_.energy_at(length(motion.velocity)));
    projectile_.report(EventKind::kDetonate, motion, motion.velocity, contact_);
    return kEnded;
  }

  [[nodiscard]] Outcome break_through(double speed) const {
    const Motion after{arrival_.age, arrival_.position, normalized(arrival_.velocity) * speed};
    projectile_.report(EventKind::kBreak, after, arrival_.velocity, contact_);
    return is_armed() ? detonate(after) : resume(after.velocity);
  }

  [[nodiscard]] Outcome pass_through() const {
    if (contact_.is_target()) {
      projectile_.find_victim(contact_.target)->is_ignored = true;
    } else {
      projectile_.career.ignored_object = contact_.object;
    }
    return {Outcome::Kind::kContinues};
  }

  [[nodiscard]] Outcome ricochet() const {
    return projectile_.spend_contact(arrival_.age) ? deflect(rebound()) : stop(StopReason::kLimit);
  }

  [[nodiscard]] Outcome bounce() const {
    // Nothing can rest on a target, which may walk off. What is too slow to bounce sinks past it.
    if (contact_.is_target() && approach_ < kMinBounceSpeed) return pass_through();
    projectile_.career.is_near_surface = true;
    if (!projectile_.spend_contact(arrival_.age)) {
      // Holding still gets it out of no target's way: that would strike it again, and for ever.
      return contact_.is_target() ? pass_through() : Outcome{Outcome::Kind::kHolds, arrival_};
    }
    if (contact_.is_target() || approach_ * restitution_on(weapon_, material_) >= kMinBounceSpeed) {
      return deflect(rebound());
    }
    const Vec3 velocity = settled_velocity(projectile_, arrival_);
    if (approach_ >= kMinBounceSpeed) return deflect(velocity);
    projectile_.unreported_change = projectile_.unreported_change + (velocity - arrival_.velocity);
    return resume(velocity);
  }

  /// The normal impulse is j = (1 + e)·|v_n| / (1/m + 1/M), and friction takes up to μ·j.
  [[nodiscard]] Vec3 rebound() const {
    const double share = 1 / (1 + weapon_.mass / meeting_.other_mass.value_or(kInfinity));
    const double kick = (1 + restitution_on(weapon_, material_)) * std::max(approach_, 0.0) * share;
    const Vec3 sliding = relative_ + contact_.normal * approach_;
    const double braking = std::min(weapon_.friction * material_.friction * kick, length(sliding));
    return arrival_.velocity + contact_.normal * kick - normalized(sliding) * braking;
  }

  [[nodiscard]] Outcome deflect(const Vec3& velocity) const {
    const double lost =
        projectile_.energy_at(length(arrival_.velocity)) - projectile_.energy_at(length(velocity));
    projectile_.wound(contact_, std::max(lost, 0.0));
    projectile_.report(EventKind::kDeflect, {arrival_.age, arrival_.position, velocity},
                       arrival_.velocity, contact_);
    return resume(velocity);
  }

  // A point backs up the way it came, which cannot put it through a neighbouring face as lifting it
  // could. A sphere may leave from where it touches.
  [[nodiscard]] Outcome resume(const Vec3& velocity) const {
    Motion motion{arrival_.age, arrival_.position, velocity};
    if (weapon_.collision_radius() == 0) {
      const Ray ray = meeting_.leg.ray();
      const double back = std::min(meeting_.fraction, 1.0) - clearance_along(ray, contact_.normal);
      motion.position = ray.at(std::max(back, 0.0));
    }
    return {Outcome::Kind::kFlies, motion};
  }

  const Projectile& projectile_;
  const Weapon& weapon_;
  const Meeting& meeting_;
  const Contact& contact_;
  const Material& material_;
  Motion arrival_;
  Vec3 relative_;
  double approach_;
};

}  // namespace

Outcome meet(const Projectile& projectile, const Meeting& meeting) {
  return Encounter(projectile, meeting).resolve();
}

}  // namespace truearc
