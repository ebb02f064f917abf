#include "sim/load/material_table.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/flight/poncelet.hpp"
#include "sim/load/field_reader.hpp"
#include "sim/load/presets.hpp"

namespace truearc {
namespace {

/// The strength in which a weapon's round, at its muzzle speed, stops at the given depth.
double strength_that_stops(const TomlTable& stops, double density, const Rules& rules) {
  stops.allow({"weapon", "depth"});
  stops.require("weapon");
  stops.require("depth");
  const std::string name = stops.text("weapon").value();
  const auto id = rules.find_weapon(name);
  if (!id) stops.fail("weapon", unknown_name("weapon", name, rules.weapons));
  const Weapon& weapon = rules.weapon(*id);
  if (weapon.on_hit != OnHit::kPenetrate) stops.fail("weapon", "that weapon does not penetrate");
  const double depth = stops.number("depth", {1e-6, 1e3}).value();
  const Material material{.density = density,
                          .strength = strength_for_depth(weapon, density, depth)};
  const double reached = Poncelet(weapon, material).stopping_depth(weapon.impulse / weapon.mass);
  if (std::abs(reached - depth) > 1e-6 * depth)
    stops.fail("depth", "no strength lets that weapon go so deep at this 'density'");
  return *material.strength;
}

Material read_material(const TomlTable& own, const Rules& rules, Layers& layers) {
  constexpr double kMaxStatedStrength = 1e15;
  allow_fields(own, material_fields(), {"preset", "match", "stops", "objects"});
  const TomlTable table = with_preset(own, "material");
  Material material{.name = table.name()};
  read_fields(table, material_fields(), material);

  material.strength = table.number("strength", {0, kMaxStatedStrength});
  if (table.has_before("stops", "strength")) {
    table.require("density", "to be penetrated");
    if (table.has_before("strength", "stops"))
      table.fail("stops", "needs only one of 'strength' and 'stops'");
    material.strength = strength_that_stops(table.table("stops"), material.density, rules);
  }
  if (table.has("blocks")) material.blocks = 0;
  for (const std::string& layer : table.texts("blocks"))
    material.blocks |= layers.mask_of(layer, table, "blocks");
  return material;
}

}  // namespace

std::optional<MaterialId> find_material(std::span<const Material> materials,
                                        std::string_view name) {
  const auto found = std::ranges::find(materials, lower_case(name),
                                       [](const Material& m) { return lower_case(m.name); });
  if (found == materials.end()) return std::nullopt;
  return id_at<MaterialId>(found - materials.begin());
}

Patterns read_patterns(const TomlTable& table, std::string_view key) {
  std::vector<std::string> patterns = table.texts(key);
  if (patterns.size() > kMaxPatterns) {
    table.fail(key, fmt::format("'{}' has more than {} patterns", key, kMaxPatterns));
  }
  return Patterns(std::move(patterns));
}

MaterialTable::MaterialTable(const TomlTable& file, const Rules& rules, Layers& layers) {
  for (const TomlTable& table : file.named_tables("material", kMaxMaterials - 2)) {
    if (find_material(materials_, table.name()))
      table.fail("", "differs from another material only by case");
    materials_.push_back(read_material(table, rules, layers));
    patterns_.push_back(table.texts("match"));
    object_patterns_.push_back(read_patterns(table, "objects"));
  }
  if (!find_material(materials_, "flesh"))
    materials_.push_back(read_material(find_preset("material", "flesh"), rules, layers));
  materials_.push_back(unmatched_material());
}

MaterialId MaterialTable::named_by(const TomlTable& table, std::string_view key,
                                   MaterialId fallback) const {
  const auto name = table.text(key);
  if (!name) return fallback;
  const auto id = find_material(materials_, *name);
  if (!id) table.fail(key, unknown_name("material", *name, materials_));
  return *id;
}

std::optional<MaterialId> MaterialTable::claiming(std::string_view mesh_material) const {
  if (const auto id = find_material(std::span(materials_).first(patterns_.size()), mesh_material))
    return id;
  for (std::size_t index = 0; index < patterns_.size(); ++index) {
    for (const std::string& pattern : patterns_[index]) {
      if (matches_pattern(pattern, mesh_material)) return id_at<MaterialId>(index);
    }
  }
  return std::nullopt;
}

std::vector<std::optional<MaterialId>> MaterialTable::claiming_objects(
    const NameTree& names, std::vector<std::string>& warnings) const {
  std::vector<Patterns> patterns = object_patterns_;
  auto claimants = names.find_for_objects([&](const NodeName& name) {
    std::optional<MaterialId> first;
    for (std::size_t index = 0; index < patterns.size(); ++index) {
      if (patterns[index].match(name) && !first) first = id_at<MaterialId>(index);
    }
    return first;
  });
  for (const Patterns& objects : patterns) objects.warn_of_unused("objects", warnings);
  return claimants;
}

}  // namespace truearc
