#include "sim/load/world_table.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "sim/load/input_error.hpp"
#include "sim/load/level_file.hpp"

namespace truearc {
namespace {

LevelFile read_level(const TomlTable& world, const std::filesystem::path& folder) {
  const Placement placement{.scale = world.number("scale", {1e-9, 1e9}).value_or(1),
                            .is_z_up = world.keyword("up", {"y", "z"}) == 1};
  auto path = world.text("mesh");
  if (!path) return {};
  std::ranges::replace(*path, '\\', '/');
  try {
    return load_level((folder / *path).lexically_normal(), placement);
  } catch (const InputError& error) {
    world.fail("mesh", error.what());
  }
}

void paint(LevelFile& level, const Palette& palette, MaterialId fallback,
           std::vector<std::string>& warnings) {
  std::map<std::string_view, MaterialId> chosen;
  for (std::size_t index = 0; index < level.mesh.surfaces.size(); ++index) {
    const std::string& name = level.surface_materials[index];
    const auto [choice, is_new] = chosen.try_emplace(name);
    if (is_new) choice->second = palette.claiming(name).value_or(fallback);
    level.mesh.surfaces[index].material = choice->second;
  }
  for (const auto& [name, material] : chosen) {
    if (material != palette.unmatched()) continue;
    warnings.push_back(fmt::format(
        "faces with {} cannot be penetrated: add a 'match' or a 'default_material'",
        name.empty() ? "no material" : fmt::format("the material '{}'", printable(name))));
  }
}

void add_box(const TomlTable& table, std::size_t index, const Palette& palette, MaterialId fallback,
             Mesh& mesh) {
  table.allow({"name", "min", "max", "material"});
  table.require("min");
  table.require("max");
  const Bounds box{table.vector("min", kMaxCoordinate).value(),
                   table.vector("max", kMaxCoordinate).value()};
  if (box.min.x >= box.max.x || box.min.y >= box.max.y || box.min.z >= box.max.z) {
    table.fail("max", "'max' must be above 'min' on every axis");
  }
  mesh.add_box(table.text("name").value_or(fmt::format("box{}", index)), box,
               palette.named_by(table, "material", fallback));
}

}  // namespace

World read_world(const TomlTable& file, const std::filesystem::path& folder, const Palette& palette,
                 std::vector<std::string>& warnings) {
  const TomlTable world = file.table("world");
  world.allow({"mesh", "scale", "up", "default_material", "spawns", "box"});
  const MaterialId fallback = palette.named_by(world, "default_material", palette.unmatched());

  LevelFile level = read_level(world, folder);
  paint(level, palette, fallback, warnings);
  const std::vector<TomlTable> boxes = world.listed_tables("box");
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    add_box(boxes[index], index, palette, fallback, level.mesh);
  }
  try {
    return {std::move(level.mesh), palette.materials()};
  } catch (const std::logic_error& error) {
    world.fail("mesh", error.what());
  }
}

}  // namespace truearc
