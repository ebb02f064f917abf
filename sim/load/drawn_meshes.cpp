#include "sim/load/drawn_meshes.hpp"

#include <algorithm>
#include <cmath>

namespace truearc {
namespace {

/// How many meshes on each side of a collider's place are compared with it.
constexpr int kNeighbours = 256;

/// The centre's place along a line that no row or grid of objects is likely to be square to.
double place_of(const Bounds& bounds) { return dot(bounds.min + bounds.max, {1, 0.7549, 0.5698}); }

double longest_side(const Bounds& bounds) { return largest_component(bounds.max - bounds.min); }

/// What a flat mesh's thickness is taken to be, since rounding may move it.
double least_side(const Bounds& bounds) { return longest_side(bounds) / 1000; }

bool is_same_solid(const Extent& a, const Extent& b) {
  const Vec3 size = a.bounds.max - a.bounds.min;
  const Vec3 least = Vec3{1, 1, 1} * least_side(a.bounds);
  const Vec3 slack = highest(size / 50, least);
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(a.bounds.min[axis] - b.bounds.min[axis]) > slack[axis]) return false;
    if (std::abs(a.bounds.max[axis] - b.bounds.max[axis]) > slack[axis]) return false;
  }
  const Vec3 box = highest(size, least);
  return std::abs(a.volume - b.volume) <= box.x * box.y * box.z / 10;
}

/// Whether at least half of `inner` is within `outer`, on each axis.
bool is_mostly_within(const Bounds& inner, const Bounds& outer) {
  const Bounds wide = outer.widened(least_side(inner));
  const Vec3 shared = lowest(inner.max, wide.max) - highest(inner.min, wide.min);
  const Vec3 half = (inner.max - inner.min) / 2;
  return shared.x >= half.x && shared.y >= half.y && shared.z >= half.z;
}

}  // namespace

Extent::Extent(const Mesh& mesh, std::span<const Face> faces) {
  for (const Face& face : faces) {
    for (const std::uint32_t corner : face.corners) bounds.add(mesh.vertices[corner]);
  }
  const Vec3 centre = lerp(bounds.min, bounds.max, 0.5);
  for (const Face& face : faces) {
    const Triangle triangle = mesh.triangle(face);
    volume += dot(triangle.a - centre, triangle.area_vector()) / 6;
  }
  volume = std::abs(volume);
}

void DrawnMeshes::add(const Extent& mesh, std::span<const int> owners) {
  if (!std::isfinite(place_of(mesh.bounds))) return;
  by_place_.emplace(place_of(mesh.bounds), mesh);
  for (const int owner : owners) {
    std::vector<Bounds>& owned = by_owner_[owner];
    if (owned.size() < kMaxComparedMeshes) owned.push_back(mesh.bounds);
  }
}

bool DrawnMeshes::has_mesh_for(const Extent& collider, std::span<const int> owners) const {
  if (!std::isfinite(place_of(collider.bounds))) return false;
  const auto is_fitted = [&](const Bounds& mesh) {
    // A prop that stands in an unseen wall is not what the wall was made for.
    if (4 * longest_side(mesh) < longest_side(collider.bounds)) return false;
    return is_mostly_within(mesh, collider.bounds) || is_mostly_within(collider.bounds, mesh);
  };
  for (const int owner : owners) {
    const auto owned = by_owner_.find(owner);
    if (owned != by_owner_.end() && std::ranges::any_of(owned->second, is_fitted)) return true;
  }
  auto first = by_place_.lower_bound(place_of(collider.bounds));
  auto last = first;
  std::ranges::advance(first, -kNeighbours, by_place_.begin());
  std::ranges::advance(last, kNeighbours, by_place_.end());
  return std::any_of(first, last,
                     [&](const auto& entry) { return is_same_solid(collider, entry.second); });
}

}  // namespace truearc
