#include "server/cli/combat_log.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "server/inspect/event_output.hpp"
#include "server/replay/block_file.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"
#include "sim/world/target.hpp"

namespace truearc {
namespace {

constexpr std::array kLoggedStateNames{"alive", "frozen", "dead", "spectator"};

/// When the commands of the tick that has just run took effect.
Instant start_of_last_tick(const Match& match) {
  return tick_end(match.tick() - 1, match.game().tick_rate);
}

}  // namespace

void CombatLog::observe(const TickRecord& record, const Match& match,
                        std::span<const Event> events) {
  const TickCommands& commands = record.commands;
  for (const auto& [target, name] : record.names) names_[target] = name;
  for (const TargetKeyframe& pose : commands.poses) teams_[pose.id] = pose.team;
  for (const Shot& shot : commands.shots) shots_[shot.id] = {shot.time, shot.team};

  if (commands.reset)
    print("reset", match, start_of_last_tick(match), nlohmann::ordered_json::object(), "reset");
  for (const StateChange& change : commands.states) print_state(change, match);
  for (const Event& event : events) {
    if (event.is_hit_or_blast()) print_damage(event, match);
  }
}

void CombatLog::print_state(const StateChange& change, const Match& match) const {
  const std::string_view state = name_in(kLoggedStateNames, raw(change.state));
  nlohmann::ordered_json json;
  add_target(json, "target", change.target, kNoTeam);
  json["state"] = state;
  print("state", match, start_of_last_tick(match), json,
        fmt::format("{} is {}{}", name_of_target(change.target),
                    change.state == TargetState::kSpectator ? "a " : "", state));
}

void CombatLog::print_damage(const Event& event, const Match& match) const {
  const auto shot = shots_.find(event.tag.shot);
  if (shot == shots_.end()) throw RecordingError("it holds a bad hit");
  const auto [fired, shooter_team] = shot->second;
  const Damage& damage = event.damage;
  const std::string& weapon = game_.rules.weapon(event.tag.weapon).name;
  const auto team = teams_.find(damage.target);

  nlohmann::ordered_json json{
      {"shot", raw(event.tag.shot)}, {"weapon", weapon}, {"fired", to_seconds(fired)}};
  add_target(json, "shooter", event.tag.shooter, shooter_team);
  add_target(json, "target", damage.target, team == teams_.end() ? kNoTeam : team->second);
  std::string detail;
  if (event.kind == EventKind::kHit) {
    const Target* target = match.find_target(damage.target);
    std::vector<std::string> parts;
    for (const PartId part : damage.parts.ids())
      parts.push_back(part_name_in(target == nullptr ? nullptr : &target->body(), part));
    json.update({{"parts", parts}, {"energy", damage.energy}, {"path", damage.distance}});
    detail = fmt::format("{}, {:.0f} J", fmt::join(parts, " + "), damage.energy);
  } else {
    json.update({{"distance", damage.distance}, {"exposure", damage.exposure}});
    detail = fmt::format("{:.2f} m away, {:.0f}% exposed", damage.distance, damage.exposure * 100);
  }
  print(name_of(event.kind), match, fired + from_seconds(event.motion.age), json,
        fmt::format("{} {}s {} with {} (shot {}): {}", name_of_target(event.tag.shooter),
                    name_of(event.kind), name_of_target(damage.target), weapon, raw(event.tag.shot),
                    detail));
}

void CombatLog::print(std::string_view kind, const Match& match, Instant time,
                      const nlohmann::ordered_json& fields, const std::string& text) const {
  if (output_ != Output::kJson)
    return fmt::print("{:10.3f} s  {}\n", to_seconds(time), printable(text));
  nlohmann::ordered_json json{{"event", kind}, {"tick", match.tick()}, {"time", to_seconds(time)}};
  json.update(fields);
  fmt::print("{}\n", json_text(json));
}

void CombatLog::add_target(nlohmann::ordered_json& json, const std::string& key, TargetId id,
                           Team team) const {
  if (id == kNobody) return;
  json[key] = raw(id);
  if (const auto name = names_.find(id); name != names_.end()) json[key + "_name"] = name->second;
  if (team != kNoTeam) json[key + "_team"] = raw(team);
}

std::string CombatLog::name_of_target(TargetId id) const {
  if (id == kNobody) return "nobody";
  const auto name = names_.find(id);
  return name == names_.end() ? fmt::format("target {}", raw(id)) : name->second;
}

}  // namespace truearc
