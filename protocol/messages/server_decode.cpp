#include <server_generated.h>

#include "protocol/messages/wire.hpp"

namespace truearc {
namespace {

template <typename Wire>
Motion motion_of(const Wire& wire, const wire::Vec3d& position, const wire::Vec3d& velocity,
                 FieldChecker& check) {
  return {check.number(wire.age(), 0, DBL_MAX), check.vector(position), check.vector(velocity)};
}

template <typename Wire>
Tag tag_of(const Wire& wire) {
  return {ShotId{wire.shot()}, TargetId{wire.shooter()}, WeaponId{wire.weapon()}, wire.pellet()};
}

Vec3 read(const wire::Vec3f& wire, FieldChecker& check) { return check.vector(wire); }

ProjectileState read(const wire::State& wire, FieldChecker& check) {
  return {tag_of(wire), {0, check.vector(wire.position()), check.vector(wire.velocity())}};
}

// A hitbox may have no material, so the kind also tells a normal from a velocity.
Event read(const wire::Sighting& wire, FieldChecker& check) {
  using enum EventKind;
  Event event{
      tag_of(wire), from_wire<EventKind>(wire.kind()), {}, {0, check.vector(wire.position())}};
  const Contact contact{.normal = check.vector(wire.vector()),
                        .material = MaterialId{wire.material()}};
  const bool has_normal =
      contact.normal != Vec3{} &&
      std::ranges::count(std::array{kEnter, kExit, kDeflect, kStop, kHit}, event.kind) > 0;
  if (has_normal || contact.material != kNoMaterial) {
    event.contact = contact;
  } else {
    event.motion.velocity = contact.normal;
  }
  return event;
}

Event read(const wire::Mark& wire, FieldChecker& check) {
  Event event{{},
              from_wire<EventKind>(wire.kind()),
              from_wire<StopReason>(wire.reason()),
              motion_of(wire, wire.position(), wire.velocity(), check)};
  if (wire.material() != raw(kNoMaterial))
    event.contact = {.material = MaterialId{wire.material()}};
  return event;
}

Damage damage_of(const wire::Event& wire, FieldChecker& check) {
  Damage damage{TargetId{wire.target()},
                {},
                check.number(wire.energy(), -DBL_MAX, DBL_MAX),
                check.number(wire.distance(), 0, DBL_MAX),
                check.number(wire.exposure(), 0, 1)};
  if (wire.parts() == nullptr) return damage;
  for (const std::uint8_t part : *wire.parts()) damage.parts.add(PartId{part});
  return damage;
}

Event read(const wire::Event& wire, FieldChecker& check) {
  Event event{.tag = tag_of(wire),
              .kind = from_wire<EventKind>(wire.kind()),
              .reason = from_wire<StopReason>(wire.reason()),
              .motion = motion_of(wire, *wire.position(), *wire.velocity(), check),
              .impulse = check.vector(*wire.impulse())};
  if (wire.normal() != nullptr) {
    event.contact = {check.vector(*wire.normal()),
                     {ObjectId{wire.object()}, TargetId{wire.target()}},
                     PartId{wire.part()},
                     MaterialId{wire.material()}};
  }
  if (event.has_damage()) event.damage = damage_of(wire, check);
  return event;
}

Verdict read(const wire::Verdict& wire, FieldChecker& check) {
  Verdict verdict{RequestId{wire.request()}, std::nullopt, ShotId{wire.shot()},
                  check.time(wire.launch_time()), wire.seed()};
  const bool is_cause_known =
      wire.cause() != wire::Refusal::None && wire.cause() <= wire::Refusal::MAX;
  if (wire.refusal() != wire::Refusal::None) {
    verdict.refusal = from_wire<Refusal>(is_cause_known ? wire.cause() : wire.refusal());
  }
  if (const wire::RayHit* hit = wire.hit()) {
    verdict.hit = {check.vector(hit->position()),
                   {check.vector(hit->normal()),
                    {ObjectId{hit->object()}, TargetId{hit->target()}},
                    PartId{hit->part()},
                    MaterialId{hit->material()}}};
  }
  return verdict;
}

template <typename Element>
auto read_all(const flatbuffers::Vector<Element>* list, FieldChecker& check) {
  using Wire = std::remove_cvref_t<decltype(*list->Get(0))>;
  std::vector<decltype(read(std::declval<const Wire&>(), check))> items;
  if (list == nullptr || !check.alignment(*list)) return items;
  items.reserve(list->size());
  for (const auto* item : *list) items.push_back(read(*item, check));
  return items;
}

WeaponInfo read(const wire::WeaponInfo& wire, FieldChecker& check) {
  return {wire.name()->str(),
          check.number(wire.rate(), 1e-3, DBL_MAX),
          check.number(wire.min_power(), 0, 1),
          check.number(wire.lifetime(), 0, 1e6),
          wire.held(),
          wire.pellets(),
          check.number(wire.spread(), 0, 180),
          check.number(wire.fuse(), 0, 1e6),
          wire.homes(),
          wire.cookable(),
          wire.cooldown_group(),
          check.number(wire.draw_time(), 0, kMaxDrawTime),
          wire.instant(),
          wire.remote_detonation(),
          wire.steerable(),
          wire.cancellable(),
          check.number(wire.lock_cone(), 0, kMaxSpread),
          check.number(wire.proximity(), 0, kMaxProximity)};
}

Welcome read(const wire::Welcome& wire, FieldChecker& check) {
  check.require(wire.tick_rate() > 0 && wire.key_rate() > 0);
  return {TargetId{wire.player()},
          wire.simulation_version(),
          wire.tick_rate(),
          check.vector(*wire.spawn(), kMaxCoordinate),
          check.number(wire.max_speed(), 0, kMaxSpeed),
          check.number(wire.max_fall_speed(), 0, kMaxSpeed),
          wire.rules_hash(),
          wire.level_hash(),
          wire.key_rate(),
          Team{wire.team()},
          wire.host_poses(),
          BodyId{wire.body()},
          from_wire<TargetState>(wire.state()),
          wire.round(),
          check.time(wire.round_began()),
          wire.message_rate()};
}

BodyInfo read(const wire::BodyInfo& wire, FieldChecker& check) {
  const auto names = [](const auto* list) {
    std::vector<std::string> texts;
    for (std::uint32_t i = 0; list != nullptr && i < list->size(); ++i)
      texts.push_back(list->Get(i)->str());
    return texts;
  };
  BodyInfo body{BodyId{wire.body()}, wire.name()->str(),   names(wire.parts()),
                names(wire.bones()), names(wire.joints()), names(wire.clips())};
  if (wire.clip_lengths() != nullptr && check.alignment(*wire.clip_lengths())) {
    for (const double length : *wire.clip_lengths())
      body.clip_lengths.push_back(check.number(length, 0, kMaxPhase));
  }
  body.is_obstacle = wire.obstacle();
  if (wire.eye() != nullptr) body.eye = check.vector(*wire.eye(), kMaxCoordinate);
  check.require(body.clip_lengths.size() == body.clips.size() && wire.body() < kMaxBodies);
  return body;
}

WorldChange read(const wire::WorldChange& wire, FieldChecker& check) {
  WorldChange change{check.time(wire.time()), wire.present()};
  for (const std::uint32_t object : *wire.objects()) change.objects.push_back(ObjectId{object});
  return change;
}

Correction read(const wire::Correction& wire, FieldChecker& check) {
  return {wire.epoch(), check.vector(*wire.eye(), kMaxCoordinate),
          from_wire<PoseFault>(wire.fault()), wire.teleported(), TargetId{wire.vehicle()}};
}

Snapshot read(const wire::Snapshot& wire, FieldChecker& check) {
  Snapshot snapshot{check.time(wire.time()), std::nullopt, read_all(wire.states(), check),
                    read_all(wire.sightings(), check)};
  if (wire.echo_age() >= 0) snapshot.echo = {check.time(wire.echo()), check.time(wire.echo_age())};
  return snapshot;
}

Arc read(const wire::Arc& wire, FieldChecker& check) {
  const Launch launch = from_wire(*wire.launch());
  check.require(is_finite(launch.from) && is_finite(launch.direction) &&
                is_finite(launch.shooter_velocity) && std::isfinite(launch.power) &&
                std::isfinite(launch.cook));
  return {check.time(wire.time()),
          launch,
          check.number(wire.interval(), 0, DBL_MAX),
          read_all(wire.points(), check),
          read_all(wire.marks(), check),
          wire.cut_short(),
          wire.event_count(),
          wire.digest(),
          check.time(wire.good_until()),
          wire.epoch()};
}

Events read(const wire::Events& wire, FieldChecker& check) {
  Events events{wire.serial(), read_all(wire.events(), check)};
  const auto has_time = [](const wire::Event* event) { return event->launch_time() != -1; };
  if (std::none_of(wire.events()->begin(), wire.events()->end(), has_time)) return events;
  for (const wire::Event* event : *wire.events())
    events.launch_times.push_back(check.time(event->launch_time()));
  check.event_times(events);
  return events;
}

WeaponState read(const wire::WeaponState& wire, FieldChecker& check) {
  return {TargetId{wire.target()},     WeaponId{wire.weapon()},       wire.rounds(),
          check.time(wire.ready_at()), check.time(wire.granted_at()), check.spread(wire.spread())};
}

TargetStatus read(const wire::TargetStatus& wire, FieldChecker& check) {
  return {TargetId{wire.target()},
          wire.present(),
          from_wire<TargetState>(wire.state()),
          Team{wire.team()},
          BodyId{wire.body()},
          check.number(wire.max_speed(), 0, kMaxSpeed),
          check.weapons(*wire.weapons())};
}

/// Reads the messages that tell of what hosts have done.
ServerMessage read_host_news(const wire::ServerMessage& root, FieldChecker& check) {
  if (const auto* body = root.body_as_WeaponState()) return read(*body, check);
  if (const auto* body = root.body_as_TargetStatus()) return read(*body, check);
  if (const auto* body = root.body_as_CheckpointPiece())
    return KeptCheckpointPiece{check.piece(*body)};
  if (const auto* body = root.body_as_NewRound())
    return NewRound{body->round(), check.time(body->time())};
  if (const auto* body = root.body_as_PlayerState()) {
    return PlayerState{from_wire<TargetState>(body->state()), check.time(body->time())};
  }
  if (const auto* body = root.body_as_Push()) {
    check.require(body->duration() >= 0);
    return Push{check.vector(*body->velocity()), check.time(body->duration()),
                check.time(body->time())};
  }
  if (const auto* body = root.body_as_Loadout()) {
    return Loadout{Team{body->team()}, check.weapons(*body->weapons()), BodyId{body->body()},
                   check.number(body->max_speed(), 0, kMaxSpeed)};
  }
  check.require(false);
  return {};
}

ServerMessage read(const wire::ServerMessage& root, FieldChecker& check) {
  if (const auto* body = root.body_as_Snapshot()) return read(*body, check);
  if (const auto* body = root.body_as_Arc()) return read(*body, check);
  if (const auto* body = root.body_as_Verdict()) return read(*body, check);
  if (const auto* body = root.body_as_Correction()) return read(*body, check);
  if (const auto* body = root.body_as_WeaponInfo()) return read(*body, check);
  if (const auto* body = root.body_as_WeaponUserData())
    return WeaponUserData{WeaponId{body->weapon()}, {body->bytes()->begin(), body->bytes()->end()}};
  if (const auto* body = root.body_as_Welcome()) return read(*body, check);
  if (const auto* body = root.body_as_MaterialInfo()) return MaterialInfo{body->name()->str()};
  if (const auto* body = root.body_as_PartInfo()) return PartInfo{body->name()->str()};
  if (const auto* body = root.body_as_BodyInfo()) return read(*body, check);
  if (const auto* body = root.body_as_WorldChange()) return read(*body, check);
  if (const auto* body = root.body_as_Events()) return read(*body, check);
  if (const auto* body = root.body_as_Goodbye()) {
    return Goodbye{from_wire<Dismissal>(body->reason())};
  }
  if (const auto* body = root.body_as_Presence()) {
    return Presence{TargetId{body->player()}, body->name()->str(), Team{body->team()},
                    body->present(), from_wire<TargetState>(body->state())};
  }
  if (const auto* body = root.body_as_Resume()) {
    return Resume{body->name()->str(),
                  body->session(),
                  read_all(body->verdicts(), check),
                  {body->event_serial(), body->message_serial()}};
  }
  return read_host_news(root, check);
}

}  // namespace

std::optional<ServerMessage> decode_server_message(Bytes bytes) {
  const std::byte first = bytes.empty() ? std::byte{} : bytes.front();
  if (first == kPoseFrameMark) return decode_pose_frame(bytes);
  if (first == kPosturesMark || first == kMoversMark) return decode_delta_frame(bytes);
  if (first == kPackedEventsMark) return decode_packed_events(bytes);
  if (first == kGameMessagesMark) return decode_game_messages(bytes);
  if ((first & std::byte{1}) != std::byte{}) return decode_bulletin(bytes);
  const Verified<wire::ServerMessage> verified(bytes);
  const wire::ServerMessage* root = verified.root();
  if (root == nullptr) return std::nullopt;
  FieldChecker check;
  return check.result(read(*root, check));
}

}  // namespace truearc
