#include "server/room/host.hpp"

#include <utility>

namespace truearc {

namespace {

// The outbox is kept this full, which is more than it sends in a tick.
constexpr Duration kOutboxTime = std::chrono::milliseconds{100};
constexpr std::size_t kOutboxMessageBytes = 128U << 10U;
// While this many messages wait for a host, its counts of rounds are not brought up to date.
constexpr std::size_t kStalledBacklog = 1024;
// Seconds of its rate of lines that a host may use at once. That takes a room a few milliseconds.
constexpr double kLineBurst = 0.1;

}  // namespace

Presence presence_of(const TrackedTarget& player, bool is_present) {
  return {player.id(), player.name(), player.team(), is_present, player.state()};
}

Host::Host(TargetId id, HostJournal::Session& session, PayloadSink sink, RoomServices& room,
           Instant now)
    : Peer(kHostLimits, kHostMessageRate, std::move(sink), room, now),
      id_(id),
      session_(session),
      next_event_(session.next_event),
      next_message_(session.next_message),
      lines_(kHostLineRate, kHostLineRate * kLineBurst, now) {
  introduce_game(WeaponSet().set());
  resume();
  for (const TrackedTarget* tracked : room.targets.present()) {
    tracked->id() < kFirstHostTarget ? tell_of_player(*tracked, true) : describe(*tracked);
  }
  if (session.checkpoint) {
    for (CheckpointPiece& piece : pieces_of(*session.checkpoint))
      outbox().send_reliably(KeptCheckpointPiece{std::move(piece)});
  }
  welcome(id, nullptr);
}

void Host::resume() {
  Resume message{session_.name, session_.id, {}, {session_.serial_of(next_event_), next_message_}};
  outbox().start_at(message.serials);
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

void Host::describe(const TrackedTarget& tracked) {
  outbox().send_reliably(tracked.status());
  for (const WeaponId weapon : tracked.armament().weapons()) {
    outbox().send_reliably(tracked.armament().state_of(tracked.id(), weapon));
  }
}

void Host::tell_of_player(const TrackedTarget& player, bool is_present) {
  if (is_present) describe(player);
  const Presence presence = presence_of(player, is_present);
  outbox().send_reliably(presence);
  if (!is_present) session_.notices.push({presence, outbox().delivery_mark()});
}

void Host::send_verdict(const Verdict& verdict) {
  outbox().send_verdict(verdict);
  session_.notices.push({verdict, outbox().delivery_mark()});
}

void Host::pass_on_news() {
  stale_weapons_.insert(room().rounds_spent.begin(), room().rounds_spent.end());
  if (outbox().channel().backlog() < kStalledBacklog) {
    for (const auto& [target, weapon] : std::exchange(stale_weapons_, {})) {
      if (const TrackedTarget* tracked = room().targets.find(target))
        outbox().send_reliably(tracked->armament().state_of(target, weapon));
    }
  }
  const HostJournal& journal = room().journal;
  while (next_event_ < journal.end() && outbox().time_behind() < kOutboxTime) {
    const auto& [event, launch_time] = journal.at(next_event_++);
    outbox().report(event, launch_time);
  }
  while (next_message_ != session_.end_of_messages() &&
         outbox().game_messages().waiting_bytes() < kOutboxMessageBytes) {
    const auto& [from, bytes] = session_.messages[next_message_++ - session_.first_message];
    outbox().send_game_message(from, bytes, true);
  }
}

void Host::finish_payload(Instant /*now*/) {
  session_.next_event += outbox().delivered_serial() - session_.serial_of(session_.next_event);
  session_.next_message = outbox().game_messages().delivered_serial(outbox().channel());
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
                 [&](const GameMessages& batch) { relay(id_, batch, &session_, now); },
                 [&](const CastRay& ray) { cast(ray, now); },
                 [&](const CheckpointPiece& piece) { keep(piece); },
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

void Host::fire(Fire fire) {
  if (fire.follows_commands) fire.fire_time = std::max(fire.fire_time, commanded_at_);
  const Match& match = room().match;
  const Rules& rules = room().game.rules;
  TrackedTarget* shooter = room().targets.find(fire.shooter);
  if (check_launch(rules, fire.launch)) return refuse(fire.request, Refusal::kBadLaunch);
  if (fire.shooter != kNobody && shooter == nullptr)
    return refuse(fire.request, Refusal::kBadTarget);
  if (fire.fire_time > latest_time()) return refuse(fire.request, Refusal::kBadTime);
  if (fire.view_time > fire.fire_time) return refuse(fire.request, Refusal::kBadViewTime);

  if (shooter != nullptr) {
    if (const auto refusal = shooter->check_shot(fire.launch.weapon, fire.fire_time))
      return refuse(fire.request, *refusal);
  }
  ShotTiming timing = time_shot(fire, rules.weapon(fire.launch.weapon), match.now(), kHistory);
  timing.time = std::max(timing.time, fire.fire_time);  // With no rewind, it can still be early.
  const Provenance claims{ShotSource::kHost, fire.fire_time,
                          fire.view_time.value_or(fire.fire_time), round_trip(), kHistory};
  const ShotRecord* shot = room().launch(fire.launch, shooter, fire.fire_time, timing, claims);
  if (shot == nullptr) return refuse(fire.request, room().refusal());
  const Shot& launched = shot->launched;
  send_verdict({fire.request, std::nullopt, launched.id, launched.time, launched.seed});
}

// A client's estimate of the room's clock runs a little ahead of the last tick.
void Host::cast(const CastRay& ray, Instant now) {
  const Instant present = room().match.now();
  const Instant time = ray.time.value_or(present);
  if (time < present - kHistory || time > latest_time())
    return refuse(ray.request, Refusal::kBadTime);
  lines_.refill(now);
  if (lines_.available() <= 0) return refuse(ray.request, Refusal::kOverloaded);
  const auto answer = room().rays.cast(ray, to_seconds(std::min(time, present)));
  if (!answer) return refuse(ray.request, Refusal::kBadTarget);
  lines_.charge(static_cast<double>(answer->lines), kInfinity);
  send_verdict({.request = ray.request, .hit = answer->hit});
}

void Host::keep(const CheckpointPiece& piece) {
  std::optional<Checkpoint> whole = checkpoint_.add(piece);
  if (is_last(piece))
    answer(piece.request, whole ? std::nullopt : std::optional(Refusal::kOverloaded));
  if (whole) session_.checkpoint = whole->bytes.empty() ? std::nullopt : std::move(whole);
}

void Host::answer(RequestId request, std::optional<Refusal> refusal) {
  if (refusal) return refuse(request, *refusal);
  send_verdict({.request = request, .launch_time = room().match.now()});
}

}  // namespace truearc
