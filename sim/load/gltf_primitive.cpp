#include "sim/load/gltf_primitive.hpp"

#include <algorithm>

#include <tiny_gltf.h>

#include "sim/load/draco_mesh.hpp"
#include "sim/load/level_file.hpp"

namespace truearc {
namespace {

/// Null if the primitive is not compressed.
const tinygltf::Value* draco_of(const tinygltf::Primitive& primitive) {
  const auto found = primitive.extensions.find("KHR_draco_mesh_compression");
  return found == primitive.extensions.end() ? nullptr : &found->second;
}

std::string_view draco_bytes(GltfFile& file, const tinygltf::Value& draco) {
  return file.view(draco.Get("bufferView").GetNumberAsInt());
}

/// Which of a primitive's corners make its triangle `i`.
std::array<std::size_t, 3> corners_of(std::size_t i, int mode) {
  if (mode == TINYGLTF_MODE_TRIANGLES) return {3 * i, 3 * i + 1, 3 * i + 2};
  if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {0, i + 1, i + 2};
  return {i, i + 1 + i % 2, i + 2 - i % 2};
}

std::uint32_t checked_index(double index, std::size_t vertices) {
  const bool is_valid =
      index >= 0 && index < static_cast<double>(vertices) && index == std::floor(index);
  if (!is_valid) throw InputError("index {} is not among the {} vertices", index, vertices);
  return static_cast<std::uint32_t>(index);
}

}  // namespace

const Accessor& PrimitiveReader::accessor(int index, int width) {
  return accessors_.try_emplace({index, width}, file_, index, width).first->second;
}

const Accessor& PrimitiveReader::vertex_accessor(int index, int width, const MeshPart& part) {
  const Accessor& found = accessor(index, width);
  if (std::ranges::max(part.sources) >= found.size()) {
    throw InputError("accessor {} has fewer elements than its primitive has vertices", index);
  }
  return found;
}

std::size_t PrimitiveReader::count_triangles(const tinygltf::Primitive& primitive) {
  if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION"))
    return 0;
  if (const tinygltf::Value* draco = draco_of(primitive)) {
    const DracoCounts counts = read_draco_counts(draco_bytes(file_, *draco));
    if (counts.vertices > kMaxLevelVertices) throw InputError("it has over 90 million vertices");
    return counts.triangles;
  }
  const std::size_t corners = accessor_count(
      file_, primitive.indices >= 0 ? primitive.indices : primitive.attributes.at("POSITION"));
  if (primitive.mode != TINYGLTF_MODE_TRIANGLES) return std::max<std::size_t>(corners, 2) - 2;
  if (corners % 3 != 0) throw InputError("{} corners do not make whole triangles", corners);
  return corners / 3;
}

template <typename VertexAt>
void PrimitiveReader::gather_vertices(MeshPart& part, VertexAt vertex_at) {
  std::vector<std::uint32_t>& used = part.sources;
  for (Corners& corners : part.triangles) {
    for (std::uint32_t& corner : corners) {
      if (corner >= renumbered_.size()) renumbered_.resize(std::size_t{corner} + 1);
      if (renumbered_[corner] == 0) {
        used.push_back(corner);
        renumbered_[corner] = static_cast<std::uint32_t>(used.size());
      }
      corner = renumbered_[corner] - 1;
    }
  }
  part.vertices.reserve(used.size());
  for (const std::uint32_t vertex : used) {
    renumbered_[vertex] = 0;
    if (!is_finite(part.vertices.emplace_back(vertex_at(vertex)))) {
      throw InputError("vertex {} is not a finite number", vertex);
    }
  }
}

MeshPart PrimitiveReader::read_plain(const tinygltf::Primitive& primitive) {
  const Accessor& positions = accessor(primitive.attributes.at("POSITION"), 3);
  const Accessor* const indices = primitive.indices < 0 ? nullptr : &accessor(primitive.indices, 1);
  const auto vertex_of = [&](std::size_t corner) {
    return indices == nullptr ? static_cast<std::uint32_t>(corner)
                              : checked_index(indices->at(corner), positions.size());
  };
  MeshPart part{.triangles = std::vector<Corners>(count_triangles(primitive))};
  for (std::size_t i = 0; i < part.triangles.size(); ++i) {
    const auto [a, b, c] = corners_of(i, primitive.mode);
    part.triangles[i] = {vertex_of(a), vertex_of(b), vertex_of(c)};
  }
  gather_vertices(part, [&](std::uint32_t vertex) { return positions.vector_at(vertex); });
  return part;
}

MeshPart PrimitiveReader::read_draco(const tinygltf::Primitive& primitive) {
  const tinygltf::Value& draco = *draco_of(primitive);
  if (!draco.Has("attributes") || !draco.Get("attributes").Has("POSITION")) {
    throw InputError("its Draco data has no POSITION");
  }
  const tinygltf::Accessor& format =
      gltf_item(file_.model().accessors, primitive.attributes.at("POSITION"), "accessor");
  const std::string_view bytes = draco_bytes(file_, draco);
  const DracoCounts counts = read_draco_counts(bytes);
  if (counts.vertices > std::max(format.count, std::size_t{3} * counts.triangles)) {
    throw InputError("its Draco data claims {} vertices, and its accessor {}", counts.vertices,
                     format.count);
  }
  file_.spend(bytes.size() + counts.vertices * sizeof(Vec3));
  DracoMesh mesh = decode_draco(bytes, draco.Get("attributes").Get("POSITION").GetNumberAsInt());
  if (mesh.triangles.size() != counts.triangles) throw InputError("its Draco data is damaged");

  const auto scaled = [&](double value) {
    return format.normalized ? normalized_component(value, format.componentType) : value;
  };
  MeshPart part{.triangles = std::move(mesh.triangles)};
  gather_vertices(part, [&](std::uint32_t vertex) {
    const Vec3& stored = mesh.vertices[vertex];
    return Vec3{scaled(stored.x), scaled(stored.y), scaled(stored.z)};
  });
  return part;
}

MeshPart PrimitiveReader::read(const tinygltf::Primitive& primitive) {
  MeshPart part = draco_of(primitive) == nullptr ? read_plain(primitive) : read_draco(primitive);
  if (primitive.material >= 0) {
    part.material = gltf_item(file_.model().materials, primitive.material, "material").name;
  }
  return part;
}

std::vector<double> PrimitiveReader::read_vec4(const tinygltf::Primitive& primitive,
                                               const std::string& attribute, const MeshPart& part) {
  const auto index = primitive.attributes.find(attribute);
  if (index == primitive.attributes.end()) throw InputError("a primitive has no {}", attribute);
  file_.spend(4 * part.sources.size() * sizeof(double));
  std::vector<double> values;
  const auto gather = [&](auto value_at) {
    values.reserve(4 * part.sources.size());
    for (const std::size_t vertex : part.sources) {
      for (std::size_t k = 0; k < 4; ++k) values.push_back(value_at(vertex, k));
    }
  };
  const tinygltf::Value* const draco = draco_of(primitive);
  if (draco == nullptr || !draco->Get("attributes").Has(attribute)) {
    const Accessor& plain = vertex_accessor(index->second, 4, part);
    gather([&](std::size_t vertex, std::size_t k) { return plain.at(vertex, k); });
    return values;
  }
  const tinygltf::Accessor& format = gltf_item(file_.model().accessors, index->second, "accessor");
  const std::string_view bytes = draco_bytes(file_, *draco);
  file_.spend(bytes.size());
  const auto stored =
      decode_draco_vec4(bytes, draco->Get("attributes").Get(attribute).GetNumberAsInt());
  gather([&](std::size_t vertex, std::size_t k) {
    const double value = stored[vertex][k];
    return format.normalized ? normalized_component(value, format.componentType) : value;
  });
  return values;
}

}  // namespace truearc
