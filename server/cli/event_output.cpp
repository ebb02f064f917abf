#include "server/cli/event_output.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/load/json.hpp"
#include "sim/load/text.hpp"

namespace truearc {
namespace {

bool has_impulse(const Event& event) {
  // An expiry has one only inside matter, where no exit will report it.
  if (event.kind == EventKind::kExpire) return event.impulse != Vec3{};
  return event.kind != EventKind::kEnter;
}

const std::string& object_name(const Contact& contact, const World& world) {
  return world.mesh().objects[raw(contact.object)];
}

}  // namespace

void add_motion(nlohmann::ordered_json& json, const Motion& motion) {
  json["age"] = motion.age;
  json["position"] = motion.position;
  json["velocity"] = motion.velocity;
}

void add_event(nlohmann::ordered_json& json, const Event& event, const World& world) {
  json["event"] = name_of(event.kind);
  add_motion(json, event.motion);
  if (event.contact) {
    json["normal"] = event.contact->normal;
    json["material"] = world.material(event.contact->material).name;
    json["object"] = object_name(*event.contact, world);
  }
  if (has_impulse(event)) json["impulse"] = event.impulse;
  if (event.kind == EventKind::kStop) json["reason"] = name_of(event.reason);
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

std::string event_row(const Event& event, const World& world) {
  std::string row = fmt::format("{}  {}", motion_row(event.motion), name_of(event.kind));
  if (event.kind == EventKind::kStop) row += fmt::format(" ({})", name_of(event.reason));
  if (event.contact) {
    row += fmt::format(": {}, {}", printable(object_name(*event.contact, world)),
                       printable(world.material(event.contact->material).name));
  }
  return row;
}

}  // namespace truearc
