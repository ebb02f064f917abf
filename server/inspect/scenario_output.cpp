#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "server/inspect/pose_output.hpp"
#include "server/inspect/report_output.hpp"
#include "sim/text/json.hpp"

namespace truearc {
namespace {

using nlohmann::ordered_json;

ordered_json json_of(const Game& game, const Shot& shot, std::span<const ScriptedTarget> targets) {
  const Launch& launch = shot.launch;
  ordered_json json{{"weapon", game.rules.weapon(launch.weapon).name},
                    {"from", launch.from},
                    {"dir", launch.direction},
                    {"time", to_seconds(shot.time)},
                    {"power", launch.power},
                    {"shooter_velocity", launch.shooter_velocity},
                    {"cook", launch.cook},
                    {"seed", shot.seed}};
  if (shot.spread) json["spread"] = *shot.spread;
  if (shot.shooter != kNobody) json["shooter"] = raw(shot.shooter);
  if (shot.team != kNoTeam) json["team"] = raw(shot.team);
  if (std::ranges::count(targets, launch.lock, &ScriptedTarget::id) > 0)
    json["lock"] = raw(launch.lock);
  return json;
}

/// A body that has no name is spelt out. It is a scenario's own, of capsules and upright boxes.
void add_body(ordered_json& json, const Game& game, const Body& body) {
  if (body.mass) json["mass"] = *body.mass;
  if (body.is_obstacle) json["obstacle"] = true;
  if (!body.name.empty()) {
    json["body"] = body.name;
    return;
  }
  for (const auto& [name, shape, material, bone] : body.parts) {
    ordered_json& part = json["parts"].emplace_back(ordered_json{{"name", name}});
    if (const Capsule* capsule = shape.capsule()) {
      part.update({{"from", capsule->from}, {"to", capsule->to}, {"radius", capsule->radius}});
    } else {
      part.update({{"min", shape.bounds().min}, {"max", shape.bounds().max}});
    }
    if (material != kNoMaterial) part["material"] = game.world.material(material).name;
  }
}

ordered_json json_of(const Game& game, const ScriptedTarget& target,
                     std::span<const ScriptedTarget> targets) {
  ordered_json json{{"id", raw(target.id)}};
  if (target.team != kNoTeam) json["team"] = raw(target.team);
  add_body(json, game, target.body);
  for (const Keyframe& keyframe : target.poses) {
    ordered_json& pose =
        json["poses"].emplace_back(ordered_json{{"time", to_seconds(keyframe.time)},
                                                {"position", keyframe.position},
                                                {"rotation", keyframe.rotation}});
    if (keyframe.is_teleport) pose["teleport"] = true;
    add_animation(pose, target.body, keyframe.animation);
    add_seat(pose, keyframe.seat, targets);
  }
  return json;
}

/// A scenario moves every mover that has an object of the name that it gives.
std::set<ObjectId> movers_named(const World& world, const std::string& name) {
  std::set<ObjectId> movers;
  for (const ObjectId object : world.objects_named(name)) {
    if (const auto mover = world.mover_of(object)) movers.insert(*mover);
  }
  return movers;
}

/// A name that no other mover has, if this one has such an object.
const std::string& name_for_mover(const World& world, ObjectId id) {
  for (const auto& [object, mover] : world.mesh().movable) {
    const std::string& name = world.objects().name(object);
    if (mover == id && movers_named(world, name).size() == 1) return name;
  }
  return world.objects().name(id);
}

/// Of movers that cannot be told apart by name, all follow the first.
void add_moves(ordered_json& json, const World& world, std::span<const ObjectMove> moves) {
  std::map<ObjectId, ordered_json> poses;
  for (const auto& [mover, pose] : moves) {
    if (pose.time == kDistantPast) continue;
    ordered_json& entry = poses[mover].emplace_back(ordered_json{{"time", to_seconds(pose.time)}});
    add_object_pose(entry, pose);
    if (pose.is_teleport) entry["teleport"] = true;
  }
  std::set<ObjectId> moved;
  for (const auto& [mover, list] : poses) {
    const std::string& name = name_for_mover(world, mover);
    std::set<ObjectId> named = movers_named(world, name);
    if (std::ranges::any_of(named, [&](ObjectId id) { return moved.contains(id); })) continue;
    moved.merge(named);
    json["moves"].push_back({{"object", name}, {"poses", list}});
  }
}

ordered_json json_of(const Objects& objects, const ObjectSwitch& change) {
  const std::string& name = objects.name(change.object);
  ordered_json json{{"object", name}, {"present", change.is_present}, {"tick", change.tick}};
  if (objects.whole_of(change.object) != change.object) {
    const auto pieces = objects.pieces_named(name);
    json["piece"] = std::ranges::lower_bound(pieces, change.object) - pieces.begin();
  }
  return json;
}

}  // namespace

std::string scenario_json(const Game& game, const Scenario& scenario) {
  ordered_json json{{"shots", ordered_json::array()}};
  for (const Shot& shot : scenario.shots)
    json["shots"].push_back(json_of(game, shot, scenario.targets));
  for (const ScriptedTarget& target : scenario.targets)
    json["targets"].push_back(json_of(game, target, scenario.targets));
  for (const ObjectSwitch& change : scenario.switches)
    json["switches"].push_back(json_of(game.world.objects(), change));
  add_moves(json, game.world, scenario.moves);
  for (const auto& [target, tick] : scenario.removals)
    json["removals"].push_back({{"target", raw(target)}, {"tick", tick}});
  for (const std::int64_t tick : scenario.resets) json["resets"].push_back({{"tick", tick}});
  for (const auto& [shot, kind, time, at] : scenario.orders) {
    ordered_json& order = json["orders"].emplace_back(
        ordered_json{{"shot", raw(shot)}, {"time", to_seconds(time)}, {"do", name_of(kind)}});
    if (kind == OrderKind::kSteer) order["at"] = at;
  }
  return json_text(json);
}

}  // namespace truearc
