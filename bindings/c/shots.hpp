#pragma once

#include "bindings/c/boundary.hpp"
#include "sim/flight/preview.hpp"

/// Shots, events and previews, between the C structs and ours. Matches and clients share them.
namespace truearc::capi {

inline Vec3 from_c(const truearc_vec3& v) { return {v.x, v.y, v.z}; }
inline truearc_vec3 to_c(const Vec3& v) { return {v.x, v.y, v.z}; }
inline std::uint32_t to_c(MaterialId id) { return id == kNoMaterial ? TRUEARC_NONE : raw(id); }

/// Each part must be within ±`limit`.
Vec3 checked_vector(std::string_view name, const truearc_vec3& v, double limit);
WeaponId checked_weapon(const Rules& rules, std::uint32_t weapon);
/// It checks only the weapon.
inline Launch launch_of(const Rules& rules, const truearc_shot& shot) {
  return {checked_weapon(rules, shot.weapon),
          from_c(shot.from),
          from_c(shot.direction),
          from_c(shot.shooter_velocity),
          shot.power,
          shot.cook,
          TargetId{shot.lock}};
}
Launch checked_launch(const Rules& rules, const Launch& launch);
Launch checked_launch(const Rules& rules, const truearc_shot& shot);
void set_launch(truearc_shot& shot, const Launch& launch);
/// It leaves the time as it is.
Order checked_order(const truearc_order& order);

// Events, contacts and projectiles name these fields alike.

template <typename Struct>
void set_flight(Struct& c, const Tag& tag, const Motion& motion) {
  c.shot = raw(tag.shot);
  c.shooter = raw(tag.shooter);
  c.weapon = raw(tag.weapon);
  c.pellet = tag.pellet;
  c.age = motion.age;
  c.position = to_c(motion.position);
  c.velocity = to_c(motion.velocity);
}

template <typename Struct>
void set_contact(Struct& c, const std::optional<Contact>& contact) {
  c.material = c.object = c.target = c.part = TRUEARC_NONE;
  if (!contact) return;
  c.normal = to_c(contact->normal);
  c.material = to_c(contact->material);
  c.target = raw(contact->collider.target);
  if (contact->collider.is_target()) {
    c.part = raw(contact->sub_shape);
  } else {
    c.object = raw(contact->collider.object);
  }
}

extern const truearc_event kBlankCEvent;

/// Copying a blank event is much quicker than zeroing one.
inline truearc_event event_to_c(const Event& event, std::int64_t tick = 0) {
  const Damage& damage = event.damage;
  truearc_event c = kBlankCEvent;
  c.kind = raw(event.kind);
  c.reason = raw(event.reason);
  c.tick = tick;
  c.impulse = to_c(event.impulse);
  set_flight(c, event.tag, event.motion);
  set_contact(c, event.contact);
  if (damage.target == kNobody) return c;
  c.target = raw(damage.target);
  c.energy = damage.energy;
  (event.kind == EventKind::kHit ? c.path : c.distance) = damage.distance;
  c.exposure = damage.exposure;
  for (const PartId part : damage.parts.ids()) c.parts[c.part_count++] = raw(part);
  return c;
}

/// The same for a sighting or an arc's mark, whose contact names no collider.
truearc_event outline_to_c(const Event& event);
void write_projectiles(std::span<const ProjectileState> states,
                       OutputArray<truearc_projectile> output, std::size_t* count);

/// A caller's truearc_preview, checked.
class PreviewOutput {
 public:
  explicit PreviewOutput(truearc_preview* theirs);

  [[nodiscard]] PreviewOptions options() const;
  void write(const Preview& preview);

  /// For a flight that is known in another form. It has `events_in_all`, listed or not.
  template <typename Points, typename Events, typename PointConverter, typename EventConverter>
  void write(const Points& points, PointConverter point_to_c, const Events& events,
             EventConverter convert_event, std::size_t events_in_all) {
    ours.point_count = static_cast<std::uint32_t>(points_.fill(points, point_to_c));
    ours.event_count = static_cast<std::uint32_t>(events_.fill(events, convert_event));
    ours.events_left_out = static_cast<std::uint32_t>(events_in_all - ours.event_count);
    write_back(ours, theirs_);
  }

  truearc_preview ours;

 private:
  truearc_preview* theirs_;
  OutputArray<truearc_point> points_;
  OutputArray<truearc_event> events_;
};

}  // namespace truearc::capi
