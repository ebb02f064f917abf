#include "sim/load/weapon_table.hpp"

#include <fmt/core.h>

#include "sim/flight/launch.hpp"

namespace truearc {
namespace {

void read_launch(const TomlTable& table, Weapon& weapon) {
  table.require("mass");
  table.read("mass", {1e-9, 1e6}, weapon.mass);
  if (table.has("impulse") == table.has("muzzle_speed")) {
    table.fail("muzzle_speed", "needs exactly one of 'impulse' and 'muzzle_speed'");
  }
  table.read("impulse", {0, kMaxSpeed * weapon.mass}, weapon.impulse);
  if (const auto speed = table.number("muzzle_speed", {0, kMaxSpeed})) {
    weapon.impulse = *speed * weapon.mass;
  }
  table.read("inherit", {0, 10}, weapon.inherit);
  table.read("min_power", {0, 1}, weapon.min_power);
  table.read("rate", {0.01, 60000}, weapon.rate);
}

void read_drag(const TomlTable& table, Weapon& weapon) {
  weapon.drag =
      id_at<Drag>(table.keyword("drag", {"none", "linear", "quadratic", "g1", "g7"}).value_or(0));
  // A coefficient for another law would be silently ignored, and the round would fly too far.
  const auto read_coefficient = [&](std::string_view key, std::string_view laws, bool applies,
                                    Interval range, double& value) {
    if (applies) table.require(key, "for its drag");
    if (!applies && table.has(key)) table.fail(key, fmt::format("'{}' needs drag = {}", key, laws));
    table.read(key, range, value);
  };
  read_coefficient("damping", R"("linear")", weapon.drag == Drag::kLinear, {0, 1e6},
                   weapon.damping);
  read_coefficient("cd", R"("quadratic")", weapon.drag == Drag::kQuadratic, {0, 100}, weapon.cd);
  read_coefficient("bc", R"("g1" or "g7")", weapon.drag == Drag::kG1 || weapon.drag == Drag::kG7,
                   {1e-4, 100}, weapon.bc);
  if (weapon.drag == Drag::kQuadratic) table.require("diameter", "for quadratic drag");
}

void read_contact(const TomlTable& table, Weapon& weapon) {
  const std::size_t on_hit = table.keyword("on_hit", {"penetrate", "stop", "bounce"}).value_or(0);
  if (on_hit == 2) table.fail("on_hit", R"(on_hit = "bounce" is not supported by this version)");
  weapon.on_hit = id_at<OnHit>(on_hit);
  table.read("radius", {0, 100}, weapon.radius);
  table.read("restitution", {0, 1}, weapon.restitution);
  table.read("friction", {0, 100}, weapon.friction);
  if (weapon.on_hit != OnHit::kPenetrate) return;
  table.require("diameter", R"(for on_hit = "penetrate", the default)");
  if (weapon.radius > 0) {
    table.fail("radius", R"('radius' must be 0 for on_hit = "penetrate", the default)");
  }
}

}  // namespace

Weapon read_weapon(const TomlTable& table, Layers& layers) {
  table.reserve({"pellets", "spread", "thrust", "burn_time", "homing", "tether", "fuse",
                 "impact_fuse", "arming_distance", "blast_radius"});
  table.allow({"mass", "impulse", "muzzle_speed", "inherit", "min_power", "diameter", "radius",
               "layer", "drag", "damping", "cd", "bc", "gravity_scale", "on_hit", "restitution",
               "friction", "lifetime", "rate"});
  Weapon weapon{.name = table.name()};
  read_launch(table, weapon);
  table.read("diameter", {1e-6, 100}, weapon.diameter);
  table.read("gravity_scale", {-100, 100}, weapon.gravity_scale);
  table.read("lifetime", {1e-6, 3600}, weapon.lifetime);
  if (const auto layer = table.text("layer")) weapon.layer = layers.mask_of(*layer, table, "layer");
  read_drag(table, weapon);
  read_contact(table, weapon);
  return weapon;
}

}  // namespace truearc
