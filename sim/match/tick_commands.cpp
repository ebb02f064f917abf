#include "sim/match/tick_commands.hpp"

#include <algorithm>

#include "sim/world/target.hpp"

namespace truearc {
namespace {

// A rider may come before its vehicle in a list. So each new target is first added on its own, with
// a pose that the next one replaces.
Keyframe unseated(Keyframe pose) {
  pose.seat = {};
  return pose;
}

bool add_scripted(std::span<const ScriptedTarget> targets, Match& match) {
  const auto add = [&](const ScriptedTarget& target) {
    return match.add_target(target.id, target.body, unseated(target.poses.at(0)), target.team);
  };
  const auto move = [&](const ScriptedTarget& target) {
    return std::ranges::all_of(
        target.poses, [&](const Keyframe& pose) { return match.move_target(target.id, pose); });
  };
  return std::ranges::all_of(targets, add) && std::ranges::all_of(targets, move);
}

bool apply_poses(Instant time, std::span<const TargetKeyframe> poses, Match& match) {
  if (!std::ranges::is_sorted(poses, {}, &TargetKeyframe::id)) return false;
  match.remove_targets_if([&poses](TargetId id) {
    return !std::ranges::binary_search(poses, id, {}, &TargetKeyframe::id);
  });
  const auto keyframe_of = [time](const TargetKeyframe& target) {
    return keyframe_at(target.place, target.posture, time, target.is_teleport);
  };
  for (const TargetKeyframe& pose : poses) {
    if (const Target* target = match.find_target(pose.id)) prefetch(*target);
  }
  const auto give_body = [&](const TargetKeyframe& target) {
    if (raw(target.posture.body) >= match.game().body_count()) return false;
    const Body& body = match.game().body(target.posture.body);
    const Target* known = match.find_target(target.id);
    if (known != nullptr) known->prefetch_last_pose();
    if (known != nullptr && known->body().name == body.name) return true;
    match.remove_target(target.id);
    return match.add_target(target.id, body, unseated(keyframe_of(target)));
  };
  const auto move = [&](const TargetKeyframe& target) {
    return match.move_target(target.id, keyframe_of(target)) &&
           match.set_team(target.id, target.team) && match.set_has_left(target.id, target.has_left);
  };
  return std::ranges::all_of(poses, give_body) && std::ranges::all_of(poses, move);
}

bool fire_all(std::span<const Shot> shots, Match& match) {
  return std::ranges::all_of(
      shots, [&](const Shot& shot) { return match.fire(shot) == FireResult::kFired; });
}

}  // namespace

void TickCommands::clear() {
  targets.clear();
  batches.clear();
  poses.clear();
  switches.clear();
  shots.clear();
  moves.clear();
  states.clear();
  reset.reset();
  orders.clear();
}

std::optional<std::string_view> apply_commands(const TickCommands& commands, Match& match) {
  if (!add_scripted(commands.targets, match)) return "target";
  std::span<const TargetKeyframe> poses = commands.poses;
  for (const auto& [time, count] : commands.batches) {
    if (!apply_poses(time, poses.first(count), match)) return "pose";
    poses = poses.subspan(count);
  }
  for (const auto& [object, is_present, tick] : commands.switches) {
    if (!match.set_object(object, is_present, tick)) return "switch";
  }
  for (const auto& [object, pose] : commands.moves) {
    if (!match.move_object(object, pose)) return "move";
  }
  for (const auto& [target, state] : commands.states) {
    if (!has_body(state)) match.remove_target(target);
  }
  const std::span shots = commands.shots;
  const std::size_t earlier = commands.reset.value_or(0);
  if (earlier > shots.size() || !fire_all(shots.first(earlier), match)) return "shot";
  if (commands.reset) match.expire_shots();
  if (!fire_all(shots.subspan(earlier), match)) return "shot";
  for (const Order& order : commands.orders) {
    if (!match.order(order)) return "order";
  }
  return std::nullopt;
}

}  // namespace truearc
