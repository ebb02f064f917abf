#include "sim/load/world_table.hpp"

#include <filesystem>
#include <map>
#include <utility>

#include "sim/load/format_1_level.hpp"
#include "sim/load/heightmap.hpp"
#include "sim/load/level_file.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"
#include "sim/text/toml_table.hpp"
#include "sim/world/spawns.hpp"

namespace truearc {
namespace {

constexpr std::uintmax_t kMaxHeightmapBytes = 1U << 30U;

Patterns read_mesh_patterns(const TomlTable& world, std::string_view key) {
  Patterns patterns = read_patterns(world, key);
  if (!patterns.empty()) world.require("mesh", fmt::format("for '{}' to apply to", key));
  return patterns;
}

NameFilter read_filter(const TomlTable& world) {
  for (const std::string& pattern : world.texts("include")) {
    if (extension_of(pattern) == ".toml")
      world.fail("include",
                 "here 'include' names nodes; to include a file, move it above the first table");
  }
  NameFilter filter{read_mesh_patterns(world, "include"), read_mesh_patterns(world, "exclude")};
  if (const auto engine = world.keyword("collision", {"godot", "unreal"})) {
    world.require("mesh", "for 'collision' to apply to");
    filter.collision = id_at<Engine>(*engine);
  }
  return filter;
}

LevelFile read_level(const TomlTable& world, LevelOptions options, LoadedGame& loaded) {
  const Placement placement{.scale = world.number("scale", {1e-9, 1e9}).value_or(1),
                            .is_z_up = world.keyword("up", {"y", "z"}) == 1};
  options.filter = read_filter(world);
  if (!world.has("mesh")) return {};
  const std::filesystem::path path = loaded.find_named_file(world, "mesh");
  options.buffer_files = &loaded.files;
  try {
    return load_level(path, placement, options);
  } catch (const InputError& error) {
    world.fail("mesh", error.what());
  }
}

/// Which of the level's objects match, by their own names or their ancestors'.
std::vector<bool> match_objects(Patterns patterns, std::string_view key, const LevelFile& level,
                                LoadedGame& loaded) {
  auto matches =
      level.names.find_for_objects([&](const NodeName& name) { return patterns.match(name); });
  patterns.warn_of_unused(key, loaded.warnings);
  return matches;
}

/// What one of the mesh's materials became, and which objects have it.
struct Use {
  std::optional<MaterialId> claimant;
  ObjectId first_object{};
  ObjectId last_object{};
  std::size_t other_objects = 0;
};

std::string unmatched_warning(std::string_view material, const Use& use, const Mesh& mesh) {
  return fmt::format(
      "'{}'{}: faces with {} cannot be penetrated: add a 'match' or a 'default_material'",
      printable(mesh.objects[raw(use.first_object)]),
      use.other_objects == 0 ? "" : fmt::format(" and {} more", use.other_objects),
      material.empty() ? "no material" : fmt::format("the material '{}'", printable(material)));
}

/// Gives the mesh file's surfaces their materials. `by_object` wins over their own.
void paint(LevelFile& level, std::span<const std::optional<MaterialId>> by_object,
           const MaterialTable& material_table, MaterialId fallback, LoadedGame& loaded) {
  std::map<std::string_view, Use> uses;
  for (std::size_t index = 0; index < level.surface_materials.size(); ++index) {
    Surface& surface = level.mesh.surfaces[index];
    if (const auto material = by_object[raw(surface.object)]) {
      surface.material = *material;
      continue;
    }
    const auto [entry, is_new] = uses.try_emplace(level.surface_materials[index]);
    Use& use = entry->second;
    if (is_new) use = {material_table.claiming(entry->first), surface.object, surface.object};
    if (std::exchange(use.last_object, surface.object) != surface.object) ++use.other_objects;
    surface.material = use.claimant.value_or(fallback);
  }
  for (const auto& [name, use] : uses) {
    const MaterialId material = use.claimant.value_or(fallback);
    loaded.matches.push_back({std::string(name), material, !use.claimant});
    if (material != material_table.unmatched()) continue;
    loaded.warnings.push_back(unmatched_warning(name, use, level.mesh));
  }
}

void choose_checked_objects(const TomlTable& world, const LevelFile& level, LoadedGame& loaded) {
  const std::vector<bool> is_unchecked =
      match_objects(read_mesh_patterns(world, "unchecked"), "unchecked", level, loaded);
  for (std::size_t index = 0; index < is_unchecked.size(); ++index) {
    if (!is_unchecked[index]) loaded.checked_objects.push_back(id_at<ObjectId>(index));
  }
}

void choose_absent_objects(const TomlTable& world, LevelFile& level, LoadedGame& loaded) {
  std::vector<bool> is_absent =
      match_objects(read_patterns(world, "absent"), "absent", level, loaded);
  for (const ObjectId hidden : std::exchange(level.mesh.absent, {})) is_absent[raw(hidden)] = true;
  for (std::size_t index = 0; index < is_absent.size(); ++index) {
    if (is_absent[index]) level.mesh.absent.push_back(id_at<ObjectId>(index));
  }
}

/// For each object, the node that it moves with, if any. A node is a mover of its own if it matches
/// a pattern that none of its ancestors does. So "Door*" leaves DoorHandle on its Door.
std::vector<std::optional<std::uint32_t>> find_mover_nodes(const LevelFile& level,
                                                           Patterns& patterns) {
  const NameTree& names = level.names;
  std::vector<std::optional<std::uint32_t>> of_nodes(names.size());
  std::vector<std::bitset<kMaxPatterns>> matched(names.size());  // By a node or its ancestors.
  for (std::uint32_t node = 0; node < names.size(); ++node) {
    if (const auto parent = names.parent_of(node)) {
      of_nodes[node] = of_nodes[*parent];
      matched[node] = matched[*parent];
    }
    const auto own = patterns.matching(names.name_of(node));
    if ((own & ~matched[node]).any()) of_nodes[node] = node;
    matched[node] |= own;
  }
  std::vector<std::optional<std::uint32_t>> of_objects(level.mesh.objects.size());
  for (std::size_t object = 0; object < of_objects.size(); ++object)
    of_objects[object] = of_nodes[names.node_of(object)];
  return of_objects;
}

/// A mover is a node with all that is under it. If that node has no mesh, it is given an object
/// with no faces, so that a game can name it.
void choose_movable_objects(const TomlTable& world, LevelFile& level, LoadedGame& loaded) {
  Patterns patterns = read_patterns(world, "movable");
  if (patterns.empty()) return;
  const auto nodes = find_mover_nodes(level, patterns);
  patterns.warn_of_unused("movable", loaded.warnings);
  std::map<std::uint32_t, ObjectId> movers;
  for (std::size_t object = 0; object < nodes.size(); ++object) {
    if (nodes[object] == level.names.node_of(object))
      movers.try_emplace(*nodes[object], id_at<ObjectId>(object));
  }
  Mesh& mesh = level.mesh;
  for (std::size_t object = 0; object < nodes.size(); ++object) {
    if (!nodes[object]) continue;
    const auto [mover, is_new] =
        movers.try_emplace(*nodes[object], id_at<ObjectId>(mesh.objects.size()));
    if (is_new) mesh.objects.push_back(level.names.name_of(*nodes[object]).text);
    mesh.movable.push_back({id_at<ObjectId>(object), mover->second});
  }
  for (std::size_t added = nodes.size(); added < mesh.objects.size(); ++added) {
    mesh.movable.push_back({id_at<ObjectId>(added), id_at<ObjectId>(added)});
  }
  if (movers.size() > kMaxMovers) {
    world.fail("movable", fmt::format("'movable' makes {} movers, and a level has at most {}",
                                      movers.size(), kMaxMovers));
  }
}

/// A player stands on each node that matches, unless it only groups others that do.
void add_node_spawns(const TomlTable& world, const LevelFile& level, LoadedGame& loaded) {
  Patterns patterns = read_mesh_patterns(world, "spawn_nodes");
  if (patterns.empty()) return;
  if (level.node_origins.empty())
    world.fail("spawn_nodes", "'spawn_nodes' needs a glTF level, as an OBJ file places no nodes");
  std::vector<bool> is_group(level.node_origins.size());
  std::vector<Vec3> spawns;
  for (auto node = static_cast<std::uint32_t>(is_group.size()); node-- > 0;) {
    const bool matches = patterns.match(level.names.name_of(node));
    if (const auto parent = level.names.parent_of(node); parent && (matches || is_group[node]))
      is_group[*parent] = true;
    if (!matches || is_group[node]) continue;
    if (!is_within(spawns.emplace_back(level.node_origins[node] + Vec3{0, kEyeHeight, 0}),
                   kMaxCoordinate)) {
      world.fail("spawn_nodes", fmt::format("the node '{}' is beyond 1,000 km",
                                            printable(level.names.name_of(node).text)));
    }
  }
  loaded.game.spawns.insert(loaded.game.spawns.end(), spawns.rbegin(), spawns.rend());
  patterns.warn_of_unused("spawn_nodes", loaded.warnings);
}

void add_box(const TomlTable& table, std::size_t index, Mesh& mesh) {
  table.allow({"name", "min", "max", "material"});
  mesh.add_box(table.text("name").value_or(fmt::format("box{}", index)),
               read_box(table, kMaxCoordinate), {});
}

TerrainPlacement read_placement(const TomlTable& table) {
  table.require("size", "in metres, as [x, height, z]");
  const TerrainPlacement placement{
      table.vector("origin", kMaxCoordinate).value_or(Vec3{}),
      table.vector("size", kMaxCoordinate).value(),
      static_cast<std::size_t>(table.whole_number("step", {1, kMaxHeightmapSide - 1}).value_or(1))};
  if (placement.size.x == 0 || placement.size.y <= 0 || placement.size.z == 0) {
    table.fail("size", "'size' needs a height above 0, and an x and a z that are not 0");
  }
  if (!is_within(placement.origin + placement.size, kMaxCoordinate)) {
    table.fail("size", "'size' takes the terrain beyond 1,000 km");
  }
  return placement;
}

RawLayout read_layout(const TomlTable& table) {
  RawLayout layout;
  if (const auto columns = table.whole_number("columns", {2, kMaxHeightmapSide})) {
    layout.columns = *columns;
  }
  if (const auto order = table.keyword("byte_order", {"little", "big"})) {
    layout.byte_order = *order == 0 ? std::endian::little : std::endian::big;
  }
  layout.bits = table.whole_number("bits", {8, 32});
  if (layout.bits && layout.bits != 8 && layout.bits != 16 && layout.bits != 32) {
    table.fail("bits", "'bits' must be 8, 16 or 32");
  }
  return layout;
}

Heightmap parse_heightmap(std::string_view bytes, const std::filesystem::path& path,
                          RawLayout layout, Transparency transparency) {
  if (!is_heightmap_file(path)) throw InputError("it must be a .png, .raw, .r8, .r16 or .r32");
  const std::string extension = extension_of(path);
  if (extension != ".png") {
    if (!layout.bits && extension != ".raw") layout.bits = std::stoi(extension.substr(2));
    return parse_raw_heightmap(bytes, layout);
  }
  if (layout.columns || layout.byte_order || layout.bits) {
    throw InputError("'columns', 'byte_order' and 'bits' are only for RAW files");
  }
  return parse_png_heightmap(bytes, transparency);
}

/// Calls `use` with the bytes and path of the file that a key names, and blames both if it throws.
template <typename Use>
void with_file(const TomlTable& table, std::string_view key, LoadedGame& loaded, Use use) {
  const std::filesystem::path path = loaded.find_named_file(table, key);
  std::string named;
  try {
    const std::string bytes = read_file(path, kMaxHeightmapBytes);
    named = printable(path.string()) + ": ";
    use(bytes, path);
  } catch (const InputError& error) {
    table.fail(key, named + error.what());
  }
}

/// Adds one `[[world.terrain]]` to the level's mesh as an object with one surface, whose material
/// is left to the caller.
void read_terrain(const TomlTable& table, const LevelOptions& options, LevelFile& level,
                  LoadedGame& loaded) {
  table.allow({"heightmap", "name", "material", "origin", "size", "step", "columns", "byte_order",
               "bits", "holes", "hole_colour"});
  table.require("heightmap");
  const std::uint32_t surface = level.mesh.add_object(table.text("name").value_or("terrain"), {});
  const TerrainPlacement placement = read_placement(table);
  const RawLayout layout = read_layout(table);
  std::optional<HoleColour> colour;
  if (const auto word = table.keyword("hole_colour", {"black", "white"})) {
    table.require("holes", "for 'hole_colour' to apply to");
    colour = id_at<HoleColour>(*word);
  }
  std::optional<Heightmap> mask;
  if (table.has("holes")) {
    with_file(table, "holes", loaded, [&](std::string_view bytes, const auto& path) {
      mask = parse_heightmap(bytes, path, {}, Transparency::kHole);
    });
  }
  with_file(table, "heightmap", loaded, [&](std::string_view bytes, const auto& path) {
    Heightmap map =
        parse_heightmap(bytes, path, layout,
                        options.has_corrections ? Transparency::kHole : Transparency::kIgnored);
    if (mask) cut_holes(*mask, colour, map);
    add_terrain(map, placement, surface, level.mesh);
    level.is_corrected = level.is_corrected || map.has_transparency;
  });
  if (options.progress && level.mesh.faces.size() >= kLongLoadTriangles) {
    options.progress(fmt::format("read {}: {} triangles so far",
                                 printable(table.text("heightmap").value()),
                                 level.mesh.faces.size()));
  }
}

/// Adds the boxes and terrains, each as one object with one surface, and returns their tables.
std::vector<TomlTable> add_listed_objects(const TomlTable& world, const LevelOptions& options,
                                          LevelFile& level, LoadedGame& loaded) {
  const std::size_t first = level.mesh.objects.size();
  std::vector<TomlTable> tables = world.listed_tables("box");
  for (std::size_t index = 0; index < tables.size(); ++index) {
    add_box(tables[index], index, level.mesh);
  }
  for (const TomlTable& table : world.listed_tables("terrain")) {
    read_terrain(table, options, level, loaded);
    tables.push_back(table);
  }
  for (const std::string& name : std::span(level.mesh.objects).subspan(first)) {
    level.names.add_object(level.names.add_node({name}));
  }
  return tables;
}

/// The whole world's triangles, with their materials.
LevelFile assemble(const TomlTable& world, const MaterialTable& material_table,
                   const LevelOptions& options, LoadedGame& loaded) {
  const MaterialId fallback =
      material_table.named_by(world, "default_material", material_table.unmatched());
  LevelFile level = read_level(world, options, loaded);
  loaded.warnings.insert(loaded.warnings.end(), level.warnings.begin(), level.warnings.end());
  choose_checked_objects(world, level, loaded);
  const std::vector<TomlTable> tables = add_listed_objects(world, options, level, loaded);

  const auto by_object = material_table.claiming_objects(level.names, loaded.warnings);
  paint(level, by_object, material_table, fallback, loaded);
  for (std::size_t index = 0; index < tables.size(); ++index) {
    Surface& surface = level.mesh.surfaces[level.surface_materials.size() + index];
    surface.material = material_table.named_by(tables[index], "material",
                                               by_object[raw(surface.object)].value_or(fallback));
  }
  choose_absent_objects(world, level, loaded);
  choose_movable_objects(world, level, loaded);
  return level;
}

}  // namespace

World build_world(Mesh mesh, std::vector<Material> materials, const Progress& progress) {
  if (progress && mesh.faces.size() >= kLongLoadTriangles) {
    progress(fmt::format("building the collision tree of {} triangles", mesh.faces.size()));
  }
  return {std::move(mesh), std::move(materials)};
}

void read_world(const TomlTable& world, const MaterialTable& material_table,
                const Progress& progress, LoadedGame& loaded) {
  world.allow({"mesh", "scale", "up", "collision", "include", "exclude", "unchecked", "absent",
               "movable", "default_material", "spawns", "spawn_nodes", "box", "terrain"});
  LevelFile level = assemble(world, material_table, {.progress = progress}, loaded);
  loaded.game.spawns = world.vectors("spawns", kMaxCoordinate);
  add_node_spawns(world, level, loaded);
  if (level.is_corrected) {
    loaded.game.format_1_level = find_format_1_level(level.mesh, [&] {
      LoadedGame unused;
      return assemble(world, material_table, {.has_corrections = false}, unused).mesh;
    });
  }
  try {
    loaded.game.world = build_world(std::move(level.mesh), material_table.materials(), progress);
  } catch (const std::logic_error& error) {
    world.fail("mesh", error.what());
  }
}

}  // namespace truearc
