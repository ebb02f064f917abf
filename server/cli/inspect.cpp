#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "server/cli/arguments.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/inspect_bodies.hpp"
#include "sim/check/depth_table.hpp"
#include "sim/check/level_check.hpp"
#include "sim/load/game_file.hpp"
#include "sim/load/level_file.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

std::vector<std::size_t> triangles_by_material(const World& world) {
  std::vector<std::size_t> counts(world.materials().size());
  for (const Face& face : world.mesh().faces) {
    ++counts[raw(world.mesh().surfaces[face.surface].material)];
  }
  return counts;
}

template <typename Things>
std::vector<std::string> names_of(const Things& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const auto& thing : things) names.push_back(thing.name);
  return names;
}

/// All but the last, which stands for unmatched faces.
std::span<const Material> named_materials(const World& world) {
  return std::span(world.materials()).first(world.materials().size() - 1);
}

nlohmann::ordered_json depths_json(const Game& game) {
  auto depths = nlohmann::ordered_json::array();
  for (const Weapon& weapon : game.rules.weapons) {
    for (const Material& material : named_materials(game.world)) {
      const auto [outcome, depth] = penetration_of(weapon, material);
      depths.push_back(
          {{"weapon", weapon.name}, {"material", material.name}, {"outcome", name_of(outcome)}});
      if (outcome == Penetration::Outcome::kPenetrates) depths.back()["depth"] = depth;
    }
  }
  return depths;
}

nlohmann::ordered_json matches_json(const LoadedGame& loaded) {
  auto matches = nlohmann::ordered_json::array();
  for (const MaterialMatch& match : loaded.matches) {
    matches.push_back({{"mesh_material", match.mesh_material},
                       {"material", loaded.game.world.material(match.material).name},
                       {"default", match.is_default}});
  }
  return matches;
}

nlohmann::ordered_json pieces_json(const World& world) {
  auto json = nlohmann::ordered_json::array();
  for (std::size_t index = world.mesh().objects.size(); index < world.objects().size(); ++index) {
    const auto piece = id_at<ObjectId>(index);
    json.push_back({{"object", index},
                    {"whole", raw(world.objects().whole_of(piece))},
                    {"min", world.bounds(piece).min},
                    {"max", world.bounds(piece).max}});
  }
  return json;
}

std::size_t opaque_triangles(const World& world) {
  const std::vector<std::size_t> counts = triangles_by_material(world);
  std::size_t opaque = 0;
  for (std::size_t index = 0; index < counts.size(); ++index)
    opaque += world.materials()[index].is_opaque ? counts[index] : 0;
  return opaque;
}

std::vector<std::string> opaque_materials(const World& world) {
  std::vector<std::string> names;
  for (const Material& material : world.materials()) {
    if (material.is_opaque) names.push_back(material.name);
  }
  return names;
}

void print_fog_of_war(const World& world, const ServerSettings& settings) {
  const std::size_t opaque = opaque_triangles(world);
  if (!settings.has_fog_of_war) {
    fmt::print("fog of war off\n");
  } else if (opaque == 0) {
    fmt::print(
        "fog of war on, but no triangle is opaque, so the level hides nobody; give its walls a "
        "material with 'opaque = true'\n");
  } else {
    fmt::print("fog of war on: {} of {} triangles are opaque\n", opaque, world.mesh().faces.size());
  }
}

/// The names of the weapons that share each cooldown, in the order of each group's first weapon.
std::vector<std::vector<std::string>> cooldown_groups(const Rules& rules) {
  std::map<std::uint16_t, std::size_t> places;
  std::vector<std::vector<std::string>> groups;
  for (const Weapon& weapon : rules.weapons) {
    const auto [place, is_new] = places.try_emplace(weapon.cooldown_group, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(weapon.name);
  }
  return groups;
}

void print_weapons(const Rules& rules) {
  const std::vector<std::vector<std::string>> groups = cooldown_groups(rules);
  for (const Weapon& weapon : rules.weapons) {
    const double speed = weapon.impulse / weapon.mass;
    fmt::print("weapon     {}: {:g} g at {:g} m/s, {:.0f} J", printable(weapon.name),
               weapon.mass * 1000, speed, weapon.impulse * speed / 2);
    if (weapon.draw_time > 0) {
      fmt::print(", drawn in {:g} s{}", weapon.draw_time,
                 groups.size() == 1 ? ", which has no effect with one cooldown group" : "");
    }
    fmt::print("\n");
  }
  for (std::vector<std::string> names : groups) {
    for (std::string& name : names) name = printable(name);
    fmt::print("cooldown   {}\n", fmt::join(names, ", "));
  }
}

/// The mesh's objects in each mover.
std::map<ObjectId, std::vector<ObjectId>> objects_by_mover(const World& world) {
  std::map<ObjectId, std::vector<ObjectId>> objects;
  for (const auto& [object, mover] : world.mesh().movable) {
    if (!world.bounds(object).empty()) objects[mover].push_back(object);
  }
  return objects;
}

nlohmann::ordered_json movers_json(const World& world) {
  auto json = nlohmann::ordered_json::array();
  auto objects = objects_by_mover(world);
  for (const auto& [id, shape] : world.movers()) {
    json.push_back({{"name", world.objects().name(id)},
                    {"object", raw(id)},
                    {"objects", objects[id]},
                    {"triangles", shape->mesh().faces.size()},
                    {"min", shape->bounds().min},
                    {"max", shape->bounds().max}});
  }
  return json;
}

void print_movers(const World& world) {
  auto objects = objects_by_mover(world);
  for (const auto& [id, shape] : world.movers()) {
    std::vector<std::string> names;
    for (const ObjectId object : objects[id])
      names.push_back(printable(world.objects().name(object)));
    fmt::print("mover      {}: {} triangles, in {}\n", printable(world.objects().name(id)),
               shape->mesh().faces.size(), fmt::join(names, ", "));
  }
}

/// `settings` is empty for a mesh file.
void print_level_json(const LoadedGame& loaded, const MeshSummary& summary,
                      const std::optional<ServerSettings>& settings) {
  const World& world = loaded.game.world;
  fmt::print(
      "{}\n",
      json_text({{"triangles", summary.triangles},
                 {"degenerate", summary.degenerate},
                 {"min", summary.bounds.min},
                 {"max", summary.bounds.max},
                 {"area", summary.area},
                 {"volume", summary.volume},
                 {"warnings", loaded.warnings},
                 {"weapons", names_of(loaded.game.rules.weapons)},
                 {"materials", names_of(world.materials())},
                 {"opaque_materials", opaque_materials(world)},
                 {"opaque_triangles", opaque_triangles(world)},
                 {"fog_of_war", settings && settings->has_fog_of_war},
                 {"cooldown_groups", cooldown_groups(loaded.game.rules)},
                 {"objects", world.objects().names()},
                 {"spawns", loaded.game.spawns},
                 {"pieces", pieces_json(world)},
                 {"movers", movers_json(world)},
                 {"bodies", settings ? bodies_json(loaded.game) : nlohmann::ordered_json::array()},
                 {"matches", matches_json(loaded)},
                 {"depths", depths_json(loaded.game)}}));
}

std::string_view kind_of(const Material& material) {
  if (!material.strength) return "impenetrable";
  return material.is_sheet() ? "sheet" : "solid";
}

std::string depth_text(const Weapon& weapon, const Material& material) {
  const auto [outcome, depth] = penetration_of(weapon, material);
  if (outcome == Penetration::Outcome::kBlocked) return "-";
  if (outcome != Penetration::Outcome::kPenetrates) return std::string(name_of(outcome));
  return fmt::format("{:.{}f}", depth * 1000, depth < 0.1 ? 1 : 0);
}

void print_depths(const Game& game) {
  if (game.rules.weapons.empty()) return;
  std::vector<std::vector<std::string>> rows{{""}};
  for (const Weapon& weapon : game.rules.weapons) rows[0].push_back(printable(weapon.name));
  for (const Material& material : named_materials(game.world)) {
    auto& row = rows.emplace_back(1, printable(material.name));
    if (material.is_sheet()) row[0] += fmt::format(" ({:g} mm sheet)", material.thickness * 1000);
    for (const Weapon& weapon : game.rules.weapons) row.push_back(depth_text(weapon, material));
  }
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  fmt::print("\nDepth in millimetres, square on at muzzle speed:\n");
  for (const auto& row : rows) {
    fmt::print("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) fmt::print("  {:>{}}", row[i], widths[i]);
    fmt::print("\n");
  }
}

void print_matches(const LoadedGame& loaded) {
  for (const MaterialMatch& match : loaded.matches) {
    fmt::print("match      '{}' is {}{}\n", printable(match.mesh_material),
               printable(loaded.game.world.material(match.material).name),
               match.is_default ? ", by default" : "");
  }
}

void print_level(const LoadedGame& loaded, const MeshSummary& summary,
                 const std::optional<ServerSettings>& settings) {
  const World& world = loaded.game.world;
  const auto& [min, max] = summary.bounds;
  fmt::print("triangles  {} ({} with no area)\n", summary.triangles, summary.degenerate);
  fmt::print("objects    {}\n", world.mesh().objects.size());
  fmt::print("min        {:g}, {:g}, {:g} m\n", min.x, min.y, min.z);
  fmt::print("max        {:g}, {:g}, {:g} m\n", max.x, max.y, max.z);
  fmt::print("area       {:.6g} m²\nvolume     {:.6g} m³\n", summary.area, summary.volume);
  const std::vector<std::size_t> counts = triangles_by_material(world);
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const Material& material = world.materials()[index];
    if (counts[index] == 0) continue;
    fmt::print("material   {}: {}, {} triangles, {}\n", printable(material.name), kind_of(material),
               counts[index], material.is_opaque ? "opaque" : "not opaque");
  }
  if (settings) print_fog_of_war(world, *settings);
  print_matches(loaded);
  print_movers(world);
  for (const Vec3& eye : loaded.game.spawns)
    fmt::print("spawn      {:g}, {:g}, {:g} m\n", eye.x, eye.y, eye.z);
  print_weapons(loaded.game.rules);
  if (settings) print_bodies(loaded.game);
  print_depths(loaded.game);
  if (!loaded.warnings.empty()) fmt::print("\n");
  for (const std::string& warning : loaded.warnings) fmt::print("warning    {}\n", warning);
}

}  // namespace

bool inspect(const InspectFlags& flags, Output output) {
  const std::string& path = flags.game_or_level;
  std::optional<ServerSettings> settings;
  const auto read_server = [&](const TomlTable& table) { settings = read_settings(table); };
  LoadedGame loaded = is_level_file(path) ? load_level_as_game(path, print_progress)
                                          : load_game(path, print_progress, read_server);
  for (std::string& warning : check_level(loaded, print_progress)) {
    loaded.warnings.push_back(std::move(warning));
  }
  MeshSummary summary = summarize(loaded.game.world.mesh());
  if (summary.triangles == 0) summary.bounds.add(Vec3{});
  (output == Output::kJson ? print_level_json : print_level)(loaded, summary, settings);
  return !flags.is_strict || loaded.warnings.empty();
}

}  // namespace truearc
