#include "server/room/player.hpp"

#include <utility>

#include "sim/match/version.hpp"
#include "sim/math/elementary.hpp"

namespace truearc {

std::optional<WeaponSet> weapons_of(const Identity& identity, const Rules& rules) {
  WeaponSet weapons;
  if (!identity.weapons) return weapons.set();
  for (const std::string& name : *identity.weapons) {
    const auto weapon = rules.find_weapon(name);
    if (!weapon) return std::nullopt;
    weapons.set(raw(*weapon));
  }
  return weapons;
}

Player::Player(TargetId id, const Entrant& entrant, PayloadSink sink, RoomServices& room,
               Instant now)
    : id_(id),
      weapons_(entrant.weapons),
      team_(entrant.team),
      room_(room),
      movement_(room.game.server, {room.game.world, room.match.objects(), room.sweeper},
                entrant.spawn, now),
      outbox_(room.game.server, std::move(sink), room.counters, now),
      payloads_(kMaxPayloadRate, kMaxPayloadRate, now) {
  welcome();
}

void Player::welcome() {
  const Game& game = room_.game;
  for (std::size_t index = 0; index < game.rules.weapons.size(); ++index) {
    const Weapon& weapon = game.rules.weapons[index];
    outbox_.send_reliably(WeaponInfo{weapon.name, weapon.rate, weapon.min_power, weapon.lifetime,
                                     weapons_[index], weapon.pellets, weapon.spread,
                                     weapon.fuse.value_or(0), weapon.homing > 0});
  }
  for (const Material& material : game.world.materials()) {
    outbox_.send_reliably(MaterialInfo{material.name});
  }
  for (const Part& part : game.player.parts) outbox_.send_reliably(PartInfo{part.name});
  tell_of(room_.match.objects().absent(), false);
  outbox_.send_reliably(Welcome{id_, kSimulationVersion, game.server.tick_rate, movement_.eye(),
                                game.server.max_speed, game.server.max_fall_speed});
}

void Player::tell_of(std::span<const ObjectId> objects, bool is_present) {
  while (!objects.empty()) {
    const auto some = objects.first(std::min(objects.size(), kMaxObjectsPerMessage));
    outbox_.send_reliably(WorldChange{room_.match.now(), is_present, {some.begin(), some.end()}});
    objects = objects.subspan(some.size());
  }
}

PoseKey Player::pose_at(Instant time) const {
  const double half_turn = math::radians(yaw_) / 2;
  return {time, movement_.eye(), {0, math::sin(half_turn), 0, math::cos(half_turn)}};
}

void Player::handle_payload(Bytes payload, Instant now) {
  payloads_.refill(now);
  if (!payloads_.try_spend(1)) return count(Drop::kTooFast);
  const auto handle_message = [this, now](Bytes bytes) {
    const auto message = decode_client_message(bytes);
    if (!message) return count(Drop::kBadMessage);
    std::visit([&](const auto& body) { handle(body, now); }, *message);
  };
  if (!outbox_.channel().handle_payload(payload, now, handle_message)) count(Drop::kBadFraming);
}

void Player::handle(const Input& input, Instant now) {
  if (input.clock <= newest_input_) return;  // Overtaken on the way.
  newest_input_ = input.clock;
  outbox_.note_input(input.clock, now);
  follow_poses(input, now);
  aim_ = input.aim;
  if (aim_ && check_weapon(*aim_)) {
    aim_.reset();
    ++room_.counters.aims_refused;
  }
}

// After a correction, poses already on their way still lead from the refused one. The epoch tells
// them from those that lead from the corrected place.
void Player::follow_poses(const Input& input, Instant now) {
  if (input.epoch != epoch_ || input.last_pose <= last_pose_) return;
  const std::size_t fresh = std::min<std::size_t>(input.last_pose - last_pose_, input.poses.size());
  last_pose_ = input.last_pose;
  for (const Pose& pose : std::span(input.poses).last(fresh)) {
    if (const auto fault = movement_.move_to(pose.eye, now)) {
      ++room_.counters.pose_faults[raw(*fault)];
      outbox_.send_reliably(Correction{++epoch_, movement_.eye(), *fault});
      return;
    }
    yaw_ = pose.yaw;
  }
}

void Player::handle(const Fire& fire, Instant /*now*/) {
  const Instant fire_time = believed_time(fire.fire_time);
  const Shot shot{
      ShotId{room_.last_shot + 1}, id_, fire.launch, room_.match.now(), random_number(), team_};
  auto refusal = check_shot(fire.launch, fire_time);
  if (!refusal && room_.match.fire(shot) != FireResult::kFired) refusal = Refusal::kRoomFull;
  if (refusal) {
    ++room_.counters.refusals[raw(*refusal)];
    outbox_.send_reliably(Verdict{fire.request, refusal});
    return;
  }
  ++room_.last_shot;
  ++room_.counters.shots_accepted;
  ready_time_ = fire_time + cycle_time(room_.game.rules.weapon(fire.launch.weapon).rate);
  outbox_.send_reliably(Verdict{fire.request, std::nullopt, shot.id, shot.time, shot.seed});
}

// The rate is judged by when the trigger was pulled, so jitter costs an honest player nothing.
// A claim from too long ago is moved up, or an idle player could save up a burst.
Instant Player::believed_time(Instant claimed) const {
  const Duration latency = std::min(outbox_.channel().round_trip() / 2, kMaxLatencyAllowance);
  return std::max(claimed,
                  room_.match.now() - latency - from_seconds(room_.game.server.max_rewind));
}

std::optional<Refusal> Player::check_weapon(const Launch& launch) const {
  if (check_launch(room_.game.rules, launch)) return Refusal::kBadLaunch;
  if (!weapons_[raw(launch.weapon)]) return Refusal::kWeaponNotHeld;
  return std::nullopt;
}

std::optional<Refusal> Player::check_shot(const Launch& launch, Instant fire_time) const {
  if (const auto refusal = check_weapon(launch)) return refusal;
  if (fire_time > room_.match.next_tick_end() + kFireTimeLead) return Refusal::kBadTime;
  if (fire_time < ready_time_) return Refusal::kTooSoon;
  if (!movement_.allows_velocity(launch.shooter_velocity)) return Refusal::kBadVelocity;
  if (!movement_.vouches_for(launch.from)) return Refusal::kBadEye;
  return std::nullopt;
}

const Launch* Player::wanted_arc(Instant now) const {
  return aim_ && outbox_.wants_arc(now) ? &*aim_ : nullptr;
}

}  // namespace truearc
