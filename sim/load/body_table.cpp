#include "sim/load/body_table.hpp"

#include <algorithm>

#include "sim/load/part_table.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

/// In the clips of all of a game's bodies. A key takes 40 bytes, or 104 on a spline.
constexpr std::size_t kMaxGameKeys = 16'000'000;

void read_player_limits(const TomlTable& table, Body& body) {
  PlayerLimits& limits = body.limits;
  limits.max_speed = table.number("max_speed", {0.01, 1e4});
  table.read("max_tilt", {0, 180}, limits.max_tilt);
  table.read("blend_time", {0, 60}, limits.blend_time);
  table.read("max_clip_speed", {0.01, 1e4}, limits.max_clip_speed);
  table.read("eye_slack", {0, 10}, limits.eye_slack);
  if (table.has("stances")) limits.stances.clear();
  for (const std::string& name : table.texts("stances")) {
    const std::optional<std::size_t> clip = find_named(body.clips(), name);
    if (!clip) table.fail("stances", unknown_name("clip", name, body.clips()));
    if (limits.stances.size() == kMaxStances)
      table.fail("stances", fmt::format("'stances' has more than {} clips", kMaxStances));
    limits.stances.push_back(id_at<ClipId>(*clip));
  }
}

std::size_t text_bytes_of(const Body& body) {
  constexpr std::size_t kBytesPerName = 20;
  std::size_t bytes = body.name.size();
  const auto add = [&bytes](const auto& things) {
    for (const auto& thing : things) bytes += thing.name.size() + kBytesPerName;
  };
  add(body.parts);
  add(body.bones());
  add(body.joints());
  add(body.clips());
  return bytes;
}

/// The first key that gives a body a shape of its own.
std::optional<std::string_view> find_shaping_key(const TomlTable& table) {
  for (const char* key : {"model", "scale", "up", "turn", "clips", "bone", "clip", "eye",
                          "eye_bone", "player_clips"}) {
    if (table.has(key)) return key;
  }
  return table.listed_tables("part").empty() ? std::nullopt : std::optional("part");
}

/// Reads a game's bodies, which may share models, and holds them to the game's limits.
class BodyReader {
 public:
  BodyReader(const MaterialTable& materials, LoadedGame& loaded)
      : materials_(materials), loaded_(loaded) {}

  Body read(const TomlTable& table) {
    table.allow({"preset",         "mass",      "obstacle",     "model",
                 "scale",          "up",        "turn",         "clips",
                 "bone",           "part",      "clip",         "eye",
                 "eye_bone",       "max_speed", "max_tilt",     "blend_time",
                 "max_clip_speed", "eye_slack", "player_clips", "stances"});
    const bool is_player = table.name() == kPlayerBodyName;
    const std::optional<std::string_view> own_key = find_shaping_key(table);
    const bool is_person = table.keyword("preset", {"person"}) || (is_player && !own_key);
    if (is_person && own_key) {
      table.fail(*own_key,
                 fmt::format("the preset 'person' is whole, and takes no '{}'", *own_key));
    }
    Body body = is_person ? humanoid(materials_.flesh()) : read_own_shape(table);
    body.name = table.name();
    if (table.has("mass") || is_player) body.mass = table.number("mass", {1e-9, 1e12}).value_or(80);
    body.is_obstacle = table.flag("obstacle").value_or(false);
    read_player_limits(table, body);
    count(body, table);
    return body;
  }

 private:
  ModelFile* open_model(const TomlTable& table) {
    for (const char* key : {"scale", "up", "turn", "clips"}) {
      if (table.has(key)) table.require("model", fmt::format("for '{}' to apply to", key));
    }
    if (!table.has("model")) return nullptr;
    const std::filesystem::path path = loaded_.find_named_file(table, "model");
    try {
      return &models_.try_emplace(path, path, LevelOptions{.buffer_files = &loaded_.files})
                  .first->second;
    } catch (const InputError& error) {
      table.fail("model", error.what());
    }
  }

  Body read_own_shape(const TomlTable& table) {
    std::vector<std::string> warnings;
    Body body = read_parts(table, open_model(table), materials_, triangles_, warnings);
    for (const std::string& warning : warnings)
      loaded_.warnings.push_back(
          fmt::format("in the body '{}', {}", printable(table.name()), warning));
    return body;
  }

  void count(const Body& body, const TomlTable& table) {
    text_bytes_ += text_bytes_of(body);
    if (text_bytes_ > kMaxBodyTextBytes) {
      table.fail("",
                 "takes the names of the bodies' parts, bones and clips past 256 kB; choose fewer "
                 "clips with 'clips'");
    }
    for (const Clip& clip : body.clips()) {
      for (const Curve& curve : clip.curves) keys_ += curve.times.size();
    }
    if (keys_ > kMaxGameKeys)
      table.fail("", "takes the game's bodies past 16 million keys; choose fewer with 'clips'");
  }

  const MaterialTable& materials_;
  LoadedGame& loaded_;
  std::map<std::filesystem::path, ModelFile> models_;
  std::size_t text_bytes_ = 0;
  std::size_t triangles_ = 0;
  std::size_t keys_ = 0;
};

}  // namespace

void read_bodies(const TomlTable& file, const MaterialTable& material_table, LoadedGame& loaded) {
  std::vector<TomlTable> tables = file.named_tables("body", kMaxBodies - 1);
  TomlTable player = file.table(kPlayerBodyName);
  if (const auto named = std::ranges::find(tables, kPlayerBodyName, &TomlTable::name);
      named != tables.end()) {
    if (file.has(kPlayerBodyName))
      named->fail("", "is the same body as [player]; keep one of them");
    player = *named;
    tables.erase(named);
  }
  BodyReader reader(material_table, loaded);
  loaded.game.player = reader.read(player);
  for (const TomlTable& table : tables) loaded.game.other_bodies.push_back(reader.read(table));
}

}  // namespace truearc
