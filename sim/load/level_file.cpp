#include "sim/load/level_file.hpp"

#include "sim/load/input_error.hpp"
#include "sim/load/text.hpp"

namespace truearc {
namespace {

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

LevelFile parse_level(const std::filesystem::path& path, const std::string& name) {
  const std::string extension = extension_of(path);
  if (extension == ".obj") return parse_obj(read_file(path, kMaxLevelBytes), name);
  if (extension == ".gltf" || extension == ".glb") {
    return parse_gltf(read_file(path, kMaxLevelBytes), path);
  }
  throw InputError("{}: a level must be .glb, .gltf or .obj; export it as glTF", name);
}

}  // namespace

bool is_level_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".obj" || extension == ".gltf" || extension == ".glb" || extension == ".fbx";
}

LevelFile load_level(const std::filesystem::path& path, const Placement& placement) {
  const std::string name = printable(path.string());
  LevelFile level = parse_level(path, name);
  if (level.mesh.faces.empty()) throw InputError("{}: has no triangles", name);
  for (Vec3& vertex : level.mesh.vertices) {
    vertex = vertex * placement.scale;
    if (placement.is_z_up) vertex = {vertex.x, vertex.z, 0 - vertex.y};
    if (!is_finite(vertex)) throw InputError("{}: a vertex is not a finite number", name);
    if (!is_within(vertex, kMaxCoordinate)) {
      throw InputError("{}: the vertex at {:g}, {:g}, {:g} is beyond 1,000 km; check 'scale'", name,
                       vertex.x, vertex.y, vertex.z);
    }
  }
  return level;
}

}  // namespace truearc
