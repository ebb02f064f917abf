#include "server/room/peer.hpp"

#include <utility>

#include "protocol/messages/body_info.hpp"
#include "protocol/messages/bundle.hpp"

namespace truearc {

Peer::Peer(const LinkLimits& limits, PayloadSink sink, RoomServices& room, Instant now)
    : room_(room),
      outbox_(room.game, limits, std::move(sink), room.encoder, room.counters, now),
      payloads_(limits.payload_rate, limits.payload_rate, now) {}

void Peer::handle_payload(Bytes payload, Instant now) {
  payloads_.refill(now);
  if (!payloads_.try_spend(1)) return count(Drop::kTooFast);
  room_.slip.observe(now, room_.match.now());
  const auto handle_message = [this, now](Bytes bytes) {
    const auto message = decode_client_message(bytes);
    if (!message) return count(Drop::kBadMessage);
    handle(*message, now);
  };
  const auto handle_bundle = [&](Bytes bytes) {
    if (!unbundle(bytes, handle_message)) count(Drop::kBadMessage);
  };
  if (!outbox_.channel().handle_payload(payload, now, handle_bundle)) count(Drop::kBadFraming);
  finish_payload(now);
}

void Peer::introduce_game(const WeaponSet& held) {
  const ServerGame& game = room_.game;
  for (std::size_t index = 0; index < game.rules.weapons.size(); ++index) {
    const Weapon& weapon = game.rules.weapons[index];
    outbox_.send_reliably(WeaponInfo{weapon.name, weapon.rate, weapon.min_power,
                                     weapon.usual_lifetime(), held[index], weapon.pellets,
                                     weapon.spread, weapon.fuse.value_or(0), weapon.homing > 0,
                                     weapon.is_cookable});
  }
  for (const Material& material : game.world.materials()) {
    outbox_.send_reliably(MaterialInfo{material.name});
  }
  for (const Part& part : game.player.parts) outbox_.send_reliably(PartInfo{part.name});
  for (std::size_t index = 0; index < game.body_count(); ++index) {
    const auto id = id_at<BodyId>(index);
    for (const BodyInfo& names : describe_body(id, game.body(id))) outbox_.send_reliably(names);
  }
  ObjectChangeQueue absent;
  for (const ObjectId object : room_.match.objects().absent()) {
    absent.add(object, false, room_.match.now());
  }
  while (absent.bytes() > 0) outbox_.send_reliably(absent.take());
}

void Peer::welcome(TargetId id, const Vec3& spawn, Team team, BodyId body) {
  const ServerSettings& settings = room_.game.server;
  const Fingerprint& game = room_.options.fingerprint;
  outbox_.send_reliably(Welcome{id, game.simulation_version, room_.game.tick_rate, spawn,
                                room_.game.body(body).limits.max_speed.value_or(settings.max_speed),
                                settings.max_fall_speed, game.rules, game.level,
                                room_.game.keyframe_rate(), team,
                                settings.poses == PoseSource::kHost, body});
}

bool Peer::greet(const Hello& hello, const PoseFeed& feed) {
  if (feed_ || difference_) return false;
  if (hello.simulates)
    difference_ = difference_between(*hello.simulates, room_.options.fingerprint);
  if (difference_) return false;
  feed_ = feed;
  if (hello.is_packed || hello.simulates) outbox_.pack();
  return true;
}

void Peer::send_poses(const Vec3& eye) {
  if (feed_) feed_->send(room_.targets.shown(), room_.movers.shown(), eye, outbox_);
}

bool Peer::note_input(const Input& input, Instant now) {
  if (input.clock <= newest_input_) return false;
  newest_input_ = input.clock;
  outbox_.note_input(input.clock, now);
  return true;
}

void Peer::refuse(RequestId request, Refusal refusal) {
  ++room_.counters.refusals[raw(refusal)];
  send_verdict({request, refusal});
}

std::optional<Dismissal> Peer::dismissal() const {
  return outbox_.is_overrun() ? Dismissal::kTooSlow : difference_;
}

}  // namespace truearc
