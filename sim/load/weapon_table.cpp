#include "sim/load/weapon_table.hpp"

#include "sim/flight/burst.hpp"
#include "sim/load/field_reader.hpp"
#include "sim/load/presets.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

/// Numbers a cooldown group from 1, in the order in which the file first names each.
std::uint16_t number_group(std::string_view name, std::vector<std::string>& groups) {
  const std::string lower = lower_case(name);
  const auto index = std::ranges::find(groups, lower) - groups.begin();
  if (index == std::ssize(groups)) groups.push_back(lower);
  return static_cast<std::uint16_t>(index + 1);
}

std::vector<MachPoint> read_drag_curve(const TomlTable& table, Drag drag) {
  const bool is_standard = drag == Drag::kG1 || drag == Drag::kG7;
  if (drag == Drag::kTable) table.require("cd_table", R"(for drag = "table")");
  if (drag != Drag::kTable && table.has_own("cd_table"))
    table.fail("cd_table", R"('cd_table' needs drag = "table")");
  if (!is_standard && table.has_own("bc")) table.fail("bc", R"('bc' needs drag = "g1" or "g7")");
  if (drag != Drag::kTable && !(is_standard && table.is_list("bc"))) return {};

  const char* const key = is_standard ? "bc" : "cd_table";
  std::vector<MachPoint> points;
  for (const auto& [mach, value] : table.pairs(key, "[[Mach, value], ...]"))
    points.push_back({mach, value});
  if (points.empty()) table.fail(key, fmt::format("'{}' needs at least one point", key));
  try {
    return checked_drag_curve(std::move(points), drag);
  } catch (const std::invalid_argument& error) {
    table.fail(key, error.what());
  }
}

/// The id of the weapon that a `burst` names. One that only the arsenal has is added to `tables`.
WeaponId find_burst_weapon(const TomlTable& burst, std::vector<TomlTable>& tables) {
  burst.require("weapon");
  const std::string name = burst.text("weapon").value();
  const auto place_of = [&](const std::string& wanted) {
    return static_cast<std::size_t>(std::ranges::find(tables, wanted, &TomlTable::name) -
                                    tables.begin());
  };
  const TomlTable preset = find_preset("weapon", name);
  std::size_t place = place_of(name);
  if (place == tables.size() && preset.has("mass")) {
    place = place_of(preset.name());
    if (place == tables.size()) tables.push_back(preset);
  }
  if (place == tables.size()) {
    std::vector<TomlTable> known = list_presets("weapon");
    known.insert(known.begin(), tables.begin(), tables.end());
    std::vector<std::string_view> names(known.size());
    std::ranges::transform(known, names.begin(), &TomlTable::name);
    burst.fail("weapon", unknown_word("weapon", name, names));
  }
  if (place >= kMaxWeapons) burst.fail("weapon", "with this one, there are more than 256 weapons");
  return id_at<WeaponId>(place);
}

/// Reads one `[weapon.NAME]`, which is one of `tables`.
Weapon read_weapon(const TomlTable& own, std::vector<TomlTable>& tables, Layers& layers,
                   std::vector<std::string>& groups) {
  allow_fields(own, weapon_fields(), {"preset", "muzzle_speed", "cd_table", "user"});
  const TomlTable table = with_preset(own, "weapon", tables);
  Weapon weapon{.name = table.name()};
  read_fields(table, weapon_fields(), weapon, table.is_list("bc") ? "bc" : "");
  weapon.drag_curve = read_drag_curve(table, weapon.drag);

  const bool has_speed = table.has_before("muzzle_speed", "impulse");
  if (has_speed == table.has_before("impulse", "muzzle_speed")) {
    table.fail("muzzle_speed", "needs exactly one of 'impulse' and 'muzzle_speed'");
  }
  if (has_speed) {
    weapon.impulse = table.number("muzzle_speed", {0, kMaxSpeed}).value() * weapon.mass;
  }
  if (const auto layer = table.text("layer")) weapon.layer = layers.mask_of(*layer, table, "layer");
  if (const auto group = table.text("cooldown_group"))
    weapon.cooldown_group = number_group(*group, groups);
  if (weapon.burst_count > 0) weapon.burst_weapon = find_burst_weapon(table.table("burst"), tables);
  weapon.user = table.to_json("user").value_or("");
  if (weapon.user.size() > kMaxUserBytes)
    table.fail("user", "'user' has more than 4,096 bytes as JSON");
  // A preset's limit goes with the preset's way of rewinding.
  if (weapon.rewind != Rewind::kCatchUp) weapon.max_catch_up = Weapon{}.max_catch_up;
  return weapon;
}

}  // namespace

std::vector<Weapon> read_weapons(const TomlTable& file, Layers& layers) {
  std::vector<TomlTable> tables = file.named_tables("weapon", kMaxWeapons);
  std::vector<std::string> cooldown_groups;
  std::vector<Weapon> weapons;
  while (weapons.size() < tables.size()) {
    const TomlTable table = tables[weapons.size()];
    weapons.push_back(read_weapon(table, tables, layers, cooldown_groups));
  }
  if (const auto fault = check_bursts(weapons))
    tables[raw(fault->weapon)].fail("burst", printable(fault->problem));
  try {
    check_together(weapons);
  } catch (const std::invalid_argument& error) {
    file.fail("weapon", error.what());
  }
  return weapons;
}

}  // namespace truearc
