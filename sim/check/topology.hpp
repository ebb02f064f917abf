#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/world/connectivity.hpp"

namespace truearc {

/// An edge that some faces run along more often in one direction than back. On a closed surface
/// there is none.
struct LooseEdge {
  std::uint32_t from;  ///< Index into `Mesh::vertices`.
  std::uint32_t to;
  int excess;  ///< 1 at the rim of a hole, and 2 beside a face that is turned over.
  ObjectId object;
};

/// Faces that hang together.
struct Shell {
  Bounds bounds;
  double volume = 0;  ///< Negative if they face inward. It means something only if it is closed.
  double area = 0;
  bool is_closed = true;
};

/// How a mesh's faces join. Exporters split vertices at every crease, so it goes by position.
/// `faces` are indices into `Mesh::faces`.
class Topology {
 public:
  explicit Topology(const Mesh& mesh);

  /// The faces must be of one object.
  [[nodiscard]] std::vector<LooseEdge> loose_edges(std::span<const std::uint32_t> faces) const;
  /// Those that border a gap with some width. Edges of different objects may close each other, and
  /// so may a long edge and the short ones that meet it at T-junctions.
  std::vector<LooseEdge> rims(std::vector<LooseEdge> edges);
  std::vector<Shell> shells(std::span<const std::uint32_t> faces, std::span<const LooseEdge> rims);

 private:
  /// Disjoint sets of vertices, numbered from 0 as they are first asked for.
  class Groups {
   public:
    explicit Groups(std::size_t vertices);
    void join(std::uint32_t a, std::uint32_t b);
    /// Only for a vertex that was joined, and after the last `join`.
    std::size_t number_of(std::uint32_t vertex);
    /// Takes as long as the joins did, however large the mesh is.
    void clear();

   private:
    std::uint32_t root_of(std::uint32_t vertex);

    std::vector<std::uint32_t> parents_;
    std::vector<std::uint32_t> numbers_;
    std::vector<std::uint32_t> touched_;
    std::uint32_t count_ = 0;
  };

  [[nodiscard]] std::array<std::uint32_t, 3> corners_of(std::uint32_t face) const;

  const Mesh& mesh_;
  std::vector<std::uint32_t> welded_;  ///< For each vertex, the first that stands in its place.
  Groups groups_;
};

}  // namespace truearc
