#include <server_generated.h>

#include "protocol/messages/wire.hpp"

namespace truearc {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

static_assert(raw(wire::EventKind::MAX) == raw(EventKind::kNearMiss));
static_assert(raw(wire::StopReason::MAX) == raw(StopReason::kLimit));
static_assert(raw(wire::Refusal::MAX) == raw(kLastRefusal));
static_assert(raw(wire::PoseFault::MAX) == raw(kLastPoseFault));
static_assert(raw(wire::Dismissal::MAX) == raw(kLastDismissal));
static_assert(raw(wire::TargetState::MAX) == raw(TargetState::kSpectator));
static_assert(sizeof(wire::State) == Snapshot::kStateBytes);
static_assert(sizeof(wire::Sighting) == Snapshot::kSightingBytes);

template <typename Body>
Offset<wire::ServerMessage> wrap(FlatBufferBuilder& builder, Offset<Body> body) {
  return wire::CreateServerMessage(builder, wire::ServerBodyTraits<Body>::enum_value, body.Union());
}

wire::State to_state(const ProjectileState& state) {
  const auto& [tag, motion] = state;
  return {raw(tag.shot), raw(tag.shooter),           raw(tag.weapon),
          tag.pellet,    to_floats(motion.position), to_floats(motion.velocity)};
}

wire::Sighting to_sighting(const Event& event) {
  return {raw(event.tag.shot),
          raw(event.tag.shooter),
          raw(event.tag.weapon),
          raw(event.material()),
          static_cast<wire::EventKind>(event.kind),
          event.tag.pellet,
          to_floats(event.motion.position),
          to_floats(event.contact ? event.contact->normal : event.motion.velocity)};
}

wire::Mark to_mark(const Event& event) {
  return {static_cast<wire::EventKind>(event.kind),
          static_cast<wire::StopReason>(event.reason),
          raw(event.material()),
          event.motion.age,
          to_doubles(event.motion.position),
          to_doubles(event.motion.velocity)};
}

// FlatBuffers 2.0's CreateUninitializedVectorOfStructs would save the copy, but it pads to the
// struct's size instead of its alignment.
template <typename Item, typename Struct>
auto write_structs(FlatBufferBuilder& builder, const std::vector<Item>& items,
                   Struct (*convert)(const Item&)) {
  std::array<Struct, kMaxPayloadBytes / sizeof(Struct)> structs;
  for (std::size_t i = 0; i < items.size(); ++i) structs.at(i) = convert(items[i]);
  return builder.CreateVectorOfStructs(structs.data(), items.size());
}

Offset<wire::Event> write_event(FlatBufferBuilder& builder, const Event& event,
                                Instant launch_time) {
  const Contact contact = event.contact.value_or(Contact{});
  const wire::Vec3d position = to_doubles(event.motion.position);
  const wire::Vec3d velocity = to_doubles(event.motion.velocity);
  const wire::Vec3d impulse = to_doubles(event.impulse);
  const wire::Vec3d normal = to_doubles(contact.normal);
  const Damage& damage = event.damage;
  const std::span parts = damage.parts.ids();
  const auto part_list =
      parts.empty()
          ? 0
          : builder.CreateVector(reinterpret_cast<const std::uint8_t*>(parts.data()), parts.size());
  return wire::CreateEvent(
      builder, raw(event.tag.shot), raw(event.tag.weapon), static_cast<wire::EventKind>(event.kind),
      static_cast<wire::StopReason>(event.reason), event.motion.age, &position, &velocity, &impulse,
      event.contact ? &normal : nullptr, raw(contact.material), raw(contact.collider.object),
      raw(event.tag.shooter), event.tag.pellet,
      raw(contact.collider.is_target() ? contact.collider.target : damage.target),
      raw(contact.sub_shape), part_list, damage.energy, damage.distance, damage.exposure,
      launch_time.count());
}

/// The values of a Verdict's `refusal` never grow, since a client may drop a message that holds one
/// which it does not know.
Refusal general_reason(Refusal cause) {
  switch (cause) {
    case Refusal::kBadCook: return Refusal::kBadLaunch;
    case Refusal::kBadLock:
    case Refusal::kBadShot:
    case Refusal::kBadBody:
    case Refusal::kBadSeat: return Refusal::kBadTarget;
    case Refusal::kTeleported: return Refusal::kBadEye;
    case Refusal::kHostBehind:
    case Refusal::kClientBehind: return Refusal::kOverloaded;
    case Refusal::kBadOrder:
    case Refusal::kDead:
    case Refusal::kFrozen:
    case Refusal::kNoAmmo: return Refusal::kWeaponNotHeld;
    case Refusal::kReloading: return Refusal::kTooSoon;
    case Refusal::kRoundOver: return Refusal::kBadTime;
    default: return cause;
  }
}

Offset<wire::Verdict> write_verdict(FlatBufferBuilder& builder, const Verdict& verdict) {
  const Refusal cause = verdict.refusal.value_or(Refusal{});
  const Refusal general = general_reason(cause);
  const auto [position, contact] = verdict.hit.value_or(RayHit{});
  const wire::RayHit hit(to_doubles(position), to_floats(contact.normal),
                         raw(contact.collider.object), raw(contact.collider.target),
                         raw(contact.material), raw(contact.sub_shape));
  return wire::CreateVerdict(builder, raw(verdict.request), static_cast<wire::Refusal>(general),
                             raw(verdict.shot), verdict.launch_time.count(), verdict.seed,
                             static_cast<wire::Refusal>(cause == general ? Refusal{} : cause),
                             verdict.hit ? &hit : nullptr);
}

}  // namespace

Bytes Encoder::encode(const WeaponInfo& weapon) {
  Builder& builder = builder_->fresh();
  const auto name = builder.CreateString(weapon.name);
  const auto body = wire::CreateWeaponInfo(
      builder, name, weapon.rate, weapon.min_power, weapon.lifetime, weapon.is_held, weapon.pellets,
      weapon.spread, weapon.fuse, weapon.homes, weapon.is_cookable, weapon.cooldown_group,
      weapon.draw_time, weapon.is_instant, weapon.has_remote_detonation, weapon.is_steerable,
      weapon.is_cancellable, weapon.lock_cone, weapon.proximity);
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const WeaponUserData& piece) {
  Builder& builder = builder_->fresh();
  const auto bytes =
      builder.CreateVectorScalarCast<std::uint8_t>(piece.text.data(), piece.text.size());
  return builder.finish(
      wrap(builder, wire::CreateWeaponUserData(builder, raw(piece.weapon), bytes)));
}

Bytes Encoder::encode(const MaterialInfo& material) {
  Builder& builder = builder_->fresh();
  const auto name = builder.CreateString(material.name);
  return builder.finish(wrap(builder, wire::CreateMaterialInfo(builder, name)));
}

Bytes Encoder::encode(const PartInfo& part) {
  Builder& builder = builder_->fresh();
  const auto name = builder.CreateString(part.name);
  return builder.finish(wrap(builder, wire::CreatePartInfo(builder, name)));
}

Bytes Encoder::encode(const BodyInfo& body) {
  Builder& builder = builder_->fresh();
  const auto name = builder.CreateString(body.name);
  const auto parts = builder.CreateVectorOfStrings(body.parts);
  const auto bones = builder.CreateVectorOfStrings(body.bones);
  const auto joints = builder.CreateVectorOfStrings(body.joints);
  const auto clips = builder.CreateVectorOfStrings(body.clips);
  const auto lengths = builder.CreateVector(body.clip_lengths);
  const wire::Vec3f eye = to_floats(body.eye);
  return builder.finish(
      wrap(builder, wire::CreateBodyInfo(builder, raw(body.body), name, parts, bones, joints, clips,
                                         lengths, body.is_obstacle, &eye)));
}

Bytes Encoder::encode(const WorldChange& change) {
  Builder& builder = builder_->fresh();
  const auto objects = builder.CreateVector<std::uint32_t>(
      change.objects.size(), [&](std::size_t i) { return raw(change.objects[i]); });
  const auto body =
      wire::CreateWorldChange(builder, change.time.count(), change.is_present, objects);
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const Welcome& welcome) {
  Builder& builder = builder_->fresh();
  const wire::Vec3f spawn = to_floats(welcome.spawn);
  const auto body = wire::CreateWelcome(
      builder, raw(welcome.player), welcome.simulation_version,
      static_cast<std::uint16_t>(welcome.tick_rate), &spawn, welcome.max_speed,
      welcome.max_fall_speed, welcome.rules_hash, welcome.level_hash,
      static_cast<std::uint16_t>(welcome.keyframe_rate), static_cast<std::uint16_t>(welcome.team),
      welcome.has_host_poses, raw(welcome.body), static_cast<wire::TargetState>(welcome.state),
      welcome.round, welcome.round_began.count(), welcome.message_rate);
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const Verdict& verdict) {
  Builder& builder = builder_->fresh();
  return builder.finish(wrap(builder, write_verdict(builder, verdict)));
}

Bytes Encoder::encode(const Events& events) {
  Builder& builder = builder_->fresh();
  std::array<Offset<wire::Event>, kMaxEventsPerMessage> tables;
  for (std::size_t i = 0; i < events.events.size(); ++i) {
    tables.at(i) = write_event(builder, events.events[i],
                               events.launch_times.empty() ? Instant{-1} : events.launch_times[i]);
  }
  const auto list = builder.CreateVector(tables.data(), events.events.size());
  return builder.finish(wrap(builder, wire::CreateEvents(builder, events.serial, list)));
}

Bytes Encoder::encode(const Correction& correction) {
  Builder& builder = builder_->fresh();
  const wire::Vec3f eye = to_floats(correction.eye);
  const auto fault = static_cast<wire::PoseFault>(correction.fault);
  const auto body = wire::CreateCorrection(builder, correction.epoch, &eye, fault,
                                           correction.is_teleport, raw(correction.vehicle));
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const Snapshot& snapshot) {
  Builder& builder = builder_->fresh();
  const auto states = write_structs(builder, snapshot.states, to_state);
  const auto sightings = write_structs(builder, snapshot.sightings, to_sighting);
  const Echo echo = snapshot.echo.value_or(Echo{.age = Duration{-1}});
  const auto body = wire::CreateSnapshot(builder, snapshot.time.count(), echo.clock.count(),
                                         echo.age.count(), states, sightings);
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const Arc& arc) {
  Builder& builder = builder_->fresh();
  const auto marks = write_structs(builder, arc.marks, to_mark);
  const auto points = write_structs(builder, arc.points, to_floats);
  const auto launch = write_launch(builder, arc.launch);
  const auto body = wire::CreateArc(builder, arc.time.count(), launch, arc.interval, points, marks,
                                    arc.is_cut_short, arc.event_count, arc.digest,
                                    arc.good_until.count(), arc.epoch);
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const Goodbye& goodbye) {
  Builder& builder = builder_->fresh();
  const auto reason = static_cast<wire::Dismissal>(goodbye.reason);
  return builder.finish(wrap(builder, wire::CreateGoodbye(builder, reason)));
}

Bytes Encoder::encode(const Loadout& loadout) {
  Builder& builder = builder_->fresh();
  const auto weapons = write_weapons(builder, loadout.weapons);
  const auto body = wire::CreateLoadout(builder, static_cast<std::uint16_t>(loadout.team), weapons,
                                        raw(loadout.body), loadout.max_speed);
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const Presence& presence) {
  Builder& builder = builder_->fresh();
  const auto name = builder.CreateString(presence.name);
  const auto body = wire::CreatePresence(
      builder, raw(presence.player), name, static_cast<std::uint16_t>(presence.team),
      presence.is_present, static_cast<wire::TargetState>(presence.state));
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const Resume& resume) {
  Builder& builder = builder_->fresh();
  std::vector<Offset<wire::Verdict>> verdicts;
  verdicts.reserve(resume.verdicts.size());
  for (const Verdict& verdict : resume.verdicts)
    verdicts.push_back(write_verdict(builder, verdict));
  const auto list = builder.CreateVector(verdicts);
  const auto name = builder.CreateString(resume.name);
  return builder.finish(
      wrap(builder, wire::CreateResume(builder, name, resume.session, list, resume.serials.event,
                                       resume.serials.message)));
}

Bytes Encoder::encode(const PlayerState& state) {
  Builder& builder = builder_->fresh();
  const auto body = wire::CreatePlayerState(builder, static_cast<wire::TargetState>(state.state),
                                            state.time.count());
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const WeaponState& state) {
  Builder& builder = builder_->fresh();
  const auto body = wire::CreateWeaponState(builder, raw(state.target), raw(state.weapon),
                                            state.rounds, state.ready_at.count(),
                                            state.granted_at.count(), state.spread.value_or(-1));
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const Push& push) {
  Builder& builder = builder_->fresh();
  const wire::Vec3f velocity = to_floats(push.velocity);
  const auto body = wire::CreatePush(builder, &velocity, push.duration.count(), push.time.count());
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const NewRound& round) {
  Builder& builder = builder_->fresh();
  return builder.finish(
      wrap(builder, wire::CreateNewRound(builder, round.round, round.time.count())));
}

Bytes Encoder::encode(const TargetStatus& status) {
  Builder& builder = builder_->fresh();
  const auto weapons = write_weapons(builder, status.weapons);
  const auto body = wire::CreateTargetStatus(
      builder, raw(status.target), status.is_present, static_cast<wire::TargetState>(status.state),
      static_cast<std::uint16_t>(status.team), raw(status.body), status.max_speed, weapons);
  return builder.finish(wrap(builder, body));
}

Bytes Encoder::encode(const KeptCheckpointPiece& kept) {
  Builder& builder = builder_->fresh();
  return builder.finish(wrap(builder, write_piece(builder, kept.piece)));
}

}  // namespace truearc
