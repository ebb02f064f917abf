#include "sim/world/connectivity.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "sim/math/hash.hpp"

namespace truearc {
namespace {

constexpr std::uint32_t kNone = UINT32_MAX;

std::array<double, 3> cell_of(const Vec3& vertex) {
  const auto line = [](double coordinate) { return std::floor(coordinate / kSeamWidth + 0.5); };
  return {line(vertex.x), line(vertex.y), line(vertex.z)};
}

/// Disjoint sets of faces. The root of each is its first face.
class FaceSets {
 public:
  explicit FaceSets(std::size_t faces) : parents_(faces) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const auto [first, second] = std::minmax({root_of(a), root_of(b)});
    parents_[second] = first;
  }

  std::uint32_t root_of(std::uint32_t face) {
    while (parents_[face] != face) face = parents_[face] = parents_[parents_[face]];
    return face;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace

// A flat table with linear probing, since a node for each of millions of vertices would take longer
// than the collision tree.
std::vector<std::uint32_t> weld(std::span<const Vec3> vertices) {
  std::vector<std::uint32_t> table(std::bit_ceil(2 * vertices.size() + 1), kNone);
  std::vector<std::uint32_t> welded(vertices.size());
  const std::size_t mask = table.size() - 1;
  for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
    const std::array<double, 3> cell = cell_of(vertices[vertex]);
    std::size_t slot = hash_bytes(std::as_bytes(std::span(cell))) & mask;
    while (table[slot] != kNone && cell_of(vertices[table[slot]]) != cell) slot = (slot + 1) & mask;
    if (table[slot] == kNone) table[slot] = vertex;
    welded[vertex] = table[slot];
  }
  return welded;
}

std::vector<std::uint32_t> connected_components(const Mesh& mesh,
                                                std::span<const std::uint32_t> welded,
                                                std::span<const std::uint32_t> classes) {
  const auto class_of = [&](std::uint32_t face) { return classes[mesh.faces[face].surface]; };
  std::vector<std::uint32_t> order;
  for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) {
    if (class_of(face) != kNoComponent) order.push_back(face);
  }
  if (!std::ranges::is_sorted(order, {}, class_of)) std::ranges::stable_sort(order, {}, class_of);

  // The faces of one class come together, so each need only join the last face at its corners.
  FaceSets sets(mesh.faces.size());
  std::vector<std::uint32_t> last_face(welded.size(), kNone);
  for (const std::uint32_t face : order) {
    for (const std::uint32_t corner : mesh.faces[face].corners) {
      const std::uint32_t other = std::exchange(last_face[welded[corner]], face);
      if (other != kNone && class_of(other) == class_of(face)) sets.join(face, other);
    }
  }

  std::vector<std::uint32_t> components(mesh.faces.size(), kNoComponent);
  for (std::uint32_t face = 0, count = 0; face < mesh.faces.size(); ++face) {
    if (class_of(face) == kNoComponent) continue;
    const std::uint32_t root = sets.root_of(face);
    components[face] = root == face ? count++ : components[root];
  }
  return components;
}

}  // namespace truearc
