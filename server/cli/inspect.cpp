#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "server/cli/commands.hpp"
#include "sim/load/game_file.hpp"
#include "sim/load/json.hpp"
#include "sim/load/level_file.hpp"
#include "sim/load/text.hpp"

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

void print_json(const LoadedGame& loaded, const MeshSummary& summary) {
  const World& world = loaded.game.world;
  fmt::print("{}\n", json_text({{"triangles", summary.triangles},
                                {"degenerate", summary.degenerate},
                                {"min", summary.bounds.min},
                                {"max", summary.bounds.max},
                                {"area", summary.area},
                                {"volume", summary.volume},
                                {"warnings", loaded.warnings},
                                {"weapons", names_of(loaded.game.rules.weapons)},
                                {"materials", names_of(world.materials())},
                                {"objects", world.mesh().objects}}));
}

std::string_view kind_of(const Material& material) {
  if (!material.strength) return "impenetrable";
  return material.is_sheet() ? "sheet" : "solid";
}

void print_report(const LoadedGame& loaded, const MeshSummary& summary) {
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
    fmt::print("material   {}: {}, {} triangles\n", printable(material.name), kind_of(material),
               counts[index]);
  }
  for (const Weapon& weapon : loaded.game.rules.weapons) {
    const double speed = weapon.impulse / weapon.mass;
    fmt::print("weapon     {}: {:g} g at {:g} m/s, {:.0f} J\n", printable(weapon.name),
               weapon.mass * 1000, speed, weapon.impulse * speed / 2);
  }
  for (const std::string& warning : loaded.warnings) fmt::print("warning    {}\n", warning);
}

}  // namespace

void inspect(const std::string& game_or_level, Output output) {
  LoadedGame loaded =
      is_level_file(game_or_level) ? load_level_as_game(game_or_level) : load_game(game_or_level);
  MeshSummary summary = summarize(loaded.game.world.mesh());
  if (summary.triangles == 0) {
    summary.bounds.add({});
    loaded.warnings.emplace_back("the world is empty: give [world] a mesh or a box");
  }
  (output == Output::kJson ? print_json : print_report)(loaded, summary);
}

}  // namespace truearc
