#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

#include <nlohmann/json.hpp>

#include "sim/load/gltf_file.hpp"
#include "sim/load/level_file.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

using nlohmann::json;

constexpr std::size_t kMaxListItems = 2'000'000;

/// Whether an extension can be honoured, or has no bearing on where surfaces are.
bool is_harmless(std::string_view extension) {
  constexpr auto kPrefixes = std::to_array<std::string_view>({"KHR_mesh_quantization",
                                                              "EXT_mesh_gpu_instancing",
                                                              "KHR_draco_mesh_compression",
                                                              "EXT_meshopt_compression",
                                                              "KHR_materials_",
                                                              "KHR_texture_",
                                                              "EXT_texture_",
                                                              "MSFT_texture_",
                                                              "KHR_techniques_",
                                                              "KHR_lights_",
                                                              "EXT_lights_",
                                                              "KHR_animation_",
                                                              "KHR_node_visibility",
                                                              "KHR_node_hoverability",
                                                              "KHR_node_selectability",
                                                              "KHR_implicit_shapes",
                                                              "KHR_physics_rigid_bodies",
                                                              "OMI_physics_",
                                                              "OMI_collider",
                                                              "GODOT_single_root"});
  return std::ranges::any_of(kPrefixes, [&](auto prefix) { return extension.starts_with(prefix); });
}

bool is_index(const json& value) { return value.is_number_unsigned() && value <= INT_MAX; }
bool is_size(const json& value) { return value.is_number_unsigned() && value <= UINT32_MAX; }
bool is_flag(const json& value) { return value.is_boolean(); }
bool is_text(const json& value) { return value.is_string(); }
bool is_list(const json& value) { return value.is_array() && value.size() <= kMaxListItems; }
bool is_object(const json& value) { return value.is_object(); }

bool is_number(const json& value) { return value.is_number(); }

/// The OMI extensions write -1 for none.
bool is_index_or_none(const json& value) { return is_index(value) || value == -1; }

bool is_name(const json& value) {
  return value.is_string() && value.get_ref<const std::string&>().size() <= kMaxLevelNameBytes;
}

bool has_keys(const json& value, std::initializer_list<const char*> keys) {
  return std::ranges::all_of(keys, [&](const char* key) { return value.contains(key); });
}

bool is_draco(const json& value) {
  return has_keys(value, {"bufferView", "attributes"}) && is_index(value["bufferView"]);
}

/// tinygltf keeps an extension's whole numbers as int.
bool fits_int(const json& value) {
  return !value.is_number() || std::abs(value.get<double>()) <= INT_MAX;
}

bool are_shape_sizes(const json& sizes) {
  const auto size = sizes.find("size");
  return (!sizes.contains("mesh") || is_index_or_none(sizes["mesh"])) &&
         std::all_of(sizes.begin(), sizes.end(), fits_int) &&
         (size == sizes.end() || std::all_of(size->begin(), size->end(), fits_int));
}

/// A shape has its sizes beside its type, or under the type's name.
bool is_collider_shape(const json& shape) {
  if (!shape.contains("type") || !is_name(shape["type"])) return false;
  const auto sizes = shape.find(shape["type"].get<std::string>());
  return are_shape_sizes(shape) &&
         (sizes == shape.end() || (sizes->is_object() && are_shape_sizes(*sizes)));
}

bool is_geometry(const json& value) {
  const auto fits = [&](const char* key, auto is_right) {
    return !value.contains(key) || is_right(value[key]);
  };
  return value.is_object() && fits("shape", is_index) && fits("node", is_index) &&
         fits("mesh", is_index) && fits("convexHull", is_flag);
}

bool is_earlier_collider(const json& value) {
  return value.contains("collider") ? is_index(value["collider"]) : is_collider_shape(value);
}

bool is_meshopt(const json& value) {
  return has_keys(value, {"buffer", "byteLength", "byteStride", "count", "mode"});
}

/// A matrix that was written row by row has its translation where these zeros belong.
bool is_affine(const json& value) {
  const auto is_near = [&](std::size_t index, double expected) {
    return std::abs(value[index].get<double>() - expected) < 1e-5;
  };
  return is_numbers<16>(value) && is_near(3, 0) && is_near(7, 0) && is_near(11, 0) &&
         is_near(15, 1);
}

bool has_one_transform(const json& node) {
  const auto is_idle = [&](const char* key, const json& idle) {
    return !node.contains(key) || node[key] == idle;
  };
  return !node.contains("matrix") ||
         (is_idle("translation", {0, 0, 0}) && is_idle("rotation", {0, 0, 0, 1}) &&
          is_idle("scale", {1, 1, 1}));
}

/// What a value must be if it is there. In a path, `*` is every member or element.
struct Expectation {
  std::string_view path;
  bool (*fits)(const json&);
  std::string_view problem = "is malformed";
};

constexpr std::string_view kNotAList = "is not a list of at most 2 million items";
constexpr std::string_view kNotAName = "is not a name of at most 1,024 bytes";

constexpr auto kExpectations = std::to_array<Expectation>({
    {"extensionsRequired", is_list, kNotAList},
    {"extensionsRequired/*", is_text},
    {"scene", is_index},
    {"scenes", is_list, kNotAList},
    {"scenes/*/nodes", is_list, kNotAList},
    {"scenes/*/nodes/*", is_index},
    {"nodes", is_list, kNotAList},
    {"nodes/*", has_one_transform, "has both a matrix and a translation, rotation or scale"},
    {"nodes/*/name", is_name, kNotAName},
    {"nodes/*/mesh", is_index},
    {"nodes/*/children", is_list, kNotAList},
    {"nodes/*/children/*", is_index},
    {"nodes/*/matrix", is_affine, "is not an affine matrix of 16 numbers, column by column"},
    {"nodes/*/translation", is_numbers<3>},
    {"nodes/*/rotation", is_numbers<4>},
    {"nodes/*/scale", is_numbers<3>},
    {"nodes/*/extensions/EXT_mesh_gpu_instancing/attributes", is_object},
    {"nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*", is_index},
    {"nodes/*/skin", is_index},
    {"nodes/*/weights/*", is_number},
    {"nodes/*/extensions/KHR_node_visibility/visible", is_flag},
    {"nodes/*/extensions/KHR_physics_rigid_bodies/collider/geometry", is_geometry},
    {"nodes/*/extensions/OMI_physics_body/collider/shape", is_index_or_none},
    {"nodes/*/extensions/OMI_physics_shape/shape", is_index_or_none},
    {"nodes/*/extensions/OMI_collider", is_earlier_collider},
    {"extensions/KHR_implicit_shapes/shapes", is_list, kNotAList},
    {"extensions/KHR_implicit_shapes/shapes/*", is_collider_shape},
    {"extensions/OMI_physics_shape/shapes", is_list, kNotAList},
    {"extensions/OMI_physics_shape/shapes/*", is_collider_shape},
    {"extensions/OMI_collider/colliders", is_list, kNotAList},
    {"extensions/OMI_collider/colliders/*", is_collider_shape},
    {"skins", is_list, kNotAList},
    {"skins/*", [](const json& v) { return v.contains("joints"); }},
    {"skins/*/joints", is_list, kNotAList},
    {"skins/*/joints/*", is_index},
    {"skins/*/inverseBindMatrices", is_index},
    {"meshes", is_list, kNotAList},
    {"meshes/*", is_object},
    {"meshes/*/weights/*", is_number},
    {"meshes/*/primitives", is_list, kNotAList},
    {"meshes/*/primitives/*", [](const json& v) { return v.contains("attributes"); }},
    {"meshes/*/primitives/*/attributes", is_object},
    {"meshes/*/primitives/*/attributes/*", is_index},
    {"meshes/*/primitives/*/targets/*", is_object},
    {"meshes/*/primitives/*/targets/*/POSITION", is_index},
    {"meshes/*/primitives/*/indices", is_index},
    {"meshes/*/primitives/*/material", is_index},
    {"meshes/*/primitives/*/mode", [](const json& v) { return is_index(v) && v <= 6; }},
    {"meshes/*/primitives/*/extensions/KHR_draco_mesh_compression", is_draco},
    {"meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/attributes", is_object},
    {"meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/attributes/*", is_index},
    {"materials", is_list, kNotAList},
    {"materials/*", is_object},
    {"materials/*/name", is_name, kNotAName},
    {"accessors", is_list, kNotAList},
    {"accessors/*/bufferView", is_index},
    {"accessors/*/byteOffset", is_size},
    {"accessors/*/normalized", is_flag},
    {"accessors/*/sparse/count", is_index},
    {"accessors/*/sparse/*/bufferView", is_index},
    {"accessors/*/sparse/*/byteOffset", is_index},
    {"bufferViews", is_list, kNotAList},
    {"bufferViews/*/buffer", is_index},
    {"bufferViews/*/byteOffset", is_size},
    {"bufferViews/*/byteLength", is_size},
    {"bufferViews/*/byteStride", is_size},
    {"bufferViews/*/extensions/EXT_meshopt_compression", is_meshopt},
    {"bufferViews/*/extensions/EXT_meshopt_compression/buffer", is_index},
    {"bufferViews/*/extensions/EXT_meshopt_compression/byteOffset", is_size},
    {"bufferViews/*/extensions/EXT_meshopt_compression/byteLength", is_size},
    {"bufferViews/*/extensions/EXT_meshopt_compression/byteStride", is_size},
    {"bufferViews/*/extensions/EXT_meshopt_compression/count", is_size},
    {"bufferViews/*/extensions/EXT_meshopt_compression/mode", is_text},
    {"bufferViews/*/extensions/EXT_meshopt_compression/filter", is_text},
    {"buffers", is_list, kNotAList},
    {"buffers/*", [](const json& v) { return v.contains("byteLength"); }},
    {"buffers/*/uri", is_text},
    {"buffers/*/byteLength", [](const json& v) { return is_size(v) && v > 0; }},
});

/// The place of the first value under `value` that does not fit, if any.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the path is long.
std::optional<std::string> misfit(const json& value, std::string_view path,
                                  const Expectation& expected) {
  if (path.empty()) return expected.fits(value) ? std::nullopt : std::optional<std::string>("");
  const std::string_view step = path.substr(0, path.find('/'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (!value.is_structured()) return std::nullopt;
  for (const auto& item : value.items()) {
    if (step != "*" && step != item.key()) continue;
    if (const auto place = misfit(item.value(), rest, expected)) return "/" + item.key() + *place;
  }
  return std::nullopt;
}

}  // namespace

void preflight_gltf(const json& document) {
  const json::json_pointer version("/asset/version");
  if (!document.contains(version) || !document[version].is_string() ||
      !document[version].get<std::string>().starts_with("2.")) {
    throw InputError("is not glTF 2: /asset/version is not \"2.x\"");
  }
  const json::json_pointer least("/asset/minVersion");
  if (document.contains(least) && document[least] != "2.0") {
    throw InputError("needs glTF {} by its /asset/minVersion, and only 2.0 is read; export as that",
                     printable(document[least].dump()));
  }
  for (const Expectation& expected : kExpectations) {
    if (const auto place = misfit(document, expected.path, expected)) {
      throw InputError("{} {}", printable(*place), expected.problem);
    }
  }
  for (const json& extension : document.value("extensionsRequired", json::array())) {
    if (is_harmless(extension.get<std::string>())) continue;
    throw InputError("needs the extension {}, which is not supported; export without it",
                     printable(extension.get<std::string>()));
  }
}

}  // namespace truearc
