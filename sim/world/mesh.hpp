#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/math/id.hpp"
#include "sim/world/material.hpp"
#include "sim/world/triangle.hpp"

namespace truearc {

/// Doubles resolve a tenth of a nanometre out here, well under the sweeps' tolerances.
inline constexpr double kMaxCoordinate = 1e6;
/// Keeps the tree's leaves within the 24 bits that its kernels have for an index.
inline constexpr std::size_t kMaxTriangles = 30'000'000;

enum class ObjectId : std::uint32_t {};

/// What a group of faces belongs to and is made of.
struct Surface {
  ObjectId object{};
  MaterialId material{};
};

struct Face {
  std::array<std::uint32_t, 3> corners;  ///< Indices into `Mesh::vertices`.
  std::uint32_t surface;                 ///< Index into `Mesh::surfaces`.
};

/// A level's triangles in world space. A triangle's id is its place in `faces`.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<Face> faces;
  std::vector<Surface> surfaces;
  std::vector<std::string> objects;
  std::vector<ObjectId> absent;  ///< The objects that start switched off, in rising order.

  [[nodiscard]] Triangle triangle(const Face& face) const {
    return {vertices[face.corners[0]], vertices[face.corners[1]], vertices[face.corners[2]]};
  }

  /// Adds an object of one material, and returns the index of its surface.
  std::uint32_t add_object(std::string name, MaterialId material);
  void add_triangle(const Triangle& triangle, std::uint32_t surface);
  /// Adds a closed box, facing outward, as an object of its own.
  void add_box(std::string name, const Bounds& box, MaterialId material);
};

struct MeshSummary {
  std::size_t triangles = 0;
  std::size_t degenerate = 0;
  Bounds bounds;
  double area = 0;
  double volume = 0;  ///< Signed, about the origin.
};

MeshSummary summarize(const Mesh& mesh);

}  // namespace truearc
