#include "sim/world/mesh_shape.hpp"

#include <numbers>

#include "sim/world/connectivity.hpp"
#include "sim/world/shape.hpp"

namespace truearc {
namespace {

/// Visits the triangles in each leaf whose box passes `is_wanted`, as those above it did.
template <typename Test>
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
void walk_tree(const Bvh& tree, std::uint32_t index, const Test& is_wanted,
               const MeshShape::Visitor& visit) {
  const BvhNode& node = tree.nodes[index];
  const auto corner = [&](std::size_t place) {
    const auto along = [&](int axis) {
      return double{node.planes[axis][place]} * tree.steps[axis];
    };
    return tree.centre + Vec3{along(0), along(1), along(2)};
  };
  for (std::uint32_t slot = 0; (node.used_slots >> slot & 1U) != 0; ++slot) {
    const Bounds box{corner(slot), corner(kBvhWidth + slot)};
    // The tree was built in floats.
    if (!is_wanted(box.widened(kBoundsMargin + 4 * tree.extent * FLT_EPSILON))) continue;
    if ((node.inner_slots >> slot & 1U) != 0) {
      walk_tree(tree, node.node_base + slot, is_wanted, visit);
      continue;
    }
    const BvhLeaf& leaf = tree.leaves[node.leaf_base + slot];
    for (std::size_t i = 0; i < kBvhWidth && leaf.longest_edge[i] >= 0; ++i)
      visit(leaf.triangles[i]);
  }
}

}  // namespace

MeshShape::MeshShape(Mesh mesh)
    : mesh_(std::move(mesh)), tree_(build_bvh(mesh_, BvhLayout::kUnpacked)) {
  const MeshSummary summary = summarize(mesh_);
  ensure(summary.area > 0, "a mesh shape has an area");
  bounds_ = summary.bounds;
  area_ = summary.area;
  std::vector<std::uint32_t> classes;
  classes.reserve(mesh_.surfaces.size());
  for (const Surface& surface : mesh_.surfaces) classes.push_back(raw(surface.object));
  shells_ = connected_components(mesh_, weld(mesh_.vertices), classes);
  place_samples();
}

// The faces' areas are laid end to end, and sampled at even steps. Within a face, steps of the
// golden ratio spread the samples across it.
void MeshShape::place_samples() {
  std::size_t count = 0;
  double before = 0;
  for (const Face& face : mesh_.faces) {
    const Triangle triangle = mesh_.triangle(face);
    for (; count < kSamples; ++count) {
      const double place = static_cast<double>(count) + 0.5;
      const double into = area_ * place / kSamples - before;
      if (into >= triangle.area()) break;
      const double across = place * std::numbers::phi - std::floor(place * std::numbers::phi);
      const double out = std::sqrt(std::max(into, 0.0) / triangle.area());
      samples_[count] = {lerp(triangle.a, lerp(triangle.b, triangle.c, across), out),
                         triangle.normal()};
    }
    before += triangle.area();
  }
}

void MeshShape::visit_along(const Ray& ray, double radius, const Visitor& visit) const {
  const auto is_on_ray = [&](const Bounds& box) {
    const auto chord = chord_through(box.widened(radius), ray);
    return chord && chord->enter <= 1 && chord->leave >= 0;
  };
  walk_tree(tree_, 0, is_on_ray, visit);
}

// The nearest sample gives a first bound, so the walk need not go nearest first.
double MeshShape::distance_to(const Vec3& point) const {
  double nearest = kInfinity;
  for (const Sample& sample : samples_) nearest = std::min(nearest, distance(point, sample.point));
  const auto may_be_nearer = [&](const Bounds& box) {
    return distance(point, box.nearest_to(point)) <= nearest;
  };
  const auto measure = [&](TriangleId id) {
    nearest = std::min(nearest, distance(point, nearest_on_triangle(point, triangle(id))));
  };
  walk_tree(tree_, 0, may_be_nearer, std::cref(measure));
  return nearest;
}

}  // namespace truearc
