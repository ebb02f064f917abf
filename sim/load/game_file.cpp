#include "sim/load/game_file.hpp"

#include <fstream>
#include <utility>

#include "sim/flight/launch.hpp"
#include "sim/flight/rules.hpp"
#include "sim/load/body_table.hpp"
#include "sim/load/heightmap.hpp"
#include "sim/load/layers.hpp"
#include "sim/load/level_file.hpp"
#include "sim/load/presets.hpp"
#include "sim/load/weapon_table.hpp"
#include "sim/load/world_table.hpp"
#include "sim/match/baked_game.hpp"
#include "sim/text/input_error.hpp"

namespace truearc {
namespace {

constexpr std::uintmax_t kMaxGameFileBytes = 64U << 20U;
// Above what the largest level and bodies come to.
constexpr std::uintmax_t kMaxBakedGameBytes = std::uintmax_t{6} << 30U;

Air read_air(const TomlTable& table) {
  table.allow({"gravity", "wind", "temperature", "pressure", "humidity", "atmosphere", "latitude",
               "north"});
  Air air;
  air.gravity = table.vector("gravity", 1e4).value_or(air.gravity);
  air.wind = table.vector("wind", 1e4).value_or(air.wind);
  air.atmosphere =
      id_at<Atmosphere>(table.keyword("atmosphere", {"uniform", "standard"}).value_or(0));
  // The low end refuses a temperature given in degrees Celsius.
  table.read("temperature",
             {air.atmosphere == Atmosphere::kStandard ? kLeastStandardTemperature : 60, 1e4},
             air.temperature);
  table.read("pressure", {0, 1e9}, air.pressure);
  table.read("humidity", {0, 1}, air.humidity);
  air.latitude = table.number("latitude", {-90, 90});
  if (table.has("north")) table.require("latitude", "for 'north' to apply to");
  air.north = table.vector("north", kMaxCoordinate).value_or(air.north);
  if (!is_valid(air)) table.fail("north", "'north' must have an x or a z");
  return air;
}

// A pipe can be read only once, so it has a game file's limit whatever it holds.
std::uintmax_t size_limit_of(const std::filesystem::path& path) {
  std::string start(kBakedGameMark.size(), 0);
  if (std::error_code unreadable; std::filesystem::is_regular_file(path, unreadable))
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kBakedGameMark ? kMaxBakedGameBytes : kMaxGameFileBytes;
}

LoadedGame read_baked_game(std::string_view bytes, const std::string& name,
                           const ServerTableReader& read_server) try {
  LoadedGame loaded{unbake(std::as_bytes(std::span(bytes)))};
  if (read_server) read_server(TomlTable::parse(loaded.game.server_table, name + "'s [server]"));
  for (std::size_t index = 0; index < loaded.game.world.mesh().objects.size(); ++index)
    loaded.checked_objects.push_back(id_at<ObjectId>(index));
  return loaded;
} catch (const BadState& fault) {
  throw InputError("{}: the baked game is refused: {}", name, fault.what());
}

}  // namespace

std::filesystem::path LoadedGame::find_named_file(const TomlTable& table, std::string_view key) {
  const std::string written = table.text(key).value();
  try {
    return files.emplace_back(find_file(table.folder_of(key), written));
  } catch (const InputError& error) {
    table.fail(key, error.what());
  }
}

LoadedGame load_game(const std::filesystem::path& path, const Progress& progress,
                     const ServerTableReader& read_server) {
  if (is_level_file(path)) {
    throw InputError("{}: is a level; name it as {} in a game file, and pass that",
                     printable(path.string()),
                     is_heightmap_file(path) ? "[[world.terrain]] heightmap" : "[world] mesh");
  }
  const std::string bytes = read_file(path, size_limit_of(path));
  return bytes.starts_with(kBakedGameMark)
             ? read_baked_game(bytes, printable(path.string()), read_server)
             : parse_game(bytes, path, progress, read_server);
}

LoadedGame parse_game(std::string_view text, const std::filesystem::path& path,
                      const Progress& progress, const ServerTableReader& read_server) {
  LoadedGame loaded;
  const auto read_included = [&loaded](const std::filesystem::path& folder,
                                       const std::string& written) {
    const std::filesystem::path& found = loaded.files.emplace_back(find_file(folder, written));
    return TomlTable::Included{found, read_file(found, kMaxGameFileBytes)};
  };
  const TomlTable file = TomlTable::parse_with_includes(text, path, read_included);
  file.allow({"include", "server", "air", "world", "player", "body", "material", "weapon"});
  Game& game = loaded.game;
  Layers layers;
  if (read_server) read_server(file.table("server"));
  game.server_table = file.table("server").to_toml();
  file.table("server").read("tick_rate", {kMinTickRate, kMaxTickRate}, game.tick_rate);
  game.rules.friendly_fire = id_at<FriendlyFire>(
      file.table("server").keyword("friendly_fire", {"pass", "hit", "block"}).value_or(0));
  game.rules.air = read_air(file.table("air"));
  game.rules.weapons = read_weapons(file, layers);
  MaterialTable material_table(file, game.rules, layers);
  read_bodies(file, material_table, loaded);
  read_world(file.table("world"), material_table, progress, loaded);
  return loaded;
}

LoadedGame load_level_as_game(const std::filesystem::path& path, const Progress& progress) {
  LoadedGame loaded;
  LevelFile level = load_level(path, {}, {.progress = progress});
  loaded.warnings = std::move(level.warnings);
  for (std::size_t index = 0; index < level.mesh.objects.size(); ++index) {
    loaded.checked_objects.push_back(id_at<ObjectId>(index));
  }
  loaded.game.world = build_world(std::move(level.mesh), {unmatched_material()}, progress);
  return loaded;
}

LoadedGame load_built_in_range() { return parse_game(built_in_range_text(), "built-in range"); }

}  // namespace truearc
