// How a player's shots are checked, launched and given orders.

#include "server/room/player.hpp"

namespace truearc {

void Player::handle_pin(const PullPin& pull, Instant now) {
  inputs_.note_request(pull.request);
  const std::vector<Weapon>& weapons = room().game.rules.weapons;
  const std::size_t index = raw(pull.weapon);
  if (index >= weapons.size() || !tracked_.weapons()[index]) {
    return refuse(pull.request, Refusal::kWeaponNotHeld);
  }
  if (!weapons[index].is_cookable) return refuse(pull.request, Refusal::kBadCook);
  cook_timer_.pull_pin(pull.weapon, link_timing(now));
  send_verdict({pull.request});
}

void Player::handle_fire(const Fire& fire, Instant now) {
  const std::uint32_t epoch = fire.epoch.value_or(input_epoch_);
  const LinkTiming link = link_timing(now);
  const bool is_late = fire.fire_time < room().match.now() - link.usual_delay();
  const WaitingShot shot{{fire.request,
                          fire.launch,
                          fire.fire_time,
                          fire.view_time,
                          fire.shooter,
                          epoch,
                          {},
                          fire.round},
                         link,
                         origins_.window_for(fire, link),
                         believed_time(fire, room().match, link),
                         room().match.now(),
                         is_late};
  for (const TimedPose& pose : fire.poses) {
    take_poses(now, pose.clock);
    take_pose(pose, epoch, now);
  }
  inputs_.note_request(fire.request);
  latest_fire_ = fire.request;
  latest_shot_.reset();
  if (const auto refusal = check_on_arrival(shot)) return refuse_shot(shot, *refusal);
  shots_.push(shot);
  ++room().waiting_shots;
  rule_on_shots(now, true);
}

std::optional<Refusal> Player::check_host_limits(const WaitingShot& shot) const {
  const auto [round, began] = room().round;
  const bool is_of_old_round =
      shot.fire.round ? *shot.fire.round != round : round > 0 && shot.fired_at < began;
  if (is_of_old_round) return Refusal::kRoundOver;
  return tracked_.check_shot(shot.fire.launch.weapon, shot.fired_at);
}

std::optional<Refusal> Player::check_on_arrival(const WaitingShot& shot) {
  const auto& [fire, link, window, fired_at, arrived_at, is_late, orders] = shot;
  if (fire.shooter != kNobody && fire.shooter != tracked_.id()) return Refusal::kNotHost;
  if (const auto refusal = check_weapon(fire.launch)) return refusal;
  if (const auto refusal = check_host_limits(shot)) return refusal;
  // A game may predict a jump pad, and fire before its host's push has arrived.
  const bool may_be_pushed = !room().replicator.hosts().empty();
  if (!may_be_pushed && !origins_.is_velocity_allowed(fire.launch, window))
    return Refusal::kBadVelocity;
  const Weapon& weapon = room().game.rules.weapon(fire.launch.weapon);
  if (!cook_timer_.check_throw(fire.launch, weapon, link, window.arc_age)) return Refusal::kBadCook;
  if (outbox().time_behind() > kMaxTimeBehind) return Refusal::kClientBehind;
  return tracked_.fire_validator().check_and_cycle(fire, weapon, room().match, link, room().slip);
}

void Player::rule_on_shots(Instant now, bool may_wait) {
  for (; !shots_.empty(); shots_.pop(), --room().waiting_shots) {
    const WaitingShot& shot = shots_.front();
    const auto [refusal, eye_offset] = origins_.is_velocity_allowed(shot.fire.launch, shot.window)
                                           ? origins_.check(shot.fire.launch, shot.window)
                                           : OriginCheck::Finding{Refusal::kBadVelocity};
    if (!refusal) {
      launch(shot, eye_offset, now);
    } else if (may_wait && room().match.now() - shot.arrived_at < shot.link.usual_delay()) {
      return;
    } else {
      refuse_shot(shot, shot.fire.epoch < teleport_epoch_ ? Refusal::kTeleported : *refusal);
    }
  }
}

bool Player::has_lock_in_sight(const Fire& fire, Duration furthest_back) const {
  const Launch& launch = fire.launch;
  const Weapon& weapon = room().game.rules.weapon(launch.weapon);
  if (weapon.homing == 0 || launch.lock == kNobody) return true;
  if (room().fog.has_long_withheld(launch.lock, subscriber_.slot)) return false;
  const Instant oldest = room().match.now() - furthest_back;
  const Instant view_time = std::max(fire.view_time.value_or(fire.fire_time), oldest);
  if (!room().targets.is_in_cone(launch, weapon.lock_cone, view_time)) return false;
  // The player may have been shown a door as it was at either time.
  return std::ranges::any_of(
      std::array{view_time, std::max(fire.fire_time, oldest)}, [&](Instant time) {
        return room().targets.is_in_sight(launch.lock, tracked_.id(), launch.from, weapon.layer,
                                          view_time, time);
      });
}

void Player::launch(const WaitingShot& waiting, double eye_offset, Instant now) {
  const Fire& fire = waiting.fire;
  if (const auto refusal = check_host_limits(waiting)) return refuse_shot(waiting, *refusal);
  const ServerGame& game = room().game;
  const Weapon& weapon = game.rules.weapon(fire.launch.weapon);
  // The wait was the server's, and costs the shot none of what its link allows it.
  const Duration limit =
      rewind_limit(game, waiting.link.round_trip + (room().match.now() - waiting.arrived_at));
  if (!has_lock_in_sight(
          fire, std::min(limit + (waiting.link.now - waiting.link.heard_until), kHistory))) {
    return refuse_shot(waiting, Refusal::kBadLock);
  }
  ShotTiming timing = time_shot(fire, weapon, room().match.now(), limit);
  if (waiting.is_late) timing.time = tracked_.fire_validator().space_out(timing.time, weapon);
  const Provenance claims{
      ShotSource::kPlayer,     fire.fire_time, fire.view_time.value_or(fire.fire_time),
      waiting.link.round_trip, limit,          eye_offset};
  ShotRecord* shot = room().launch(fire.launch, &tracked_, waiting.fired_at, timing, claims);
  if (shot == nullptr) return refuse_shot(waiting, room().refusal());

  const bool is_damage_only = !outbox().can_report_flight(now);
  room().counters.shots_damage_only += is_damage_only ? 1 : 0;
  shot->followers[subscriber_.slot] = subscriber_.is_simulating;
  if (is_damage_only) shot->damage_only_for = static_cast<std::uint16_t>(subscriber_.slot);
  const Shot& launched = shot->launched;
  send_verdict(
      {fire.request, std::nullopt, launched.id, launched.time, launched.seed, is_damage_only});
  if (fire.request == latest_fire_) latest_shot_ = launched.id;
  for (const OrderShot& order : waiting.orders) answer_order(order, shot);
}

void Player::handle_order(const OrderShot& order, Instant now) {
  inputs_.note_request(order.request);
  orders_.refill(now);
  if (!orders_.try_spend(1)) return refuse(order.request, Refusal::kTooSoon);
  if (order.shot != kLatestShot) return answer_order(order, room().shots.find(order.shot));
  if (!shots_.empty() && shots_.back().fire.request == latest_fire_)
    return shots_[shots_.size() - 1].orders.push_back(order);
  answer_order(order, latest_shot_ ? room().shots.find(*latest_shot_) : nullptr);
}

void Player::answer_order(const OrderShot& order, ShotRecord* shot) {
  if (const auto refusal = give_order(order, shot)) return refuse(order.request, *refusal);
  send_verdict({order.request});
}

// An order is rewound as a shot is, so that it finds the shot where its shooter saw it.
std::optional<Refusal> Player::give_order(const OrderShot& order, ShotRecord* shot) {
  if (shot == nullptr || shot->flying == 0 || shot->launched.shooter != tracked_.id())
    return Refusal::kBadShot;
  const Weapon& weapon = room().game.rules.weapon(shot->launched.launch.weapon);
  if (!takes_order(weapon, order.kind)) return Refusal::kBadOrder;
  const Match& match = room().match;
  const Instant claimed = order.time.value_or(match.now());
  const Instant latest = std::max(match.next_tick_end(), shot->launched.time);
  if (claimed > latest + kFireTimeLead + room().slip.recent()) return Refusal::kBadTime;
  const Instant time =
      weapon.rewind == Rewind::kNone
          ? match.now()
          : std::max(claimed, match.now() - rewind_limit(room().game, round_trip()));
  if (const auto refusal = tracked_.check_state(time)) return refusal;
  return room().order(*shot, order, time) ? std::nullopt : std::optional(Refusal::kOverloaded);
}

void Player::refuse_shot(const WaitingShot& shot, Refusal refusal) {
  room().next_tick.refusals.push_back({room().match.tick() + 1, tracked_.id(), raw(refusal)});
  refuse(shot.fire.request, refusal);
  for (const OrderShot& order : shot.orders) refuse(order.request, Refusal::kBadShot);
}

}  // namespace truearc
