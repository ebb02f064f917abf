#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/flight/motion.hpp"
#include "sim/flight/rules.hpp"
#include "sim/world/mesh.hpp"

namespace truearc {

/// Chosen by whoever fires, and handed back in events and states.
enum class ShotId : std::uint32_t {};
enum class ShooterId : std::uint32_t {};

/// Which projectile an event or state is about.
struct Tag {
  ShotId shot{};
  ShooterId shooter{};
  WeaponId weapon{};

  friend bool operator==(const Tag&, const Tag&) = default;
};

/// The numbers are hashed and sent, so new kinds go at the end.
enum class EventKind : std::uint8_t { kLaunch, kEnter, kExit, kDeflect, kStop, kExpire };
enum class StopReason : std::uint8_t { kNone, kBlocked, kEmbedded, kBackface, kLimit };

/// What a projectile met.
struct Contact {
  Vec3 normal;  ///< Faces the arriving projectile.
  ObjectId object{};
  MaterialId material{};

  friend bool operator==(const Contact&, const Contact&) = default;
};

struct Event {
  Tag tag;
  EventKind kind{};
  StopReason reason = StopReason::kNone;
  Motion motion;  ///< The velocity is the one just after the event.
  Vec3 impulse;   ///< What the other party receives.
  std::optional<Contact> contact;

  /// Every projectile has exactly one ending.
  [[nodiscard]] bool is_ending() const {
    return kind == EventKind::kStop || kind == EventKind::kExpire;
  }
  friend bool operator==(const Event&, const Event&) = default;
};

using EventLog = std::vector<Event>;

std::string_view name_of(EventKind kind);
std::string_view name_of(StopReason reason);

/// Hashes every bit of the events but their tags, so a preview and its flight have one digest.
/// docs/protocol.md gives the layout.
std::uint64_t digest_of(std::span<const Event> events, std::uint64_t seed = 0);

}  // namespace truearc
