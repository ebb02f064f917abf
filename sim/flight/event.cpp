#include "sim/flight/event.hpp"

#include "sim/flight/projectile.hpp"
#include "sim/math/hash.hpp"

namespace truearc {
namespace {

/// An event without padding or tag.
struct DigestRecord {
  EventKind kind;
  StopReason reason;
  MaterialId material;
  ObjectId object;
  Motion motion;
  Vec3 impulse;
  Vec3 normal;
};
static_assert(sizeof(DigestRecord) == 8 + 13 * sizeof(double));
static_assert(sizeof(Damage) == 24 + 3 * sizeof(double), "It has no padding.");

}  // namespace

constinit const Event kBlankEvent{};

std::string_view name_of(EventKind kind) {
  constexpr std::array kNames{"launch", "enter", "exit", "deflect", "stop",     "expire",
                              "break",  "rest",  "hit",  "blast",   "detonate", "near_miss"};
  return name_in(kNames, raw(kind));
}

std::string_view name_of(StopReason reason) {
  constexpr std::array kNames{"none", "blocked", "embedded", "backface", "limit"};
  return name_in(kNames, raw(reason));
}

std::string_view name_of(OrderKind kind) {
  constexpr std::array kNames{"detonate", "steer", "cancel"};
  return name_in(kNames, raw(kind));
}

std::uint64_t digest_of(std::span<const Event> events, std::uint64_t seed) {
  for (const Event& event : events) {
    const Contact contact = event.contact.value_or(Contact{});
    const DigestRecord record{
        event.kind,   event.reason,  contact.material, contact.collider.object,
        event.motion, event.impulse, contact.normal};
    seed = hash_bytes(std::as_bytes(std::span(&record, 1)), seed);
    if (event.damage.target == kNobody && !contact.collider.is_target()) continue;
    const std::array<std::uint32_t, 2> met{raw(contact.collider.target), raw(contact.sub_shape)};
    seed = hash_bytes(std::as_bytes(std::span(met)), seed);
    Damage damage = event.damage;
    if (event.kind == EventKind::kHit) damage.distance = 0;
    seed = hash_bytes(std::as_bytes(std::span(&damage, 1)), seed);
  }
  return seed;
}

}  // namespace truearc
