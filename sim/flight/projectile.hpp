#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/flight/burst.hpp"
#include "sim/flight/collision_scene.hpp"
#include "sim/flight/event.hpp"
#include "sim/flight/motion.hpp"

namespace truearc {

/// A hit that is not final yet: a projectile's latest pass through or off one target.
struct PendingHit {
  Event hit;
  std::uint64_t parts_met = 0;      ///< One bit for each part.
  std::uint64_t parts_touched = 0;  ///< Those that the projectile has not been seen to leave.
  bool has_left = false;            ///< The pass is over, so the next touch is a new hit.
  bool is_reported = false;
  bool is_ignored = false;  ///< Until the projectile is out of its reach.
};

/// One projectile's pending hits, in the order of their first contacts.
enum class PendingHitList : std::uint32_t { kEmpty = UINT32_MAX };

/// Every projectile's list. They share their links and use them again, so a hit need not allocate.
class PendingHitLists {
 public:
  /// Pointers and references to pending hits last until the next `add`.
  [[nodiscard]] PendingHit* find(PendingHitList list, TargetId target);
  PendingHit& add(PendingHitList& list, const PendingHit& pending_hit);
  void clear(PendingHitList& list);

  template <typename Visitor>
  void for_each(PendingHitList list, Visitor visit) {
    for (; list != PendingHitList::kEmpty; list = links_[raw(list)].next) {
      visit(links_[raw(list)].pending_hit);
    }
  }

 private:
  struct Link {
    PendingHit pending_hit;
    PendingHitList next = PendingHitList::kEmpty;
  };

  [[nodiscard]] PendingHitList& end_of(PendingHitList& list);

  std::vector<Link> links_;
  PendingHitList unused_ = PendingHitList::kEmpty;
};

/// A round caught between two mirrors would otherwise never finish its step.
inline constexpr int kMaxContactsPerStep = 256;
/// Nor would a grenade wedged in a corner.
inline constexpr int kMaxBouncesPerStep = 32;
/// A projectile that passes a face freely, as in a bush or along a wall, looks at the faces around
/// it. One that is sunk in a detailed level could do that without end.
inline constexpr std::size_t kMaxFacesPerStep = 8192;

extern const Event kBlankEvent;

/// Appends an event with no contact or damage. It is filled in where it lies, since building one
/// and then copying it is much slower.
inline Event& append_event(EventLog& events, const Tag& tag, EventKind kind, const Motion& motion,
                           const Vec3& impulse) {
  constexpr std::size_t kEventsAhead = 8;
  if (events.size() + kEventsAhead < events.capacity())
    prefetch(events.data()[events.size() + kEventsAhead]);
  Event& event = events.emplace_back(kBlankEvent);
  event.tag = tag;
  event.kind = kind;
  event.motion = motion;
  event.impulse = impulse;
  return event;
}

/// Targets are visited in no particular order, and events must come in one.
inline void sort_by_target(std::span<Event> events) {
  std::sort(events.begin(), events.end(),
            [](const Event& a, const Event& b) { return a.damage.target < b.damage.target; });
}

/// What projectiles tell the game, besides their events.
struct Reports {
  PendingHitLists pending_hits;
  ContactCallback callback;
  std::uint64_t limits_reached = 0;
  std::vector<Burst> bursts;  ///< Of this tick.
};

/// What a projectile carries from one segment to the next, besides its motion.
struct ProjectileRecord {
  static constexpr ObjectId kNoObject{UINT32_MAX};
  static constexpr std::uint32_t kLastStep = (1U << 18U) - 1;
  static constexpr std::uint32_t kMostFaces = (1U << 14U) - 1;
  static_assert(kMaxLifetime * kStepsPerSecond < kLastStep && kMaxFacesPerStep <= kMostFaces);

  Tag tag;
  Team team = kNoTeam;
  ObjectId ignored_object = kNoObject;
  PendingHitList pending_hits = PendingHitList::kEmpty;
  // The step in which these were counted.
  std::uint32_t contact_step : 18 = 0;
  std::uint32_t faces_in_step : 14 = 0;
  std::uint16_t contacts_in_step = 0;
  bool has_left_shooter : 1 = false;
  bool is_near_surface : 1 = false;
  bool is_resting : 1 = false;
  bool has_lit_fuse : 1 = false;  ///< Its time ends in a detonation.
  bool has_deflected : 1 = false;
  /// A sphere may overlap a surface, or lie against one, since it has not yet struck any squarely.
  bool may_overlap : 1 = true;
  /// It lies still, but an obstacle is moving nearby, so it is still stepped and swept.
  bool is_disturbed : 1 = false;
  bool is_launched_buried : 1 = false;  ///< Only until its first event, in the tick of its launch.
  bool has_caught_up : 1 = false;       ///< It meets the present poses, whatever its lag.
  bool is_ordered_to_end : 1 = false;   ///< By one of this tick's orders.
  std::chrono::duration<std::uint32_t, std::nano> lag{};  ///< Of the poses that its shooter saw.

  /// Whether it has nothing to do until it is woken.
  [[nodiscard]] bool is_asleep() const { return is_resting && !is_disturbed; }
  [[nodiscard]] bool has_pending_hits() const { return pending_hits != PendingHitList::kEmpty; }
};

/// Where a projectile has stuck.
struct Attachment {
  ShapeId shape;
  Contact contact;  ///< Its normal, like the next, is in the shape's frame.
  Vec3 position;
  double age = 0;
};

/// What only some weapons' projectiles carry, besides their records.
struct RecordExtension {
  Lineage lineage;
  std::optional<Vec3> goal;  ///< That an order has steered it to.
  std::optional<Attachment> attachment;
  PendingHitList near_misses = PendingHitList::kEmpty;
  /// Where its earlier segments began since its last contact, for a late order to go back to.
  std::vector<Motion> trail;
};

/// Whether an object exists at a time, for one projectile.
inline bool can_meet(const CollisionScene& scene, const ProjectileRecord& record, ObjectId object,
                     double time) {
  return object != record.ignored_object &&
         scene.state.is_present(object, time, raw(record.tag.shot));
}

/// A contact with the level, a mover or a target, and how the other party moves there.
struct Touch {
  Contact contact;
  Vec3 velocity;
  std::optional<double> mass;  ///< Without it, the other party is immovable.
  bool is_front = true;
  ShapeId shape;
  bool is_part_of_world = true;  ///< It is the level, a mover or an obstacle.
  double error = 0;              ///< How many metres behind the face a graze may have been placed.
};

/// One projectile and its surroundings, as the scalar laws of contact see them.
struct Projectile {
  ProjectileRecord& record;
  RecordExtension* extension;  ///< Null unless its weapon needs one.
  const Weapon& weapon;
  double launch_time;  ///< Its shot's.
  double& end_age;
  double& path;   ///< Flown before the current segment.
  TargetId lock;  ///< What it homes on.
  CollisionScene& scene;
  Reports& reports;
  EventLog& events;
  Vec3& unreported_change;  ///< Of velocity, by forces too gentle for an event. For the ledger.

  [[nodiscard]] const Material& material_of(const Contact& contact) const {
    return scene.world.material(contact.material);
  }
  [[nodiscard]] Contact contact_at(const Crossing& crossing, const Vec3& centre) const;
  [[nodiscard]] double energy_at(double speed) const { return weapon.mass * speed * speed / 2; }
  [[nodiscard]] Vec3 gravity() const {
    return weapon.is_instant ? Vec3{} : scene.air.gravity * weapon.gravity_scale;
  }
  /// Whether a contact would set off its impact fuse, this many metres beyond its `path`.
  [[nodiscard]] bool is_armed(double further) const {
    return weapon.impact_fuse && path + further >= weapon.arming_distance;
  }

  [[nodiscard]] double birth_age() const {
    return extension == nullptr ? 0 : extension->lineage.birth_age;
  }
  /// An instant shot is followed by its age as any other is, but no time passes in the world.
  [[nodiscard]] double elapsed(double age) const { return weapon.is_instant ? birth_age() : age; }
  /// A motion as its events give it.
  [[nodiscard]] Motion reported(const Motion& motion) const {
    return {elapsed(motion.age), motion.position, motion.velocity};
  }

  [[nodiscard]] double age_at(Instant time) const { return to_seconds(time) - launch_time; }
  /// An order is for the projectiles that are in flight at its time. A cancel that comes late also
  /// ends the children that have been launched since.
  [[nodiscard]] bool obeys(const Order& order) const {
    const bool is_child = extension != nullptr && extension->lineage.fired != record.tag.weapon;
    if (!is_child) return age_at(order.time) >= -kTimeTolerance;
    return order.kind == OrderKind::kCancel || age_at(order.time) > birth_age() + kTimeTolerance;
  }

  /// It meets the poses of this time plus what has elapsed.
  [[nodiscard]] double pose_origin() const {
    return record.has_caught_up ? launch_time : view_time();
  }
  [[nodiscard]] double pose_time(double age) const { return pose_origin() + elapsed(age); }
  /// `WorldState::motion_at`, for one of its ages. To an instant shot, everything stands still.
  [[nodiscard]] TargetMotion motion_of(const Target& target, double age) const {
    TargetMotion motion = scene.state.motion_at(target, pose_time(age));
    if (weapon.is_instant) motion.freeze_at(pose_time(age));
    return motion;
  }
  /// The time of the poses that its shooter saw as it fired.
  [[nodiscard]] double view_time() const { return launch_time - to_seconds(record.lag); }

  /// Whether a target had left before the time that the shooter saw, so that it cannot be met.
  [[nodiscard]] bool is_too_late_for(const Target& target) const {
    return view_time() > target.departure();
  }

  /// Whether a target is a teammate that the rules keep it from hurting.
  [[nodiscard]] bool is_friendly(const Target& target) const {
    return record.team != kNoTeam && record.team == target.team &&
           target.id() != record.tag.shooter && scene.friendly_fire != FriendlyFire::kHit;
  }
  [[nodiscard]] PendingHit* find_pending_hit(TargetId target) const {
    return reports.pending_hits.find(record.pending_hits, target);
  }

  /// Whether an object exists at that age, for this projectile.
  [[nodiscard]] bool can_meet(ObjectId object, double age) const {
    return truearc::can_meet(scene, record, object, launch_time + elapsed(age));
  }
  [[nodiscard]] bool can_meet(TriangleId triangle, double age) const {
    return can_meet(scene.world.surface(triangle).object, age);
  }
  [[nodiscard]] bool is_stopped_by(MaterialId material) const {
    return (scene.world.material(material).blocks & weapon.layer) != 0;
  }
  /// Has it pass through what it has just met, unhindered.
  void ignore(const Collider& collider) const;
  /// Counts a contact, and returns false if it is one too many for its step.
  [[nodiscard]] bool spend_contact(double age) const;
  /// Counts faces that it has looked at, and returns false if they are too many for its step.
  [[nodiscard]] bool spend_faces(std::size_t faces, double age) const;
  [[nodiscard]] Ruling rule_on(const Motion& arrival, const Contact& contact, Ruling ruling) const;

  /// Breaks what it has met, if it has the energy along the normal, and returns the speed left.
  /// Velocities are as that sees them.
  [[nodiscard]] std::optional<double> shatter(const Contact& contact, const Motion& arrival) const;
  /// Takes away what a surface is part of, as its material has it.
  void break_off(const Surface& surface, double age) const;
  /// If the contact is with a target, notes its part for the hit. A return begins a new hit. It is
  /// `further` metres beyond its `path`.
  void strike(const Contact& contact, const Motion& arrival, double further = 0) const;
  /// If the contact is with a target, adds to the energy that the hit reports.
  void add_damage(const Contact& contact, double energy) const;

  /// Reports an event in which the velocity fell from `before` to that of `motion`.
  void report(EventKind kind, const Motion& motion, const Vec3& before,
              const std::optional<Contact>& contact) const;
  /// Reports the end at `motion`'s place and age. What it has met moves at `other_velocity`, and is
  /// handed the momentum of `before` relative to that.
  void stop(StopReason reason, const Motion& motion, const Vec3& before, const Contact& contact,
            const Vec3& other_velocity = {}) const;
  [[nodiscard]] EventKind timed_ending() const {
    return record.has_lit_fuse ? EventKind::kDetonate : EventKind::kExpire;
  }
  /// Reports the end of its time.
  void run_out(const Motion& motion, const Vec3& before) const;
};

inline Contact Projectile::contact_at(const Crossing& crossing, const Vec3& centre) const {
  const Surface surface = scene.world.surface(crossing.triangle);
  return {scene.world.contact_normal(crossing, centre, weapon.collision_radius()),
          {surface.object},
          {},
          surface.material};
}

/// What a projectile does next.
struct Outcome {
  enum class Kind : std::uint8_t {
    kFlies,      ///< A new segment begins at `resume`.
    kContinues,  ///< The same segment goes on.
    kHolds,      ///< It stays at `resume` for the rest of the step.
    kRests,      ///< It stays at `resume` until something wakes it.
    kSticks,     ///< It goes with its attachment from `resume` on.
    kPenetrates,
    kEnded,
  };
  Kind kind;
  Motion resume{};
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
