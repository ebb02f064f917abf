#include "server/room/host.hpp"

#include <utility>

namespace truearc {

namespace {

// The outbox is kept this full, which is more than it sends in a tick.
constexpr Duration kOutboxTime = std::chrono::milliseconds{100};

}  // namespace

Presence presence_of(const TrackedTarget& player, bool is_present) {
  return {player.id(), player.name(), player.team(), is_present};
}

Host::Host(TargetId id, HostJournal::Session& session,
           std::span<const TrackedTarget* const> players, PayloadSink sink, RoomServices& room,
           Instant now)
    : Peer(kHostLimits, std::move(sink), room, now),
      session_(session),
      next_event_(session.next_event) {
  introduce_game(WeaponSet().set());
  resume();
  for (const TrackedTarget* player : players) tell_of_player(*player, true);
  welcome(id, {}, kNoTeam);
}

void Host::resume() {
  outbox().start_events_at(session_.serial_of(next_event_));
  Resume message{session_.name, session_.id};
  for (const HostJournal::Notice& notice : session_.notices) {
    std::visit(Overloaded{[&](const Verdict& verdict) { message.verdicts.push_back(verdict); },
                          [&](const Presence& presence) { outbox().send_reliably(presence); }},
               notice.message);
    if (message.verdicts.size() < kMaxVerdictsPerResume) continue;
    outbox().send_reliably(message);
    message.verdicts.clear();
  }
  outbox().send_reliably(message);
  // NOLINTNEXTLINE(modernize-loop-convert): a Fifo has only constant iterators.
  for (std::size_t i = 0; i < session_.notices.size(); ++i) {
    session_.notices[i].delivery_mark = outbox().delivery_mark();
  }
}

void Host::tell_of_player(const TrackedTarget& player, bool is_present) {
  const Presence presence = presence_of(player, is_present);
  outbox().send_reliably(presence);
  if (!is_present) session_.notices.push({presence, outbox().delivery_mark()});
}

void Host::send_verdict(const Verdict& verdict) {
  outbox().send_verdict(verdict);
  session_.notices.push({verdict, outbox().delivery_mark()});
}

void Host::pass_on_events() {
  const HostJournal& journal = room().journal;
  while (next_event_ < journal.end() && outbox().time_behind() < kOutboxTime) {
    outbox().report(journal.at(next_event_++));
  }
}

void Host::finish_payload(Instant /*now*/) {
  session_.next_event += outbox().delivered_serial() - session_.serial_of(session_.next_event);
  const std::uint32_t delivered = outbox().channel().messages_delivered();
  Fifo<HostJournal::Notice>& notices = session_.notices;
  while (!notices.empty() && lead(delivered, notices.front().delivery_mark) >= 0) notices.pop();
}

Instant Host::latest_time() const { return room().match.now() + kHostLead + room().slip.recent(); }

void Host::handle(const ClientMessage& message, Instant now) {
  std::visit(Overloaded{
                 [&](const Input& input) { note_input(input, now); },
                 [&](const Hello& hello) {
                   greet(hello, {kMaxTracks, kInfinity});
                 },
                 [&](const TargetMoves& moves) { move(moves, now); },
                 [&](const Fire& shot) { fire(shot); },
                 [](const RepairRequest& /*it_hears_every_event*/) {},
                 [&](const PullPin& pull) { answer(pull.request, std::nullopt); },
                 [&](const auto& command) { answer(command.request, execute(command, now)); },
             },
             message);
}

// A keyframe is never revised, since players have aimed at it. A late pose counts from the next
// keyframe.
void Host::move(const TargetMoves& moves, Instant now) {
  ServerCounters& counters = room().counters;
  const bool is_in_reach = moves.time <= latest_time();
  const Instant shown_at = now + std::max(moves.time - room().match.now(), Duration{});
  for (const auto& [target, eye, yaw, posture] : moves.moves) {
    TrackedTarget* tracked = room().targets.find(target);
    if (tracked == nullptr || !tracked->is_posed_by_host() || !is_in_reach ||
        !is_valid(posture.animation, tracked->body())) {
      ++counters.moves_refused;
    } else if (!tracked->follow({eye, yaw, moves.time, posture}, shown_at, room().slip.recent()) ||
               moves.time <= room().targets.keyframe_time()) {
      ++counters.moves_late;
    }
  }
}

void Host::fire(const Fire& fire) {
  const Match& match = room().match;
  const Rules& rules = room().game.rules;
  const TrackedTarget* shooter = room().targets.find(fire.shooter);
  if (check_launch(rules, fire.launch)) return refuse(fire.request, Refusal::kBadLaunch);
  if (fire.shooter != kNobody && shooter == nullptr)
    return refuse(fire.request, Refusal::kBadTarget);
  if (fire.fire_time > latest_time()) return refuse(fire.request, Refusal::kBadTime);
  if (fire.view_time > fire.fire_time) return refuse(fire.request, Refusal::kBadViewTime);

  ShotTiming timing = time_shot(fire, rules.weapon(fire.launch.weapon), match.now(), kHistory);
  timing.time = std::max(timing.time, fire.fire_time);  // With no rewind, it can still be early.
  const Provenance claims{ShotSource::kHost, fire.fire_time,
                          fire.view_time.value_or(fire.fire_time), round_trip(), kHistory};
  const Team team = shooter == nullptr ? kNoTeam : shooter->team();
  const ShotRecord* shot = room().launch(fire.launch, fire.shooter, team, timing, claims);
  if (shot == nullptr) return refuse(fire.request, room().refusal());
  const Shot& launched = shot->launched;
  send_verdict({fire.request, std::nullopt, launched.id, launched.time, launched.seed});
}

std::optional<Refusal> Host::execute(const PlaceTarget& command, Instant now) {
  const auto& [target, eye, yaw, posture] = command.place;
  TrackedTarget* tracked = room().targets.find(target);
  if (tracked == nullptr && (target < kFirstHostTarget || target == kNobody))
    return Refusal::kBadTarget;
  const BodyId body = command.body.value_or(tracked == nullptr ? kPlayerBody : tracked->body_id());
  if (!has_body(body) || !is_valid(posture.animation, room().game.body(body)))
    return Refusal::kBadBody;
  if (const auto refusal = room().targets.check_seat(target, command.seat)) return refusal;
  if (tracked == nullptr) {
    tracked = room().targets.add_for_host(target, eye, now);
    if (tracked == nullptr) return Refusal::kRoomFull;
  }
  tracked->set_body(body);
  tracked->teleport({eye, yaw, {}, posture}, now, command.seat);
  if (command.team != kNoTeam) tracked->equip(command.team, std::nullopt);
  return std::nullopt;
}

std::optional<Refusal> Host::execute(const RemoveTarget& command, Instant now) {
  TrackedTarget* tracked = room().targets.find(command.target);
  if (tracked == nullptr || command.target < kFirstHostTarget) return Refusal::kBadTarget;
  tracked->leave(now);
  return std::nullopt;
}

std::optional<Refusal> Host::execute(const EquipTarget& command, Instant /*now*/) {
  TrackedTarget* tracked = room().targets.find(command.target);
  if (tracked == nullptr) return Refusal::kBadTarget;
  if (!has_body(command.body)) return Refusal::kBadBody;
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

void Host::answer(RequestId request, std::optional<Refusal> refusal) {
  if (refusal) return refuse(request, *refusal);
  send_verdict({request});
}

}  // namespace truearc
