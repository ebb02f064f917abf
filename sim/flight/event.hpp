#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/flight/rules.hpp"

namespace truearc {

/// Chosen by whoever fires, and handed back in events and states.
enum class ShotId : std::uint32_t {};

/// How long poses and world changes are remembered, for late shots to meet.
inline constexpr Duration kHistory = std::chrono::seconds{1};

/// One pull of a trigger.
struct Shot {
  ShotId id{};
  TargetId shooter = kNobody;
  Launch launch;
  Instant time{};          ///< It may fall between ticks. A past one catches up in the next tick.
  std::uint64_t seed = 0;  ///< For the spread.
  Team team = kNoTeam;
  /// How old the poses were that its shooter saw, up to `kHistory`. Its weapon's `rewind` says for
  /// how long it meets those.
  Duration lag{};
  std::optional<float> spread;  ///< In place of its weapon's, from 0 to 180 degrees.

  friend bool operator==(const Shot&, const Shot&) = default;
};

/// The numbers are stored and sent, so new kinds go at the end.
enum class OrderKind : std::uint8_t { kDetonate, kSteer, kCancel };

/// A command to every projectile that a shot has in flight.
struct Order {
  ShotId shot{};
  OrderKind kind{};
  Instant time{};  ///< It may fall between ticks.
  Vec3 at;         ///< The point to steer to.

  friend bool operator==(const Order&, const Order&) = default;
};

inline bool is_valid(const Order& order) {
  return order.kind <= OrderKind::kCancel && is_within(order.at, kMaxCoordinate);
}

/// Whether a weapon's shooter may give it such an order. A host may give any.
inline bool takes_order(const auto& weapon, OrderKind kind) {
  return kind == OrderKind::kDetonate ? weapon.has_remote_detonation
         : kind == OrderKind::kSteer  ? weapon.is_steerable
                                      : weapon.is_cancellable;
}

struct Motion {
  double age = 0;  ///< Seconds since launch.
  Vec3 position;
  Vec3 velocity;

  friend bool operator==(const Motion&, const Motion&) = default;
};

/// Which projectile an event or state is about.
struct Tag {
  ShotId shot{};
  TargetId shooter = kNobody;
  WeaponId weapon{};         ///< A burst's child has its own.
  std::uint16_t pellet = 0;  ///< A burst's children are numbered after the shot's pellets.

  friend bool operator==(const Tag&, const Tag&) = default;
};

struct ProjectileState {
  Tag tag;
  Motion motion;

  friend bool operator==(const ProjectileState&, const ProjectileState&) = default;
};

/// The numbers are hashed and sent, so new kinds go at the end.
enum class EventKind : std::uint8_t {
  kLaunch,
  kEnter,
  kExit,
  kDeflect,
  kStop,
  kExpire,
  kBreak,
  kRest,
  kHit,
  kBlast,
  kDetonate,
  kNearMiss
};
/// A set of kinds of event: bit k is for kind k.
using EventMask = std::uint32_t;
constexpr EventMask mask_of(EventKind kind) {
  return raw(kind) < 32 ? EventMask{1} << raw(kind) : 0;
}

enum class StopReason : std::uint8_t { kNone, kBlocked, kEmbedded, kBackface, kLimit };

/// Something that a projectile can meet: a target, or else one of the level's objects.
struct Collider {
  ObjectId object{};
  TargetId target = kNobody;

  [[nodiscard]] bool is_target() const { return target != kNobody; }

  friend bool operator==(const Collider&, const Collider&) = default;
};

/// What a projectile met.
struct Contact {
  Vec3 normal;  ///< Faces the arriving projectile.
  Collider collider;
  PartId sub_shape{};  ///< Which of a target's hitboxes it met. For an object, 0.
  MaterialId material{};

  friend bool operator==(const Contact&, const Contact&) = default;
};

/// The first parts that a projectile met, in order.
class PartList {
 public:
  static constexpr std::size_t kCapacity = 19;

  void add(PartId part) {
    if (count_ < kCapacity) parts_[count_++] = part;
  }
  [[nodiscard]] std::span<const PartId> ids() const { return std::span(parts_).first(count_); }
  friend bool operator==(const PartList&, const PartList&) = default;

 private:
  std::array<PartId, kCapacity> parts_{};
  std::uint8_t count_ = 0;
};

/// What a hit, a blast or a near miss did to a target.
struct Damage {
  TargetId target = kNobody;
  PartList parts;     ///< Of a hit.
  double energy = 0;  ///< That a hit left in the target, in joules.
  /// From a blast or a near miss to the target's nearest surface. For a hit, the path flown to it.
  double distance = 0;
  double exposure = 0;  ///< The share of the target that a blast can see.

  friend bool operator==(const Damage&, const Damage&) = default;
};

struct Event {
  Tag tag;
  EventKind kind{};
  StopReason reason = StopReason::kNone;
  Motion motion;  ///< The velocity is the one just after the event.
  Vec3 impulse;   ///< What the other party receives.
  std::optional<Contact> contact;
  Damage damage;

  [[nodiscard]] MaterialId material() const { return contact ? contact->material : kNoMaterial; }
  /// Every projectile has exactly one ending, and it is its last event.
  [[nodiscard]] bool is_ending() const {
    return kind == EventKind::kStop || kind == EventKind::kExpire || kind == EventKind::kDetonate;
  }
  [[nodiscard]] bool is_hit_or_blast() const {
    return kind == EventKind::kHit || kind == EventKind::kBlast;
  }
  [[nodiscard]] bool has_damage() const {
    return is_hit_or_blast() || kind == EventKind::kNearMiss;
  }
  /// A blast's `break` is where the thing broke, and has no velocity and no impulse.
  [[nodiscard]] bool is_blast_break() const {
    return kind == EventKind::kBreak && motion.velocity == Vec3{} && impulse == Vec3{};
  }
  /// Whether it is the next corner of its projectile's path. Damage is told after the fact.
  [[nodiscard]] bool is_on_path() const { return !has_damage() && !is_blast_break(); }
  friend bool operator==(const Event&, const Event&) = default;
};

using EventLog = std::vector<Event>;

enum class Ruling : std::uint8_t { kDeflect, kCarryOn, kStop };

struct ContactQuery {
  Tag tag;
  Motion arrival;
  Contact contact;
  Ruling ruling;  ///< What the data says.
};

/// Lets a game overrule a contact. It must not call the match. To carry on where the data would
/// not is to pass through that object or target unhindered. Inside matter, to deflect is to stop.
using ContactCallback = std::function<Ruling(const ContactQuery&)>;

/// The name at an index, or "unknown" for a value that a later server has sent.
inline std::string_view name_in(std::span<const char* const> names, std::size_t index) {
  return index < names.size() ? names[index] : "unknown";
}
std::string_view name_of(EventKind kind);
std::string_view name_of(StopReason reason);
std::string_view name_of(OrderKind kind);

/// Hashes every bit of the events but their tags and a hit's path, so a preview and its flight have
/// one digest. docs/protocol.md gives the layout.
std::uint64_t digest_of(std::span<const Event> events, std::uint64_t seed = 0);

}  // namespace truearc
