#include "sim/load/gltf_preflight.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>

#include <nlohmann/json.hpp>

#include "sim/load/input_error.hpp"
#include "sim/load/json.hpp"
#include "sim/load/text.hpp"

namespace truearc {
namespace {

using nlohmann::json;

constexpr std::size_t kGlbHeaderBytes = 12;
constexpr std::size_t kChunkHeaderBytes = 8;

std::uint64_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

std::string_view json_chunk(std::string_view glb, std::string_view source) {
  const auto cut_short = [&] { return InputError("{}: the GLB file is cut short", source); };
  if (glb.size() < kGlbHeaderBytes + kChunkHeaderBytes) throw cut_short();
  if (word_at(glb, 4) != 2) throw InputError("{}: only glTF 2 is supported", source);
  const std::uint64_t length = word_at(glb, 8);
  if (length > glb.size()) throw cut_short();
  std::uint64_t end = kGlbHeaderBytes;
  do {
    if (end + kChunkHeaderBytes > length) throw cut_short();
    end += kChunkHeaderBytes + word_at(glb, end);
  } while (end < length);
  if (end > length) throw cut_short();
  return glb.substr(kGlbHeaderBytes + kChunkHeaderBytes, word_at(glb, kGlbHeaderBytes));
}

/// Whether an extension can be honoured, or has no bearing on where surfaces are.
bool is_harmless(std::string_view extension) {
  constexpr std::array<std::string_view, 7> kPrefixes{
      "KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
      "KHR_materials_",        "KHR_texture_",
      "EXT_texture_",          "KHR_lights_",
      "MSFT_texture_"};
  return std::ranges::any_of(kPrefixes, [&](auto prefix) { return extension.starts_with(prefix); });
}

bool is_index(const json& value) { return value.is_number_unsigned() && value <= INT_MAX; }
bool is_size(const json& value) { return value.is_number_unsigned() && value <= UINT32_MAX; }
bool is_flag(const json& value) { return value.is_boolean(); }
bool is_text(const json& value) { return value.is_string(); }
bool is_list(const json& value) { return value.is_array(); }
bool is_object(const json& value) { return value.is_object(); }

template <std::size_t Count>
bool is_numbers(const json& value) {
  return value.is_array() && value.size() == Count &&
         std::all_of(value.begin(), value.end(), [](const json& v) { return v.is_number(); });
}

/// What a value must be if it is there. In a path, `*` is every member or element.
struct Shape {
  std::string_view path;
  bool (*fits)(const json&);
};

constexpr auto kShapes = std::to_array<Shape>({
    {"extensionsRequired", is_list},
    {"extensionsRequired/*", is_text},
    {"scene", is_index},
    {"scenes", is_list},
    {"scenes/*/nodes", is_list},
    {"scenes/*/nodes/*", is_index},
    {"nodes", is_list},
    {"nodes/*/mesh", is_index},
    {"nodes/*/children", is_list},
    {"nodes/*/children/*", is_index},
    {"nodes/*/matrix", is_numbers<16>},
    {"nodes/*/translation", is_numbers<3>},
    {"nodes/*/rotation", is_numbers<4>},
    {"nodes/*/scale", is_numbers<3>},
    {"nodes/*/extensions/EXT_mesh_gpu_instancing/attributes", is_object},
    {"nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*", is_index},
    {"meshes/*/primitives", is_list},
    {"meshes/*/primitives/*", [](const json& v) { return v.contains("attributes"); }},
    {"meshes/*/primitives/*/attributes", is_object},
    {"meshes/*/primitives/*/attributes/*", is_index},
    {"meshes/*/primitives/*/indices", is_index},
    {"meshes/*/primitives/*/material", is_index},
    {"meshes/*/primitives/*/mode", [](const json& v) { return is_index(v) && v <= 6; }},
    {"materials/*/name", is_text},
    {"accessors/*/bufferView", is_index},
    {"accessors/*/byteOffset", is_size},
    {"accessors/*/normalized", is_flag},
    {"accessors/*/sparse/count", is_index},
    {"accessors/*/sparse/*/bufferView", is_index},
    {"accessors/*/sparse/*/byteOffset", is_index},
    {"bufferViews/*/buffer", is_index},
    {"bufferViews/*/byteOffset", is_size},
    {"bufferViews/*/byteLength", is_size},
    {"bufferViews/*/byteStride", is_size},
    {"buffers/*/byteLength", [](const json& v) { return is_size(v) && v > 0; }},
});

/// The place of the first value under `value` that does not fit, if any.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the path is long.
std::optional<std::string> misfit(const json& value, std::string_view path, const Shape& shape) {
  if (path.empty()) return shape.fits(value) ? std::nullopt : std::optional<std::string>("");
  const std::string_view step = path.substr(0, path.find('/'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (!value.is_structured()) return std::nullopt;
  for (const auto& item : value.items()) {
    if (step != "*" && step != item.key()) continue;
    if (const auto place = misfit(item.value(), rest, shape)) return "/" + item.key() + *place;
  }
  return std::nullopt;
}

}  // namespace

void preflight_gltf(std::string_view bytes, std::string_view source) {
  const json document = parse_json(is_glb(bytes) ? json_chunk(bytes, source) : bytes, source);
  const json::json_pointer version("/asset/version");
  if (!document.contains(version) || !document[version].is_string() ||
      !document[version].get<std::string>().starts_with("2.")) {
    throw InputError("{}: is not glTF 2: /asset/version is not \"2.x\"", source);
  }
  for (const Shape& shape : kShapes) {
    if (const auto place = misfit(document, shape.path, shape)) {
      throw InputError("{}: {} is malformed", source, printable(*place));
    }
  }
  for (const json& extension : document.value("extensionsRequired", json::array())) {
    if (is_harmless(extension.get<std::string>())) continue;
    throw InputError("{}: needs the extension {}, which is not supported; export without it",
                     source, printable(extension.get<std::string>()));
  }
}

}  // namespace truearc
