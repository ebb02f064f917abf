#include "server/room/player.hpp"

#include <utility>

namespace truearc {
namespace {

constexpr double kWorkPerEvent = 10;
// A track takes 3 to 6 bytes a key, so poses keep to about a third of the budget.
constexpr int kBudgetPerTrackKey = 16;

LinkLimits limits_of(const ServerSettings& settings) {
  return {static_cast<double>(settings.client_budget), kMaxBacklog, kMaxPayloadRate};
}

}  // namespace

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

Player::Player(Actor& actor, std::size_t seat, PayloadSink sink, RoomServices& room, Instant now)
    : Peer(limits_of(room.game.server), std::move(sink), room, now),
      actor_(actor),
      seat_(seat),
      teleports_told_(actor.teleports()),
      equippings_told_(actor.equippings()),
      arc_work_(kArcWorkRate, kArcWorkRate, now) {
  introduce_game(actor.weapons());
  welcome(actor.id(), actor.movement().eye(), actor.team());
}

void Player::pass_on_orders() {
  if (std::exchange(teleports_told_, actor_.teleports()) != actor_.teleports()) {
    outbox().send_reliably(Correction{++epoch_, actor_.movement().eye(), {}, true});
  }
  if (std::exchange(equippings_told_, actor_.equippings()) != actor_.equippings()) {
    Loadout loadout{actor_.team()};
    for (std::size_t index = 0; index < room().game.rules.weapons.size(); ++index) {
      if (actor_.weapons()[index]) loadout.weapons.push_back(id_at<WeaponId>(index));
    }
    outbox().send_reliably(loadout);
  }
}

void Player::handle(const ClientMessage& message, Instant now) {
  pass_on_orders();
  std::visit(Overloaded{
                 [&](const Input& input) { handle_input(input, now); },
                 [&](const Fire& fire) { handle_fire(fire); },
                 [&](const Hello& hello) { handle_hello(hello); },
                 [&](const RepairRequest& request) { repair(request.shot); },
                 [&](const TargetMoves& /*moves*/) { ++room().counters.moves_refused; },
                 [&](const auto& command) { refuse(command.request, Refusal::kNotHost); },
             },
             message);
}

void Player::handle_hello(const Hello& hello) {
  const ServerSettings& settings = room().game.server;
  const std::size_t affordable =
      settings.client_budget / (key_rate_of(settings) * kBudgetPerTrackKey);
  if (greet(hello, {std::min(affordable, kMaxTracks), settings.view_distance})) {
    is_simulating_ = hello.simulates.has_value();
  }
}

void Player::handle_input(const Input& input, Instant now) {
  if (!note_input(input, now)) return;
  if (!actor_.is_posed_by_host()) follow_poses(input, now);
  aim_ = input.aim;
  if (aim_ && check_weapon(*aim_)) {
    aim_.reset();
    ++room().counters.aims_refused;
  }
}

// After a correction, poses already on their way still lead from the refused one. The epoch tells
// them from those that lead from the corrected place.
void Player::follow_poses(const Input& input, Instant now) {
  if (input.epoch != epoch_ || input.last_pose <= last_pose_) return;
  std::int64_t left = std::min<std::int64_t>(input.last_pose - last_pose_, std::ssize(input.poses));
  last_pose_ = input.last_pose;
  for (const Pose& pose : std::span(input.poses).last(left)) {
    const Instant last = pose_clock_.value_or(input.clock - kTrailDuration);
    const Instant clock = pose.age ? input.clock - *pose.age : last + (input.clock - last) / left;
    pose_clock_ = std::max(clock, last);
    --left;
    if (const auto fault = actor_.move_to(pose, now, *pose_clock_)) {
      ++room().counters.pose_faults[raw(*fault)];
      outbox().send_reliably(Correction{++epoch_, actor_.movement().eye(), *fault});
      return;
    }
  }
}

void Player::handle_fire(const Fire& fire) {
  if (const auto refusal = check_shot(fire)) return refuse_shot(fire, *refusal);
  const Game& game = room().game;
  const Weapon& weapon = game.rules.weapon(fire.launch.weapon);
  const Provenance claims{ShotSource::kPlayer,
                          fire.fire_time,
                          fire.view_time.value_or(fire.fire_time),
                          round_trip(),
                          rewind_limit(game.server, round_trip()),
                          actor_.movement().distance_from_path(fire.launch.from)};
  const ShotTiming timing = time_shot(fire, weapon, room().match.now(), claims.rewind_limit);
  ShotRecord* shot = room().launch(fire.launch, actor_.id(), actor_.team(), timing, claims);
  if (shot == nullptr) return refuse_shot(fire, room().refusal());

  actor_.trigger().pull(fire, weapon, room().match, round_trip());
  const Launched& launched = shot->launched;
  if (is_simulating_) {
    shot->followers.set(seat_);
    outbox().post(Accepted{fire.request, launched.shot, launched.time, launched.seed});
  } else {
    outbox().send_reliably(
        Verdict{fire.request, std::nullopt, launched.shot, launched.time, launched.seed});
  }
}

void Player::refuse_shot(const Fire& fire, Refusal refusal) {
  room().commands.refusals.push_back({room().match.tick() + 1, actor_.id(), raw(refusal)});
  refuse(fire.request, refusal);
}

std::optional<Refusal> Player::check_weapon(const Launch& launch) const {
  if (check_launch(room().game.rules, launch)) return Refusal::kBadLaunch;
  if (!actor_.weapons()[raw(launch.weapon)]) return Refusal::kWeaponNotHeld;
  return std::nullopt;
}

std::optional<Refusal> Player::check_shot(const Fire& fire) const {
  if (fire.shooter != kNobody && fire.shooter != actor_.id()) return Refusal::kNotHost;
  if (const auto refusal = check_weapon(fire.launch)) return refusal;
  if (const auto refusal = actor_.trigger().check(fire, room().match, round_trip())) return refusal;
  if (!actor_.movement().allows_velocity(fire.launch.shooter_velocity))
    return Refusal::kBadVelocity;
  if (!actor_.movement().vouches_for(fire.launch.from)) return Refusal::kBadEye;
  return std::nullopt;
}

void Player::follow(ShotRecord& shot) {
  shot.followers.set(seat_);
  outbox().post(shot.launched);
  for (const ShotRecord::Pellet& pellet : shot.pellets) {
    if (pellet.is_diverted && pellet.latest) outbox().post(Fix{*pellet.latest});
  }
  if (shot.flying == 0) outbox().post(shot.ended());
}

// Only once, and only for a shot that it was told of, or asking would be a way to spy or to flood.
void Player::repair(ShotId id) {
  ShotRecord* shot = room().airspace.find(id);
  if (shot != nullptr && shot->flying == 0 && follows(*shot) && !shot->repaired[seat_]) {
    shot->repaired.set(seat_);
    ++room().counters.repairs_sent;
    for (const ShotRecord::Pellet& pellet : shot->pellets)
      outbox().post(Fix{pellet.latest.value()});
  }
  if (is_simulating_) outbox().post(Ended{id});
}

const Launch* Player::wanted_arc(Instant now) {
  if (!aim_ || !outbox().wants_arc(room().match.now())) return nullptr;
  arc_work_.refill(now);
  const bool is_in_debt = arc_work_.available() <= 0;
  if (is_in_debt && !is_arc_deferred_) ++room().counters.arcs_deferred;
  is_arc_deferred_ = is_in_debt;
  return is_in_debt ? nullptr : &*aim_;
}

void Player::send_arc(const Arc& arc, const Preview& preview) {
  const double work = static_cast<double>(preview.points.size()) +
                      kWorkPerEvent * static_cast<double>(preview.events.size());
  arc_work_.charge(work, kInfinity);
  outbox().send_arc(arc);
}

}  // namespace truearc
