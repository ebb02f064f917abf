#include "server/room/player.hpp"

#include <utility>

namespace truearc {
namespace {

// How much later than its round trip and the longest view delay a view may be, as after lost
// frames.
constexpr Duration kLateViewAllowance = std::chrono::milliseconds{100};
constexpr double kWorkPerEvent = 10;
// A track takes 3 to 6 bytes a keyframe, so poses keep to about a third of the budget.
constexpr int kBudgetPerTrackKeyframe = 16;

LinkLimits limits_of(const ServerGame& game) {
  return {static_cast<double>(game.server.client_budget), kMaxBacklog,
          payload_rate_for(game.rules)};
}

}  // namespace

double payload_rate_for(const Rules& rules) {
  double rate = 300;
  for (const Weapon& weapon : rules.weapons) rate = std::max(rate, 100 + 2 * weapon.rate / 60);
  return rate;
}

std::optional<WeaponSet> weapons_of(const Identity& identity, const Rules& rules) {
  WeaponSet weapons;
  if (!identity.weapons) {
    for (std::size_t id = 0; id < rules.weapons.size(); ++id)
      weapons[id] = rules.weapons[id].is_held_by_default;
    return weapons;
  }
  for (const std::string& name : *identity.weapons) {
    const auto weapon = rules.find_weapon(name);
    if (!weapon) return std::nullopt;
    weapons.set(raw(*weapon));
  }
  return weapons;
}

Player::Player(TrackedTarget& tracked, PayloadSink sink, RoomServices& room, Instant now)
    : Peer(limits_of(room.game), kPlayerMessageRate, std::move(sink), room, now),
      tracked_(tracked),
      subscriber_(room.replicator.add_player(tracked.id(), outbox())),
      round_sent_(room.round.round),
      inputs_(now),
      origins_(tracked, room.game.server),
      orders_(kPlayerOrderRate, kPlayerOrderRate, now),
      arc_work_(kArcWorkRate, kArcWorkRate, now) {
  introduce_game(tracked.weapons());
  for (const WeaponId weapon : tracked.armament().weapons()) {
    outbox().send_reliably(tracked.armament().state_of(tracked.id(), weapon));
  }
  welcome(tracked.id(), &tracked);
}

void Player::send_host_changes(Instant now) {
  if (std::exchange(round_sent_, room().round.round) != room().round.round) {
    outbox().send_reliably(room().round);
    outbox().channel().hurry();
  }
  const std::unique_ptr<HostChanges> changes = tracked_.take_host_changes();
  if (!changes) return;

  if (changes->has_new_loadout) {
    outbox().send_reliably(
        Loadout{tracked_.team(), tracked_.weapon_list(), tracked_.body_id(), tracked_.max_speed()});
  }
  for (const WeaponId weapon : tracked_.armament().weapons()) {
    if (changes->weapons[raw(weapon)])
      outbox().send_reliably(tracked_.armament().state_of(tracked_.id(), weapon));
  }
  const std::uint32_t epoch = epoch_;
  // A player that comes back to life does so where its body is, and not where it was watching from.
  const bool must_return = has_body(tracked_.state()) && camera_ &&
                           distance(*camera_, tracked_.eye()) > room().game.server.eye_tolerance;
  if (changes->is_teleported || must_return) send_teleport();
  if (has_body(tracked_.state())) camera_.reset();
  if (changes->has_new_state)
    outbox().send_reliably(PlayerState{tracked_.state(), tracked_.state_since()});
  if (changes->former_path) {
    origins_.note_former_path(std::move(*changes->former_path), epoch, outbox().delivery_mark(),
                              link_timing(now));
  }
  for (const Push& push : changes->pushes) outbox().send_reliably(push);
  if (changes->has_new_loadout || !changes->pushes.empty())
    speed_news_ = {outbox().delivery_mark(), now};
  outbox().channel().hurry();
}

void Player::send_teleport() {
  teleport_epoch_ = ++epoch_;
  camera_.reset();
  outbox().send_reliably(
      Correction{epoch_, tracked_.path().eye(), {}, true, tracked_.seat().vehicle});
}

void Player::time_speed_limits(Instant now) {
  const auto [mark, sent_at] = speed_news_;
  if (lead(outbox().channel().messages_delivered(), mark) >= 0 || now - sent_at > kLongestDelay) {
    tracked_.speed_limits().note_heard(now);
  }
  // A thin player's arc may carry a velocity that is about this old.
  const LinkTiming link = link_timing(now);
  tracked_.speed_limits().expire(link.heard_until - link.usual_delay() - kDelayAllowance);
}

void Player::handle(const ClientMessage& message, Instant now) {
  send_host_changes(now);
  std::visit(Overloaded{
                 [&](const Input& input) { handle_input(input, now); },
                 [&](const Fire& fire) { handle_fire(fire, now); },
                 [&](const PullPin& pull) { handle_pin(pull, now); },
                 [&](const OrderShot& order) { handle_order(order, now); },
                 [&](const Hello& hello) { handle_hello(hello); },
                 [&](const RepairRequest& request) { repair(request.shot); },
                 [&](const TargetMoves& /*moves*/) { ++room().counters.moves_refused; },
                 [&](const GameMessages& batch) { relay(tracked_.id(), batch, nullptr, now); },
                 [&](const auto& command) {
                   inputs_.note_request(command.request);
                   refuse(command.request, Refusal::kNotHost);
                 },
             },
             message);
}

void Player::handle_hello(const Hello& hello) {
  const ServerSettings& settings = room().game.server;
  const std::size_t affordable =
      settings.client_budget / (room().game.keyframe_rate() * kBudgetPerTrackKeyframe);
  if (greet(hello, {std::min(affordable, kMaxTracks), settings.view_distance, subscriber_.slot})) {
    subscriber_.is_simulating = hello.simulates.has_value();
  }
}

void Player::handle_input(const Input& input, Instant now) {
  if (!note_input(input, now)) return;
  input_epoch_ = input.epoch;
  tracked_.set_view_offset(input.view_time ? std::optional(*input.view_time - input.clock)
                                           : std::nullopt);
  // Fog of war sends more to a player whose view is later, so its round trip bounds what it can
  // claim.
  const int keyframe_rate = room().game.keyframe_rate();
  const Instant newest = room().match.now() - round_trip();
  const Instant oldest = newest - max_view_delay(keyframe_rate) - kLateViewAllowance;
  const Instant view_time = input.view_time.value_or(newest - tick_end(2, keyframe_rate));
  view_ = {std::clamp(view_time, oldest, room().match.now()) - input.clock, input.clock};
  inputs_.add(input, now);
  take_poses(now);
  aim_.reset();
  if (input.aim && check_weapon(*input.aim)) {
    ++room().counters.aims_refused;
  } else if (input.aim) {
    aim_ = {*input.aim, input.clock, input.epoch, now, input.view_time};
  }
}

void Player::catch_up(Instant now) {
  send_host_changes(now);
  origins_.note_delivery(outbox().channel().messages_delivered(), now);
  take_poses(now);
  inputs_.settle(now);
  rule_on_shots(now, true);
  time_speed_limits(now);
  subscriber_.eye = viewpoint();
}

void Player::leave(Instant now) {
  take_poses(now, Instant::max());
  rule_on_shots(now, false);
  room().replicator.remove(tracked_.id());
}

void Player::take_poses(Instant now, Instant before) {
  while (const auto reported = inputs_.take_pose(now, before)) {
    take_pose(reported->pose, reported->epoch, now);
  }
}

// After a correction, poses already on their way still lead from the refused one. The epoch tells
// them from those that lead from the corrected place.
void Player::take_pose(const TimedPose& pose, std::uint32_t epoch, Instant now) {
  if (pose.clock < pose_clock_) return;
  pose_clock_ = pose.clock;
  const TargetState state = tracked_.state();
  if (!has_body(state) && epoch == epoch_) camera_ = pose.eye;
  if (tracked_.is_posed_by_host()) return;
  if (epoch != epoch_ || state != TargetState::kAlive)
    origins_.extend_former_path(pose, epoch, now);
  if (epoch != epoch_ || !has_body(state)) return;
  if (const auto fault = tracked_.move_to(pose, now)) {
    ++room().counters.pose_faults[raw(*fault)];
    outbox().send_reliably(Correction{++epoch_, tracked_.path().eye(), *fault});
  }
}

FogOfWar::Viewer Player::as_viewer() {
  Duration lag = round_trip() + tick_end(2, room().game.keyframe_rate());
  if (view_) {
    const auto [offset, clock] = *view_;
    const Instant known_at =
        inputs_.has_poses() ? std::clamp(pose_clock_, clock - kMaxViewLag, clock) : clock;
    lag = room().targets.keyframe_time() - (known_at + offset);
  }
  return {subscriber_.slot, &tracked_, lag, !std::exchange(has_been_viewer_, true)};
}

LinkTiming Player::link_timing(Instant now) const {
  return {now, inputs_.heard_until(now), round_trip()};
}

std::optional<Refusal> Player::check_weapon(const Launch& launch) const {
  if (check_launch(room().game.rules, launch)) return Refusal::kBadLaunch;
  if (!tracked_.weapons()[raw(launch.weapon)]) return Refusal::kWeaponNotHeld;
  return std::nullopt;
}

// Only once, and only for a shot that it was told of, or asking would be a way to spy or to flood.
void Player::repair(ShotId id) {
  ShotRecord* shot = room().shots.find(id);
  if (shot != nullptr && shot->flying == 0 && subscriber_.follows(*shot)) {
    shot->followers.reset(subscriber_.slot);
    ++room().counters.repairs_sent;
    for (const std::optional<Event>& ending : shot->latest) {
      if (ending && shot->pellets[ending->tag.pellet].is_checked) subscriber_.post_fix(*ending);
    }
  }
  if (subscriber_.is_simulating) outbox().post(Ended{id});
}

const Launch* Player::wanted_arc(Instant now) {
  if (!aim_ || !outbox().wants_arc(room().match.now())) return nullptr;
  arc_work_.refill(now);
  const bool is_in_debt = arc_work_.available() <= 0;
  if (is_in_debt && !is_arc_deferred_) ++room().counters.arcs_deferred;
  is_arc_deferred_ = is_in_debt;
  return is_in_debt ? nullptr : &aim_->launch;
}

void Player::send_arc(Arc& arc, const Preview& preview, Instant now) {
  const Aim& aim = aim_.value();
  arc.good_until = aim.clock + origins_.note_arc(aim.launch, aim.arrived_at, aim.clock,
                                                 aim.view_time, link_timing(now));
  arc.good_until = std::min<Instant>(arc.good_until, kMaxWireTime);
  arc.epoch = aim.epoch;
  const double work = static_cast<double>(preview.points.size()) +
                      kWorkPerEvent * static_cast<double>(preview.events.size());
  arc_work_.charge(work, kInfinity);
  outbox().send_arc(arc);
}

}  // namespace truearc
