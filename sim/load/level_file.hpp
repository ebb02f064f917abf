#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/load/name_filter.hpp"
#include "sim/load/progress.hpp"
#include "sim/world/world.hpp"

namespace truearc {

class GltfFile;

/// For a level, and for each buffer that a glTF file names. GLB itself ends just short of 4 GiB.
inline constexpr std::uintmax_t kMaxLevelBytes = 0xffff'ffff;
inline constexpr std::size_t kMaxLevelVertices = 3 * kMaxTriangles;
/// For a node, an object or a material.
inline constexpr std::size_t kMaxLevelNameBytes = 1024;
/// A surface is a run of faces with one object and one material.
inline constexpr std::size_t kMaxLevelSurfaces = 4'000'000;

/// A mesh file, before its materials are matched with the game's.
struct LevelFile {
  Mesh mesh;
  std::vector<std::string> surface_materials;  ///< The file's name for each surface's material.
  NameTree names;
  std::vector<std::size_t> gltf_nodes;  ///< For each node of `names`, its index in a glTF file.
  std::vector<Vec3> node_origins;       ///< For each of those, where it is in the world.
  std::vector<std::string> warnings;
  /// Completes "has no triangles ...", if the reader knows the cause.
  std::string why_empty;
  /// It may come out otherwise without `LevelOptions::has_corrections`.
  bool is_corrected = false;

  /// Adds a surface to the latest object, and returns its index.
  std::uint32_t add_surface(std::string material) {
    mesh.surfaces.push_back({id_at<ObjectId>(mesh.objects.size() - 1), {}});
    surface_materials.push_back(std::move(material));
    return static_cast<std::uint32_t>(mesh.surfaces.size() - 1);
  }
};

struct Placement {
  double scale = 1;
  bool is_z_up = false;
};

struct LevelOptions {
  NameFilter filter;
  Progress progress;
  std::size_t max_triangles = kMaxTriangles;
  bool has_corrections = true;  ///< False only for the migration in format_1_level.hpp.
  /// Unless it is null, it gets each separate buffer of a glTF file that is read.
  std::vector<std::filesystem::path>* buffer_files = nullptr;
};

/// Whether the extension is that of a mesh or heightmap format, even one that we do not read.
bool is_level_file(const std::filesystem::path& path);

// All throw InputError.

LevelFile load_level(const std::filesystem::path& path, const Placement& placement,
                     const LevelOptions& options = {});
/// `source` names the text in errors.
LevelFile parse_obj(std::string_view text, std::string_view source,
                    const LevelOptions& options = {});
/// Takes glTF or GLB. `path` names it in errors, and buffers are found relative to it.
LevelFile parse_gltf(std::string_view bytes, const std::filesystem::path& path,
                     const LevelOptions& options = {});
/// The same for a file that is already open. `source` names it in errors.
LevelFile read_gltf_scene(GltfFile& file, std::string_view source, const LevelOptions& options);

/// Where a path that was written on Windows or macOS leads from `folder`: backslashes separate
/// folders, and a name that is not there as written may differ in case. A missing file is left for
/// its reader to report. Throws InputError for a drive letter, or if several names fit.
std::filesystem::path find_file(const std::filesystem::path& folder, std::string written);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace truearc
