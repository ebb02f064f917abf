#include "sim/world/bvh_leaves.hpp"

namespace truearc {
namespace {

Vec3 nearest_whole(const Vec3& v) {
  constexpr Vec3 kTooLargeForFractions{0x1.8p52, 0x1.8p52, 0x1.8p52};
  return (v + kTooLargeForFractions) - kTooLargeForFractions;
}

void place_triangle(PackedLeaf& leaf, std::size_t slot, const std::array<Vec3, 3>& corners) {
  const auto edge = [&](int from, int hops) { return corners[(from + hops) % 3] - corners[from]; };
  const int first = std::ranges::max(std::array{0, 1, 2}, {},
                                     [&](int from) { return dot(edge(from, 1), edge(from, 1)); });
  // One that has shrunk to a point must not pass for an unused slot. A sliver from there holds it.
  const Vec3 longest = edge(first, 1) == Vec3{} ? Vec3{1, 0, 0} : edge(first, 1);
  for (int axis = 0; axis < 3; ++axis) {
    leaf.corner[axis][slot] = static_cast<std::int16_t>(corners[first][axis]);
    leaf.edge1[axis][slot] = static_cast<std::int16_t>(longest[axis]);
    leaf.edge2[axis][slot] = static_cast<std::int16_t>(edge(first, 2)[axis]);
  }
}

}  // namespace

void fill_leaf(BvhLeaf& leaf, std::span<const Triangle> triangles, const Vec3& centre) {
  leaf.longest_edge.fill(-1);
  for (std::size_t slot = 0; slot < triangles.size(); ++slot) {
    const auto& [a, b, c] = triangles[slot];
    const auto store = [slot](std::array<BvhRow, 3>& rows, const Vec3& value) {
      for (int axis = 0; axis < 3; ++axis) rows[axis][slot] = static_cast<float>(value[axis]);
    };
    store(leaf.corner, a - centre);
    store(leaf.edge1, b - a);
    store(leaf.edge2, c - a);
    store(leaf.normal, triangles[slot].normal());
    leaf.double_area[slot] = static_cast<float>(2 * triangles[slot].area());
    leaf.longest_edge[slot] =
        static_cast<float>(std::max({distance(a, b), distance(b, c), distance(c, a)}));
  }
}

void fill_leaf(PackedLeaf& leaf, std::span<const Triangle> triangles, const Vec3& centre) {
  Bounds bounds;
  for (const auto& [a, b, c] : triangles) {
    for (const Vec3& corner : {a, b, c}) bounds.add(corner - centre);
  }
  leaf.origin = to_floats(bounds.min);
  const Vec3 origin{leaf.origin[0], leaf.origin[1], leaf.origin[2]};
  leaf.step =
      step_across(largest_component(highest(bounds.max, origin) - lowest(bounds.min, origin)));
  const auto on_lattice = [&](const Vec3& v) {
    return nearest_whole((v - centre - origin) / leaf.step);
  };
  for (std::size_t slot = 0; slot < triangles.size(); ++slot) {
    const auto& [a, b, c] = triangles[slot];
    place_triangle(leaf, slot, {on_lattice(a), on_lattice(b), on_lattice(c)});
  }
}

}  // namespace truearc
