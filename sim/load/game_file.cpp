#include "sim/load/game_file.hpp"

#include <fstream>
#include <utility>

#include "sim/flight/launch.hpp"
#include "sim/flight/rules.hpp"
#include "sim/load/body_table.hpp"
#include "sim/load/field_reader.hpp"
#include "sim/load/heightmap.hpp"
#include "sim/load/layers.hpp"
#include "sim/load/level_file.hpp"
#include "sim/load/presets.hpp"
#include "sim/load/world_table.hpp"
#include "sim/match/baked_game.hpp"
#include "sim/text/input_error.hpp"

namespace truearc {
namespace {

constexpr std::uintmax_t kMaxGameFileBytes = 64U << 20U;
// Above what the largest level and bodies come to.
constexpr std::uintmax_t kMaxBakedGameBytes = std::uintmax_t{6} << 30U;

Air read_air(const TomlTable& table) {
  table.allow({"gravity", "wind", "temperature", "pressure"});
  Air air;
  air.gravity = table.vector("gravity", 1e4).value_or(air.gravity);
  air.wind = table.vector("wind", 1e4).value_or(air.wind);
  // The low end refuses a temperature given in degrees Celsius.
  table.read("temperature", {60, 1e4}, air.temperature);
  table.read("pressure", {0, 1e9}, air.pressure);
  return air;
}

/// Numbers a cooldown group from 1, in the order in which the file first names each.
std::uint16_t number_group(std::string_view name, std::vector<std::string>& groups) {
  const std::string lower = lower_case(name);
  const auto index = std::ranges::find(groups, lower) - groups.begin();
  if (index == std::ssize(groups)) groups.push_back(lower);
  return static_cast<std::uint16_t>(index + 1);
}

/// Reads one `[weapon.NAME]`.
Weapon read_weapon(const TomlTable& own, Layers& layers, std::vector<std::string>& groups) {
  allow_fields(own, weapon_fields(), {"preset", "muzzle_speed"});
  const TomlTable table = with_preset(own, "weapon");
  Weapon weapon{.name = table.name()};
  read_fields(table, weapon_fields(), weapon);

  if (table.has("impulse") ? table.has_own("muzzle_speed") : !table.has("muzzle_speed")) {
    table.fail("muzzle_speed", "needs exactly one of 'impulse' and 'muzzle_speed'");
  }
  if (!table.has("impulse")) {
    weapon.impulse = table.number("muzzle_speed", {0, kMaxSpeed}).value() * weapon.mass;
  }
  if (const auto layer = table.text("layer")) weapon.layer = layers.mask_of(*layer, table, "layer");
  if (const auto group = table.text("cooldown_group"))
    weapon.cooldown_group = number_group(*group, groups);
  // A preset's limit goes with the preset's way of rewinding.
  if (weapon.rewind != Rewind::kCatchUp) weapon.max_catch_up = Weapon{}.max_catch_up;
  return weapon;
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
  const TomlTable file = TomlTable::parse(text, printable(path.string()));
  file.allow({"server", "air", "world", "player", "body", "material", "weapon"});
  LoadedGame loaded;
  Game& game = loaded.game;
  Layers layers;
  if (read_server) read_server(file.table("server"));
  game.server_table = file.table("server").to_toml();
  file.table("server").read("tick_rate", {kMinTickRate, kMaxTickRate}, game.tick_rate);
  game.rules.friendly_fire = id_at<FriendlyFire>(
      file.table("server").keyword("friendly_fire", {"pass", "hit", "block"}).value_or(0));
  game.rules.air = read_air(file.table("air"));
  std::vector<std::string> cooldown_groups;
  for (const TomlTable& table : file.named_tables("weapon", kMaxWeapons)) {
    game.rules.weapons.push_back(read_weapon(table, layers, cooldown_groups));
  }
  game.spawns = file.table("world").vectors("spawns", kMaxCoordinate);
  MaterialTable material_table(file, game.rules, layers);
  read_bodies(file, path.parent_path(), material_table, loaded);
  read_world(file.table("world"), path.parent_path(), material_table, progress, loaded);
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
