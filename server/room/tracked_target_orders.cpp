// What hosts set for a target, apart from its poses, and what that lets it fire.
#include "server/room/tracked_target.hpp"

namespace truearc {

HostChanges& TrackedTarget::changes() {
  has_host_changes_waiting_ = left_at_.has_value();
  if (!changes_) changes_ = std::make_unique<HostChanges>();
  return *changes_;
}

void TrackedTarget::keep_former_path() {
  if (id() >= kFirstHostTarget || seat_.is_taken() || state_ != TargetState::kAlive) return;
  if (!changes().former_path) changes().former_path = path_;
}

void TrackedTarget::equip(std::optional<Team> team, std::optional<WeaponSet> weapons) {
  team_ = team.value_or(team_);
  weapons_ = weapons.value_or(weapons_);
  has_host_team_ = has_host_team_ || team;
  has_host_weapons_ = has_host_weapons_ || weapons;
  changes().has_new_loadout = true;
}

std::vector<WeaponId> TrackedTarget::weapon_list() const {
  std::vector<WeaponId> list;
  for (std::size_t index = 0; index < game_.rules.weapons.size(); ++index) {
    if (weapons_[index]) list.push_back(id_at<WeaponId>(index));
  }
  return list;
}

void TrackedTarget::set_max_speed(std::optional<double> speed) {
  host_max_speed_ = speed;
  apply_speed_limit();
}

void TrackedTarget::apply_speed_limit() {
  path_.limits().set_max_speed(
      host_max_speed_.value_or(body().limits.max_speed.value_or(game_.server.max_speed)));
  changes().has_new_loadout = true;
}

void TrackedTarget::set_state(TargetState state, Instant room_time, Instant now) {
  if (state == state_) return;
  if (state_ == TargetState::kAlive) {
    keep_former_path();
    stopped_at_ = room_time;
  } else if (!is_posed_by_host_) {
    // The time for which it could not move has earned it no travel.
    path_.restart(path_.eye(), now);
    if (!has_body(state_)) playback_.restart({path_.eye(), playback_.current().yaw});
  }
  if (state != TargetState::kAlive) stopped_as_ = state;
  state_ = state;
  state_since_ = room_time;
  changes().has_new_state = true;
}

void TrackedTarget::grant_ammo(WeaponId weapon, std::uint32_t rounds, Instant ready_at,
                               Instant room_time) {
  armament_.grant(weapon, rounds, ready_at, room_time);
  changes().weapons.set(raw(weapon));
}

void TrackedTarget::set_spread(WeaponId weapon, std::optional<float> spread) {
  armament_.set_spread(weapon, spread);
  changes().weapons.set(raw(weapon));
}

bool TrackedTarget::push(const Push& push, Instant now) {
  if (!path_.limits().push(push.velocity, push.duration, now)) return false;
  changes().pushes.push_back(push);
  return true;
}

void TrackedTarget::start_afresh(const SpawnInfo& info, Instant now) {
  come_back(info, now);
  equip(kNoTeam, {});
  set_max_speed({});
  armament_ = {};
  state_ = stopped_as_ = TargetState::kAlive;
}

// A shot that was fired before its shooter was stopped may arrive after that.
std::optional<Refusal> TrackedTarget::check_state(Instant time) const {
  const bool is_back = state_ == TargetState::kAlive && time >= state_since_;
  if (stopped_as_ != TargetState::kAlive && time >= stopped_at_ && !is_back) {
    return stopped_as_ == TargetState::kFrozen ? Refusal::kFrozen : Refusal::kDead;
  }
  return std::nullopt;
}

std::optional<Refusal> TrackedTarget::check_shot(WeaponId weapon, Instant time) const {
  if (const auto refusal = check_state(time)) return refusal;
  return armament_.check(weapon, time);
}

bool TrackedTarget::spend_round(WeaponId weapon, Instant time, bool is_own) {
  const Armament::Spent spent = armament_.spend(weapon, time);
  const bool is_counted = spent != Armament::Spent::kUncounted;
  if (is_counted && !left_at_ && (!is_own || spent == Armament::Spent::kEarlierGrant))
    changes().weapons.set(raw(weapon));
  return is_counted;
}

}  // namespace truearc
