#include "server/inspect/event_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

bool has_impulse(const Event& event) {
  switch (event.kind) {
    case EventKind::kLaunch:
    case EventKind::kExit:
    case EventKind::kDeflect:
    case EventKind::kBreak:
    case EventKind::kStop: return true;
    // An ending in matter has one, since no exit will report it.
    default: return event.impulse != Vec3{};
  }
}

}  // namespace

void add_motion(nlohmann::ordered_json& json, const Motion& motion) {
  json["age"] = motion.age;
  json["position"] = motion.position;
  json["velocity"] = motion.velocity;
}

std::string motion_heading() {
  return fmt::format("{:>9} {:>10} {:>10} {:>10} {:>11}", "age (s)", "x (m)", "y (m)", "z (m)",
                     "speed (m/s)");
}

std::string motion_row(const Motion& motion) {
  const auto& [age, position, velocity] = motion;
  return fmt::format("{:9.5f} {:10.3f} {:10.3f} {:10.3f} {:11.1f}", age, position.x, position.y,
                     position.z, length(velocity));
}

std::string part_name_in(const Body* body, PartId part) {
  const bool is_known = body != nullptr && raw(part) < body->parts.size();
  return is_known ? body->parts[raw(part)].name : fmt::format("part {}", raw(part));
}

EventWriter::EventWriter(const Game& game, std::span<const ScriptedTarget> targets) : game_(game) {
  for (const ScriptedTarget& target : targets) bodies_.emplace(target.id, &target.body);
}

std::string EventWriter::part_name(TargetId target, PartId part) const {
  const auto body = bodies_.find(target);
  return part_name_in(body == bodies_.end() ? nullptr : body->second, part);
}

std::vector<std::string> EventWriter::part_names(const Damage& damage) const {
  std::vector<std::string> names;
  for (const PartId part : damage.parts.ids()) names.push_back(part_name(damage.target, part));
  return names;
}

void EventWriter::add(nlohmann::ordered_json& json, const Event& event,
                      std::optional<WeaponId> fired) const {
  const bool is_child = fired && fired != event.tag.weapon;
  const Weapon& weapon = game_.rules.weapon(event.tag.weapon);
  if (is_child) json["weapon"] = weapon.name;
  if (weapon.pellets > 1 || is_child) json["pellet"] = event.tag.pellet;
  json["event"] = name_of(event.kind);
  add_motion(json, event.motion);
  if (const auto& contact = event.contact) {
    json["normal"] = contact->normal;
    json["material"] = game_.world.material(contact->material).name;
    if (contact->collider.is_target()) {
      json["target"] = raw(contact->collider.target);
      json["part"] = part_name(contact->collider.target, contact->sub_shape);
    } else {
      json["object"] = game_.world.objects().name(contact->collider.object);
    }
  }
  if (has_impulse(event)) json["impulse"] = event.impulse;
  const Damage& damage = event.damage;
  if (event.kind == EventKind::kStop) json["reason"] = name_of(event.reason);
  if (event.kind == EventKind::kHit)
    json.update(
        {{"parts", part_names(damage)}, {"energy", damage.energy}, {"path", damage.distance}});
  if (event.kind == EventKind::kNearMiss)
    json.update({{"target", raw(damage.target)}, {"distance", damage.distance}});
  if (event.kind == EventKind::kBlast) {
    json.update({{"target", raw(damage.target)},
                 {"distance", damage.distance},
                 {"exposure", damage.exposure}});
  }
}

std::string EventWriter::detail_of(const Event& event) const {
  const Damage& damage = event.damage;
  if (event.kind == EventKind::kHit) {
    return fmt::format("target {}, {}, {:.0f} J", raw(damage.target),
                       fmt::join(part_names(damage), " + "), damage.energy);
  }
  if (event.kind == EventKind::kBlast) {
    return fmt::format("target {}, {:.2f} m away, {:.0f}% exposed", raw(damage.target),
                       damage.distance, damage.exposure * 100);
  }
  if (event.kind == EventKind::kNearMiss)
    return fmt::format("target {}, {:.2f} m away", raw(damage.target), damage.distance);
  if (!event.contact) return "";
  const Contact& contact = *event.contact;
  const std::string& material = game_.world.material(contact.material).name;
  if (!contact.collider.is_target())
    return game_.world.objects().name(contact.collider.object) + ", " + material;
  return fmt::format("target {}, {}, {}", raw(contact.collider.target),
                     part_name(contact.collider.target, contact.sub_shape), material);
}

std::string EventWriter::row(const Event& event, std::optional<WeaponId> fired) const {
  std::string row = fmt::format("{}  {}", motion_row(event.motion), name_of(event.kind));
  if (event.kind == EventKind::kStop) row += fmt::format(" ({})", name_of(event.reason));
  const Weapon& weapon = game_.rules.weapon(event.tag.weapon);
  if (fired && fired != event.tag.weapon) {
    row += fmt::format(" of {} {}", printable(weapon.name), event.tag.pellet);
  } else if (weapon.pellets > 1) {
    row += fmt::format(" of pellet {}", event.tag.pellet);
  }
  const std::string detail = detail_of(event);
  return detail.empty() ? row : row + ": " + printable(detail);
}

}  // namespace truearc
