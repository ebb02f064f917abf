#include "server/room/host.hpp"

#include <utility>

namespace truearc {

Host::Host(TargetId id, std::span<const Actor* const> players, PayloadSink sink, RoomServices& room,
           Instant now)
    : Peer(kHostLimits, std::move(sink), room, now) {
  introduce_game(WeaponSet().set());
  for (const Actor* player : players) tell_of_player(*player, true);
  welcome(id, {}, kNoTeam);
}

void Host::tell_of_player(const Actor& player, bool is_present) {
  outbox().send_reliably(Presence{player.id(), player.name(), player.team(), is_present});
}

void Host::handle(const ClientMessage& message, Instant now) {
  std::visit(Overloaded{
                 [&](const Input& input) { note_input(input, now); },
                 [&](const Hello& hello) {
                   greet(hello, {kMaxTracks, kInfinity});
                 },
                 [&](const TargetMoves& moves) { move(moves, now); },
                 [&](const Fire& shot) { fire(shot); },
                 [](const RepairRequest& /*it_hears_every_event*/) {},
                 [&](const auto& command) { answer(command.request, obey(command, now)); },
             },
             message);
}

// A key is never revised, since players have aimed at it. A late pose counts from the next key.
void Host::move(const TargetMoves& moves, Instant now) {
  ServerCounters& counters = room().counters;
  const bool is_in_reach = moves.time <= room().match.now() + kHostLead;
  for (const auto& [target, eye, yaw] : moves.moves) {
    Actor* actor = room().cast.find(target);
    if (actor == nullptr || !actor->is_posed_by_host() || !is_in_reach) {
      ++counters.moves_refused;
    } else if (!actor->follow({eye, yaw}, now, moves.time) ||
               moves.time <= room().cast.key_time()) {
      ++counters.moves_late;
    }
  }
}

void Host::fire(const Fire& fire) {
  const Match& match = room().match;
  const Rules& rules = room().game.rules;
  const Actor* shooter = room().cast.find(fire.shooter);
  if (check_launch(rules, fire.launch)) return refuse(fire.request, Refusal::kBadLaunch);
  if (fire.shooter != kNobody && shooter == nullptr)
    return refuse(fire.request, Refusal::kBadTarget);
  if (fire.fire_time > match.now() + kHostLead) return refuse(fire.request, Refusal::kBadTime);
  if (fire.view_time > fire.fire_time) return refuse(fire.request, Refusal::kBadViewTime);

  ShotTiming timing = time_shot(fire, rules.weapon(fire.launch.weapon), match.now(), kHistory);
  timing.time = std::max(timing.time, fire.fire_time);  // With no rewind, it can still be early.
  const Provenance claims{ShotSource::kHost, fire.fire_time,
                          fire.view_time.value_or(fire.fire_time), round_trip(), kHistory};
  const Team team = shooter == nullptr ? kNoTeam : shooter->team();
  const ShotRecord* shot = room().launch(fire.launch, fire.shooter, team, timing, claims);
  if (shot == nullptr) return refuse(fire.request, room().refusal());
  const Launched& launched = shot->launched;
  outbox().send_reliably(
      Verdict{fire.request, std::nullopt, launched.shot, launched.time, launched.seed});
}

std::optional<Refusal> Host::obey(const PlaceTarget& command, Instant now) {
  const auto& [target, eye, yaw] = command.place;
  Actor* actor = room().cast.find(target);
  if (actor == nullptr) {
    if (target < kFirstHostTarget || target == kNobody) return Refusal::kBadTarget;
    actor = room().cast.add_for_host(target, eye, now);
    if (actor == nullptr) return Refusal::kRoomFull;
  }
  actor->teleport({eye, yaw}, now);
  return std::nullopt;
}

std::optional<Refusal> Host::obey(const RemoveTarget& command, Instant now) {
  Actor* actor = room().cast.find(command.target);
  if (actor == nullptr || command.target < kFirstHostTarget) return Refusal::kBadTarget;
  actor->leave(now);
  return std::nullopt;
}

std::optional<Refusal> Host::obey(const EquipTarget& command, Instant /*now*/) {
  Actor* actor = room().cast.find(command.target);
  if (actor == nullptr) return Refusal::kBadTarget;
  std::optional<WeaponSet> weapons;
  if (command.weapons) {
    weapons.emplace();
    for (const WeaponId weapon : *command.weapons) {
      if (raw(weapon) >= room().game.rules.weapons.size()) return Refusal::kWeaponNotHeld;
      weapons->set(raw(weapon));
    }
  }
  actor->equip(command.team, weapons);
  return std::nullopt;
}

std::optional<Refusal> Host::obey(const SwitchObject& command, Instant /*now*/) {
  if (room().switch_object(command.object, command.is_present)) return std::nullopt;
  return Refusal::kUnknownObject;
}

void Host::answer(RequestId request, std::optional<Refusal> refusal) {
  if (refusal) return refuse(request, *refusal);
  outbox().send_reliably(Verdict{request});
}

}  // namespace truearc
