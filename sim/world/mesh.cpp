#include <utility>

#include "sim/world/world.hpp"

namespace truearc {

std::optional<ObjectId> Mesh::mover_of(ObjectId object) const {
  const auto found = std::ranges::lower_bound(movable, object, {}, &MovableObject::object);
  return found != movable.end() && found->object == object ? std::optional(found->mover)
                                                           : std::nullopt;
}

std::uint32_t Mesh::add_object(std::string name, MaterialId material) {
  surfaces.push_back({id_at<ObjectId>(objects.size()), material});
  objects.push_back(std::move(name));
  return static_cast<std::uint32_t>(surfaces.size() - 1);
}

void Mesh::add_triangle(const Triangle& triangle, std::uint32_t surface) {
  const auto first = static_cast<std::uint32_t>(vertices.size());
  vertices.insert(vertices.end(), {triangle.a, triangle.b, triangle.c});
  faces.push_back({{first, first + 1, first + 2}, surface});
}

void Mesh::copy_face(const Mesh& source, Face face, std::uint32_t surface,
                     std::map<std::uint32_t, std::uint32_t>& renumbered) {
  for (std::uint32_t& corner : face.corners) {
    const auto [entry, is_new] =
        renumbered.try_emplace(corner, static_cast<std::uint32_t>(vertices.size()));
    if (is_new) vertices.push_back(source.vertices[corner]);
    corner = entry->second;
  }
  faces.push_back({face.corners, surface});
}

void Mesh::add_box(std::string name, const Bounds& box, MaterialId material) {
  // Bits 0, 1 and 2 of a corner's number pick the high end of x, y and z.
  constexpr std::array<std::array<std::uint32_t, 4>, 6> kSides{
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  const std::uint32_t surface = add_object(std::move(name), material);
  const auto first = static_cast<std::uint32_t>(vertices.size());
  for (unsigned corner = 0; corner < 8; ++corner) {
    const auto end = [&](unsigned bit) { return (corner & bit) != 0 ? box.max : box.min; };
    vertices.push_back({end(1).x, end(2).y, end(4).z});
  }
  for (const auto& [a, b, c, d] : kSides) {
    faces.push_back({{first + a, first + b, first + c}, surface});
    faces.push_back({{first + a, first + c, first + d}, surface});
  }
}

MeshSummary summarize(const Mesh& mesh) {
  MeshSummary summary{.triangles = mesh.faces.size()};
  for (const Face& face : mesh.faces) {
    const Triangle triangle = mesh.triangle(face);
    for (const Vec3& corner : {triangle.a, triangle.b, triangle.c}) summary.bounds.add(corner);
    if (triangle.is_degenerate()) ++summary.degenerate;
    summary.area += triangle.area();
    summary.volume += dot(triangle.a, triangle.area_vector()) / 6;
  }
  return summary;
}

}  // namespace truearc
