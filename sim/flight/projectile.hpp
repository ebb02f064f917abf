#pragma once

#include <cstdint>
#include <optional>

#include "sim/flight/event.hpp"
#include "sim/world/sweeper.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// A round caught between two mirrors would otherwise never finish its step.
inline constexpr int kMaxContactsPerStep = 256;

/// Counts one projectile's contacts within each of its steps.
class ContactBudget {
 public:
  /// Returns false if this contact is one too many.
  [[nodiscard]] bool spend(double age) {
    const auto step = static_cast<std::uint32_t>(step_number(age));  // Lifetimes are limited.
    spent_ = step == step_ ? spent_ + 1 : 1;
    step_ = step;
    return spent_ <= kMaxContactsPerStep;
  }

 private:
  std::uint32_t step_ = 0;
  int spent_ = 0;
};

/// One projectile and its surroundings, as the scalar laws of contact see them.
struct Projectile {
  const Tag& tag;
  const Weapon& weapon;
  ContactBudget& budget;
  const World& world;
  Sweeper& sweeper;
  EventLog& events;

  [[nodiscard]] const Material& material_of(const Contact& contact) const {
    return world.material(contact.material);
  }

  [[nodiscard]] Contact contact_at(const Crossing& crossing, const Vec3& centre) const {
    const Surface& surface = world.surface(crossing.triangle);
    return {world.contact_normal(crossing, centre, weapon.radius), surface.object,
            surface.material};
  }

  /// Reports an event in which the velocity fell from `before` to that of `motion`.
  void report(EventKind kind, const Motion& motion, const Vec3& before,
              const std::optional<Contact>& contact) const {
    const Vec3 impulse = (before - motion.velocity) * weapon.mass;
    events.push_back({tag, kind, StopReason::kNone, motion, impulse, contact});
  }

  /// Reports the end at `motion`'s place and age, with all the momentum of `before` handed over.
  void stop(StopReason reason, const Motion& motion, const Vec3& before,
            const Contact& contact) const {
    report(EventKind::kStop, {motion.age, motion.position, {}}, before, contact);
    events.back().reason = reason;
  }
};

/// What a projectile does next.
struct Outcome {
  enum class Kind : std::uint8_t { kFlies, kPenetrates, kEnded };
  Kind kind;
  Motion resume{};  ///< Where its next leg begins, if it flies.
};

/// How far off a face, in metres, a flight resumes after a contact, so that the next sweep does
/// not meet that face again. It only ever moves over line that a sweep has found empty.
inline constexpr double kClearance = 4 * kOnFace;

/// The fraction of `ray` over which it moves kClearance away from a plane, but at most 1 mm.
inline double clearance_along(const Ray& ray, const Vec3& normal) {
  constexpr double kLongest = 1e-3;
  return kClearance /
         std::max(std::abs(dot(ray.delta, normal)), length(ray.delta) * (kClearance / kLongest));
}

}  // namespace truearc
