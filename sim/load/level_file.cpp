#include "sim/load/level_file.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "sim/load/heightmap.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxPathBytes = 4096;

fs::path find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  const std::string wanted = lower_case(name.string());
  std::vector<std::string> found;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
       entry != fs::directory_iterator(); entry.increment(error)) {
    const std::string candidate = entry->path().filename().string();
    if (lower_case(candidate) == wanted) found.push_back(candidate);
  }
  if (found.size() < 2) return folder / (found.empty() ? name : utf8_path(found[0]));
  std::ranges::sort(found);
  throw InputError("{}: could be '{}' or '{}'; write it in the same case",
                   printable((folder / name).string()), printable(found[0]), printable(found[1]));
}

constexpr auto kReadFormats = std::to_array<std::string_view>({".obj", ".gltf", ".glb"});
constexpr auto kOtherFormats = std::to_array<std::string_view>(
    {".fbx", ".blend", ".dae", ".3ds", ".max", ".ma", ".mb", ".stl", ".ply", ".usd", ".usda",
     ".usdc", ".usdz", ".unity", ".umap", ".uasset", ".tscn", ".bsp"});

template <typename Formats>
bool has_format(const std::filesystem::path& path, const Formats& formats) {
  return std::ranges::find(formats, extension_of(path)) != formats.end();
}

InputError fbx_error(const std::string& name) {
  return InputError(
      "{}: is FBX, which is not read; export it as glTF (in Blender, File > Export > glTF 2.0)",
      name);
}

LevelFile parse_level(const std::filesystem::path& path, const std::string& name,
                      const LevelOptions& options) {
  if (extension_of(path) == ".fbx") throw fbx_error(name);
  if (is_heightmap_file(path)) {
    throw InputError("{}: is a heightmap; name it in a game file's [[world.terrain]]", name);
  }
  if (!has_format(path, kReadFormats)) {
    throw InputError("{}: a level must be .glb, .gltf or .obj; export it as glTF", name);
  }
  const std::string bytes = read_file(path, kMaxLevelBytes);
  if (bytes.starts_with("Kaydara FBX") || bytes.starts_with("; FBX")) throw fbx_error(name);
  return extension_of(path) == ".obj" ? parse_obj(bytes, name, options)
                                      : parse_gltf(bytes, path, options);
}

}  // namespace

bool is_level_file(const std::filesystem::path& path) {
  return has_format(path, kReadFormats) || has_format(path, kOtherFormats) ||
         is_heightmap_file(path);
}

LevelFile load_level(const std::filesystem::path& path, const Placement& placement,
                     const LevelOptions& options) {
  const std::string name = printable(path.string());
  LevelFile level = parse_level(path, name, options);
  if (level.mesh.faces.empty()) {
    std::string why = level.why_empty;
    if (why.empty() && !options.filter.keeps_all()) why = options.filter.why_empty();
    throw InputError("{}: has no triangles{}{}", name, why.empty() ? "" : " ", why);
  }
  const auto place = [&placement](Vec3& point) {
    point = point * placement.scale;
    if (placement.is_z_up) point = {point.x, point.z, 0 - point.y};
  };
  std::ranges::for_each(level.node_origins, place);
  for (Vec3& vertex : level.mesh.vertices) {
    place(vertex);
    if (!is_finite(vertex)) throw InputError("{}: a vertex is not a finite number", name);
    if (!is_within(vertex, kMaxCoordinate)) {
      throw InputError("{}: the vertex at {:g}, {:g}, {:g} is beyond 1,000 km; check 'scale'", name,
                       vertex.x, vertex.y, vertex.z);
    }
  }
  return level;
}

fs::path find_file(const fs::path& folder, std::string written) {
  if (written.size() > kMaxPathBytes) throw InputError("a path has over {} bytes", kMaxPathBytes);
  // In TOML's double quotes, "maps\town.obj" holds a tab.
  if (std::ranges::any_of(written, [](unsigned char c) { return c < ' '; })) {
    throw InputError("{}: holds a control character; put a Windows path in 'single quotes'",
                     printable(written));
  }
  std::ranges::replace(written, '\\', '/');
  if (written.find(":/") == 1) {
    throw InputError("{}: names a Windows drive; give the path relative to this file",
                     printable(written));
  }
  fs::path path = folder;
  for (const fs::path& name : utf8_path(written).lexically_normal()) path = find_entry(path, name);
  return path;
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

}  // namespace truearc
