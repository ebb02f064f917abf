#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/world/world.hpp"

namespace truearc {

/// Children of a node, and triangles of a leaf: one AVX2 register of floats.
inline constexpr std::size_t kBvhWidth = 8;
/// The kernels pack an index and a query's number into 32 bits.
inline constexpr unsigned kBvhIndexBits = 24;

using BvhRow = std::array<float, kBvhWidth>;

inline constexpr std::size_t kMostUnpackedTriangles = 100'000;

inline constexpr int kLatticeSteps = INT16_MAX;
using LatticeRow = std::array<std::int16_t, kBvhWidth>;

/// Inner children fill the first slots and leaves the next. Each kind is stored in one run, so a
/// child's index is its slot plus a base.
template <typename Steps>
struct alignas(64) BvhNodeOf {
  /// For each axis, the children's low ends and then their high ends, rounded outward to the
  /// tree's lattice.
  std::array<std::array<Steps, 2 * kBvhWidth>, 3> planes;
  std::uint32_t node_base;
  std::uint32_t leaf_base;    ///< The first leaf's index minus its slot, modulo 2^32.
  std::uint32_t inner_slots;  ///< One bit for each slot.
  std::uint32_t used_slots;
};
using BvhNode = BvhNodeOf<float>;
using PackedNode = BvhNodeOf<std::int16_t>;

struct alignas(64) BvhLeaf {
  std::array<BvhRow, 3> corner;
  std::array<BvhRow, 3> edge1;
  std::array<BvhRow, 3> edge2;
  std::array<BvhRow, 3> normal;  ///< Unit length.
  BvhRow double_area;
  BvhRow longest_edge;  ///< Negative in an unused slot.
  std::array<TriangleId, kBvhWidth> triangles;
};

/// Triangles with their corners rounded to a lattice of the leaf's own.
struct alignas(64) PackedLeaf {
  std::array<LatticeRow, 3> corner;
  std::array<LatticeRow, 3> edge1;  ///< The longest of the three. Zero in an unused slot.
  std::array<LatticeRow, 3> edge2;
  std::array<float, 3> origin;
  float step;
  std::array<TriangleId, kBvhWidth> triangles;
};
static_assert(sizeof(PackedNode) == 128 && sizeof(PackedLeaf) == 192);

/// An 8-wide tree over a mesh, measured from `centre`. It only ever culls, so neither its shape
/// nor its rounding can change a result.
struct Bvh {
  Vec3 centre;
  double extent = 0;                     ///< No coordinate is further than this from the centre's.
  std::array<float, 3> steps{};          ///< Of the nodes' lattice, along each axis.
  std::size_t depth = 0;                 ///< Levels of nodes.
  std::vector<PackedNode> packed_nodes;  ///< Level by level. Empty if there is nothing to hit.
  // A tree has either the first of these or the other two.
  std::vector<PackedLeaf> packed_leaves;
  std::vector<BvhNode> nodes;
  std::vector<BvhLeaf> leaves;

  [[nodiscard]] bool is_packed() const { return nodes.empty(); }
};

/// Builds by the surface area heuristic, and leaves out degenerate triangles and movers.
Bvh build_bvh(const Mesh& mesh, BvhLayout layout = BvhLayout::kBySize);

}  // namespace truearc
