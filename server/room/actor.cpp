#include "server/room/actor.hpp"

#include <utility>

namespace truearc {

Actor::Actor(TargetId id, const Entrant& entrant, const ServerSettings& settings,
             const Walls& walls, Instant now)
    : name_(entrant.name),
      team_(entrant.team),
      weapons_(entrant.weapons),
      is_posed_by_host_(id >= kFirstHostTarget || settings.poses == PoseSource::kHost),
      movement_(settings, walls, entrant.spawn, now),
      playback_({entrant.spawn}),
      track_{id} {}

std::optional<PoseFault> Actor::move_to(const Pose& pose, Instant now, Instant clock) {
  const auto fault = movement_.move_to(pose.eye, now, clock);
  if (!fault) playback_.add(clock, pose);
  return fault;
}

bool Actor::follow(const Pose& pose, Instant now, Instant time) {
  if (time < host_time_) return false;
  host_time_ = time;
  playback_.add(time, pose);
  movement_.follow(pose.eye, now);
  return true;
}

void Actor::teleport(const Pose& pose, Instant now) {
  movement_.restart(pose.eye, now);
  playback_.restart(pose);
  jump_ = pose;
  ++teleports_;
}

void Actor::equip(std::optional<Team> team, std::optional<WeaponSet> weapons) {
  team_ = team.value_or(team_);
  weapons_ = weapons.value_or(weapons_);
  has_host_team_ = has_host_team_ || team;
  has_host_weapons_ = has_host_weapons_ || weapons;
  ++equippings_;
}

void Actor::come_back(const Entrant& entrant, Instant now) {
  left_at_.reset();
  if (!has_host_team_) team_ = entrant.team;
  if (!has_host_weapons_) weapons_ = entrant.weapons;
  trigger_.forget_view();
  if (is_posed_by_host_) return;
  movement_.restart(movement_.eye(), now);
  playback_.restart({movement_.eye(), playback_.current().yaw});
}

void Actor::seal(Instant time, Duration interval, const Body& body, Match& match) {
  using Kind = TrackChange::Kind;
  if (left_at_) {
    if (std::exchange(is_in_match_, false)) match.remove_target(id());
    return;
  }
  const bool jumps = jump_ || !is_in_match_;
  const Pose played = is_posed_by_host_ ? playback_.at(time) : playback_.next(interval);
  const Pose pose = std::exchange(jump_, {}).value_or(played);
  const Lattice place = to_lattice(pose.eye, pose.yaw);

  const Track before = track_;
  track_.team = team_;
  if (jumps) track_.place = place;
  track_.stride = stride_between(track_.place, place);
  has_jumped_ = jumps;
  introduction_ = PackedChange({0, jumps ? Kind::kTeleport : Kind::kSet, track_});
  change_.reset();
  if (jumps || track_.team != before.team) {
    change_ = introduction_;
  } else if (track_.stride != before.stride) {
    TrackChange swerve{.kind = Kind::kSwerve};
    std::ranges::transform(track_.stride, before.stride, swerve.track.stride.begin(), std::minus{});
    change_.emplace(swerve);
  }
  track_.advance();

  const PoseKey key = key_at(track_.place, time, jumps);
  const bool is_taken = std::exchange(is_in_match_, true) ? match.move_target(id(), key)
                                                          : match.add_target(id(), body, key);
  ensure(is_taken && match.set_team(id(), team_), "an actor can be a target");
}

}  // namespace truearc
