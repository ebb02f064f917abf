#include "sim/load/world_table.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "sim/load/input_error.hpp"
#include "sim/load/level_file.hpp"

namespace truearc {
namespace {

Material read_material(const TomlTable& table, Layers& layers) {
  table.reserve({"breaks_at"});
  table.allow({"match", "density", "strength", "thickness", "ricochet_angle", "restitution",
               "friction", "blocks"});
  Material material{.name = table.name(), .strength = table.number("strength", {0, 1e15})};
  if (material.strength) table.require("density", "beside 'strength'");
  table.read("density", {0, 1e6}, material.density);
  table.read("thickness", {0, 100}, material.thickness);
  table.read("ricochet_angle", {0, 90}, material.ricochet_angle);
  table.read("restitution", {0, 100}, material.restitution);
  table.read("friction", {0, 100}, material.friction);
  if (table.has("blocks")) material.blocks = 0;
  for (const std::string& layer : table.texts("blocks")) {
    material.blocks |= layers.mask_of(layer, table, "blocks");
  }
  return material;
}

/// The file's materials, and the mesh materials that each one claims.
class Palette {
 public:
  Palette(const TomlTable& file, Layers& layers) {
    for (const TomlTable& table : file.named_tables("material", kMaxMaterials - 1)) {
      if (by_name(table.name())) table.fail("", "differs from another material only by case");
      materials_.push_back(read_material(table, layers));
      patterns_.push_back(table.texts("match"));
    }
  }

  /// The material that a key names, or else `fallback`.
  [[nodiscard]] MaterialId named_by(const TomlTable& table, std::string_view key,
                                    MaterialId fallback) const {
    const auto name = table.text(key);
    if (!name) return fallback;
    const auto id = by_name(*name);
    if (!id) table.fail(key, unknown_name("material", *name, materials_));
    return *id;
  }

  /// A material's own name wins; then the first pattern in the file.
  [[nodiscard]] std::optional<MaterialId> claiming(std::string_view mesh_material) const {
    if (const auto id = by_name(mesh_material)) return id;
    for (std::size_t index = 0; index < patterns_.size(); ++index) {
      for (const std::string& pattern : patterns_[index]) {
        if (matches_pattern(pattern, mesh_material)) return id_at<MaterialId>(index);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] MaterialId unmatched() const { return id_at<MaterialId>(materials_.size()); }

  std::vector<Material> finish() && {
    materials_.push_back(unmatched_material());
    return std::move(materials_);
  }

 private:
  [[nodiscard]] std::optional<MaterialId> by_name(std::string_view name) const {
    const auto found = std::ranges::find(materials_, lower_case(name),
                                         [](const Material& m) { return lower_case(m.name); });
    if (found == materials_.end()) return std::nullopt;
    return id_at<MaterialId>(found - materials_.begin());
  }

  std::vector<Material> materials_;
  std::vector<std::vector<std::string>> patterns_;
};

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

Material unmatched_material() { return {.name = "unmatched"}; }

World read_world(const TomlTable& file, const std::filesystem::path& folder, Layers& layers,
                 std::vector<std::string>& warnings) {
  const TomlTable world = file.table("world");
  world.allow({"mesh", "scale", "up", "default_material", "spawns", "box"});
  Palette palette(file, layers);
  const MaterialId fallback = palette.named_by(world, "default_material", palette.unmatched());

  LevelFile level = read_level(world, folder);
  paint(level, palette, fallback, warnings);
  const std::vector<TomlTable> boxes = world.listed_tables("box");
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    add_box(boxes[index], index, palette, fallback, level.mesh);
  }
  try {
    return {std::move(level.mesh), std::move(palette).finish()};
  } catch (const std::logic_error& error) {
    world.fail("mesh", error.what());
  }
}

}  // namespace truearc
