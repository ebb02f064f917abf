// What a host's commands do to its room.
#include "protocol/messages/posture.hpp"
#include "server/room/host.hpp"
#include "sim/flight/burst.hpp"

namespace truearc {

std::optional<Refusal> Host::execute(const PlaceTarget& command, Instant now) {
  const auto& [target, eye, yaw, posture] = command.place;
  TrackedTarget* tracked = room().targets.find(target);
  if (tracked == nullptr && (target < kFirstHostTarget || target == kNobody))
    return Refusal::kBadTarget;
  const BodyId body = command.body.value_or(tracked == nullptr ? kPlayerBody : tracked->body_id());
  if (!is_known(body) || !is_valid(posture.animation, room().game.body(body)))
    return Refusal::kBadBody;
  if (const auto refusal = room().targets.check_seat(target, command.seat)) return refusal;
  if (tracked == nullptr) {
    tracked = room().targets.add_for_host(target, eye, now);
    if (tracked == nullptr) return Refusal::kRoomFull;
  }
  tracked->set_body(body);
  tracked->teleport({eye, yaw, {}, posture}, now, command.seat);
  if (command.team != kNoTeam) tracked->equip(command.team, std::nullopt);
  room().tell_hosts(tracked->status());
  return std::nullopt;
}

std::optional<Refusal> Host::execute(const RemoveTarget& command, Instant now) {
  TrackedTarget* tracked = room().targets.find(command.target);
  if (tracked == nullptr || command.target < kFirstHostTarget) return Refusal::kBadTarget;
  tracked->leave(now);
  room().tell_hosts(tracked->status());
  return std::nullopt;
}

std::optional<Refusal> Host::execute(const EquipTarget& command, Instant /*now*/) {
  TrackedTarget* tracked = room().targets.find(command.target);
  if (tracked == nullptr) return Refusal::kBadTarget;
  if (!is_known(command.body)) return Refusal::kBadBody;
  std::optional<WeaponSet> weapons;
  if (command.weapons) {
    weapons.emplace();
    for (const WeaponId weapon : *command.weapons) {
      if (raw(weapon) >= room().game.rules.weapons.size()) return Refusal::kWeaponNotHeld;
      weapons->set(raw(weapon));
    }
  }
  tracked->equip(command.team, weapons);
  if (command.body) tracked->set_body(*command.body);
  if (command.max_speed)
    tracked->set_max_speed(*command.max_speed == 0 ? std::nullopt : command.max_speed);
  room().tell_hosts(tracked->status());
  return std::nullopt;
}

std::optional<Refusal> Host::execute(const AnimateTarget& command, Instant /*now*/) {
  TrackedTarget* tracked = room().targets.find(command.target);
  if (tracked == nullptr) return Refusal::kBadTarget;
  if (command.animation && !is_valid(*command.animation, tracked->body())) return Refusal::kBadBody;
  tracked->overrule(command.animation);
  return std::nullopt;
}

std::optional<Refusal> Host::execute(const MoveObjects& command, Instant /*now*/) {
  return room().movers.move(command);
}

std::optional<Refusal> Host::execute(const SwitchObject& command, Instant /*now*/) {
  if (room().switch_object(command.object, command.is_present)) return std::nullopt;
  return Refusal::kUnknownObject;
}

std::optional<Refusal> Host::execute(const SetState& command, Instant now) {
  TrackedTarget* tracked = room().targets.find(command.target);
  if (tracked == nullptr || tracked->state() == TargetState::kSpectator) return Refusal::kBadTarget;
  if (tracked->state() == command.state) return std::nullopt;
  commanded_at_ = room().match.now();
  tracked->set_state(command.state, room().match.now(), now);
  room().next_tick.commands.states.push_back({command.target, command.state});
  room().tell_hosts(tracked->status());
  return std::nullopt;
}

std::optional<Refusal> Host::execute(const SetJoinState& command, Instant /*now*/) {
  room().join_state = command.state;
  return std::nullopt;
}

std::optional<Refusal> Host::change_weapon(TargetId target, WeaponId weapon,
                                           const std::function<void(TrackedTarget&)>& change) {
  TrackedTarget* tracked = room().targets.find(target);
  if (tracked == nullptr) return Refusal::kBadTarget;
  if (raw(weapon) >= room().game.rules.weapons.size()) return Refusal::kWeaponNotHeld;
  change(*tracked);
  room().tell_hosts(tracked->armament().state_of(target, weapon));
  return std::nullopt;
}

std::optional<Refusal> Host::execute(const SetAmmo& command, Instant /*now*/) {
  commanded_at_ = room().match.now();
  return change_weapon(command.target, command.weapon, [&](TrackedTarget& tracked) {
    tracked.grant_ammo(command.weapon, command.rounds, command.ready_at, room().match.now());
  });
}

std::optional<Refusal> Host::execute(const SetSpread& command, Instant /*now*/) {
  return change_weapon(command.target, command.weapon, [&](TrackedTarget& tracked) {
    tracked.set_spread(command.weapon, command.spread);
  });
}

// Nothing checks the moves of a host's own target, and an absent player makes none.
std::optional<Refusal> Host::execute(const PushTarget& command, Instant now) {
  TrackedTarget* tracked = room().targets.find(command.target);
  if (tracked == nullptr) return Refusal::kBadTarget;
  if (command.target >= kFirstHostTarget || tracked->left_at()) return std::nullopt;
  if (!tracked->push({command.velocity, command.duration, room().match.now()}, now))
    return Refusal::kOverloaded;
  return std::nullopt;
}

std::optional<Refusal> Host::execute(const ResetRoom& /*command*/, Instant /*now*/) {
  commanded_at_ = room().match.now();
  room().reset();
  room().tell_hosts(room().round);
  return std::nullopt;
}

std::optional<Refusal> Host::execute(const OrderShot& command, Instant /*now*/) {
  ShotRecord* shot = room().shots.find(command.shot);
  if (shot == nullptr || shot->flying == 0) return Refusal::kBadShot;
  if (command.kind == OrderKind::kSteer &&
      !can_be_steered(room().game.rules, shot->launched.launch.weapon))
    return Refusal::kBadOrder;
  const Instant time = command.time.value_or(room().match.now());
  if (time > latest_time()) return Refusal::kBadTime;
  return room().order(*shot, command, time) ? std::nullopt : std::optional(Refusal::kOverloaded);
}

}  // namespace truearc
