#include "server/room/peer.hpp"

#include <utility>

#include "protocol/messages/body_info.hpp"
#include "protocol/messages/bundle.hpp"

namespace truearc {
namespace {

// Bytes a second of reliable game messages. The game lane's window carries this over a bad link.
constexpr int kMaxRateToPlayer = 64'000;

}  // namespace

Peer::Peer(const LinkLimits& limits, double message_rate, PayloadSink sink, RoomServices& room,
           Instant now)
    : room_(room),
      outbox_(room.game, limits, std::move(sink), room.encoder, room.counters, now),
      payloads_(limits.payload_rate, limits.payload_rate, now),
      message_bytes_(message_allowance(message_rate, now)) {}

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
    outbox_.send_reliably(
        WeaponInfo{weapon.name, weapon.rate, weapon.min_power, weapon.usual_lifetime(), held[index],
                   weapon.pellets, weapon.spread, weapon.fuse.value_or(0), weapon.homing > 0,
                   weapon.is_cookable, weapon.cooldown_group, weapon.draw_time, weapon.is_instant,
                   weapon.has_remote_detonation, weapon.is_steerable, weapon.is_cancellable,
                   weapon.lock_cone, weapon.proximity});
    for (std::size_t at = 0; at < weapon.user.size(); at += WeaponUserData::kMaxBytes) {
      outbox_.send_reliably(WeaponUserData{id_at<WeaponId>(index),
                                           weapon.user.substr(at, WeaponUserData::kMaxBytes)});
    }
  }
  for (const Material& material : game.world.materials()) {
    outbox_.send_reliably(MaterialInfo{material.name});
  }
  for (const Part& part : game.player.parts) outbox_.send_reliably(PartInfo{part.name});
  for (std::size_t index = 0; index < game.body_count(); ++index) {
    const auto id = id_at<BodyId>(index);
    for (const BodyInfo& names : describe_body(id, game.body(id))) outbox_.send_reliably(names);
  }
  ObjectChangeQueue changes;
  const std::vector<ObjectId> absent = room_.match.objects().absent();
  for (const ObjectId object : game.world.mesh().absent) {
    if (!std::ranges::binary_search(absent, object)) changes.add(object, true, room_.match.now());
  }
  for (const ObjectId object : absent) changes.add(object, false, room_.match.now());
  while (changes.bytes() > 0) outbox_.send_reliably(changes.take());
}

void Peer::welcome(TargetId id, const TrackedTarget* player) {
  const ServerGame& game = room_.game;
  const Fingerprint& fingerprint = room_.options.fingerprint;
  Welcome welcome{.player = id,
                  .simulation_version = fingerprint.simulation_version,
                  .tick_rate = game.tick_rate,
                  .max_speed = game.player.limits.max_speed.value_or(game.server.max_speed),
                  .max_fall_speed = game.server.max_fall_speed,
                  .rules_hash = fingerprint.rules,
                  .level_hash = fingerprint.level,
                  .keyframe_rate = game.keyframe_rate(),
                  .has_host_poses = game.server.poses == PoseSource::kHost,
                  .state = room_.join_state,
                  .round = room_.round.round,
                  .round_began = room_.round.time,
                  .message_rate = static_cast<std::uint32_t>(
                      std::min(game.server.client_budget / 2, kMaxRateToPlayer))};
  if (player != nullptr) {
    welcome.spawn = player->eye();
    welcome.max_speed = player->max_speed();
    welcome.team = player->team();
    welcome.body = player->body_id();
    welcome.state = player->state();
  }
  outbox_.send_reliably(welcome);
}

bool Peer::greet(const Hello& hello, const PoseFeed& feed) {
  if (feed_ || dismissal_) return false;
  if (hello.simulates) dismissal_ = difference_between(*hello.simulates, room_.options.fingerprint);
  if (dismissal_) return false;
  feed_ = feed;
  if (hello.is_packed || hello.simulates) outbox_.pack(hello);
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

// A reliable message cannot be dropped, so a client that sends too many has to go.
void Peer::relay(TargetId from, const GameMessages& batch, const HostJournal::Session* session,
                 Instant now) {
  message_bytes_.refill(now);
  for (const GameMessage& message : batch.messages) {
    if (!dismissal_ && message_bytes_.try_spend(static_cast<double>(cost_of(message.bytes)))) {
      room_.relay(from, message, batch.is_reliable, session);
      continue;
    }
    ++room_.counters.game_messages_dropped;
    if (batch.is_reliable) dismissal_ = dismissal_.value_or(Dismissal::kTooManyMessages);
  }
}

void Peer::refuse(RequestId request, Refusal refusal) {
  ++room_.counters.refusals[raw(refusal)];
  send_verdict({request, refusal});
}

std::optional<Dismissal> Peer::dismissal() const {
  return outbox_.is_overrun() ? Dismissal::kTooSlow : dismissal_;
}

}  // namespace truearc
