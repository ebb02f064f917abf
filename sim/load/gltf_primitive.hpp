#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "sim/load/gltf_accessor.hpp"
#include "sim/load/mesh_part.hpp"

namespace tinygltf {
struct Primitive;
}  // namespace tinygltf

namespace truearc {

/// Turns a file's primitives into triangles. Everything throws InputError.
class PrimitiveReader {
 public:
  explicit PrimitiveReader(GltfFile& file) : file_(file) {}

  /// How many triangles it claims, without decoding any. Points and lines have none.
  std::size_t count_triangles(const tinygltf::Primitive& primitive);
  /// The primitive must have triangles.
  MeshPart read(const tinygltf::Primitive& primitive);
  /// Four numbers of an attribute for each vertex of `part`, which was read from `primitive`.
  std::vector<double> read_vec4(const tinygltf::Primitive& primitive, const std::string& attribute,
                                const MeshPart& part);
  const Accessor& accessor(int index, int width);
  /// An accessor that has an element for each of a part's `sources`.
  const Accessor& vertex_accessor(int index, int width, const MeshPart& part);

 private:
  MeshPart read_plain(const tinygltf::Primitive& primitive);
  MeshPart read_draco(const tinygltf::Primitive& primitive);
  template <typename VertexAt>
  void gather_vertices(MeshPart& part, VertexAt vertex_at);

  GltfFile& file_;
  std::map<std::pair<int, int>, Accessor> accessors_;
  std::vector<std::uint32_t> renumbered_;  ///< Zero between uses; else one more than the number.
};

}  // namespace truearc
