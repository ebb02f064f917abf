#include <nlohmann/json.hpp>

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
  if (shot.shooter != kNobody) json["shooter"] = raw(shot.shooter);
  if (shot.team != kNoTeam) json["team"] = raw(shot.team);
  if (std::ranges::count(targets, launch.lock, &ScriptedTarget::id) > 0)
    json["lock"] = raw(launch.lock);
  return json;
}

ordered_json json_of(const Game& game, const ScriptedTarget& target) {
  ordered_json json{{"id", raw(target.id)}};
  if (target.team != kNoTeam) json["team"] = raw(target.team);
  if (target.body.mass) json["mass"] = *target.body.mass;
  for (const auto& [name, any_shape, material, bone] : target.body.parts) {
    if (any_shape.capsule() == nullptr) continue;
    const Capsule& shape = *any_shape.capsule();
    ordered_json& part = json["parts"].emplace_back(ordered_json{
        {"name", name}, {"from", shape.from}, {"to", shape.to}, {"radius", shape.radius}});
    if (material != kNoMaterial) part["material"] = game.world.material(material).name;
  }
  for (const Keyframe& keyframe : target.poses) {
    ordered_json& pose =
        json["poses"].emplace_back(ordered_json{{"time", to_seconds(keyframe.time)},
                                                {"position", keyframe.position},
                                                {"rotation", keyframe.rotation}});
    if (keyframe.is_teleport) pose["teleport"] = true;
  }
  return json;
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
    json["targets"].push_back(json_of(game, target));
  for (const ObjectSwitch& change : scenario.switches)
    json["switches"].push_back(json_of(game.world.objects(), change));
  return json_text(json);
}

}  // namespace truearc
