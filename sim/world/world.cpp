#include "sim/world/world.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "sim/math/huge_pages.hpp"
#include "sim/world/point_sweep.hpp"
#include "sim/world/sphere_sweep.hpp"

namespace truearc {
namespace {

void require(bool holds, const char* problem) {
  if (!holds) throw std::invalid_argument(problem);
}

void validate(const Mesh& mesh, std::size_t materials) {
  require(materials <= kMaxMaterials, "the world has more than 256 materials");
  require(mesh.faces.size() <= kMaxTriangles, "the world has more than 30 million triangles");
  for (const Vec3& vertex : mesh.vertices) {
    require(is_within(vertex, kMaxCoordinate), "a vertex is not within 1,000 km of the origin");
  }
  for (const Face& face : mesh.faces) {
    require(std::ranges::max(face.corners) < mesh.vertices.size(), "a face lacks a vertex");
    require(face.surface < mesh.surfaces.size(), "a face lacks its surface");
  }
  for (const Surface& surface : mesh.surfaces) {
    require(raw(surface.object) < mesh.objects.size(), "a surface lacks its object");
    require(raw(surface.material) < materials, "a surface lacks its material");
  }
}

}  // namespace

World::World(Mesh mesh, std::vector<Material> materials, BvhLayout layout)
    : mesh_(std::move(mesh)), materials_(std::move(materials)) {
  validate(mesh_, materials_.size());
  rehouse(mesh_.vertices, mesh_.vertices.size());
  rehouse(mesh_.faces, mesh_.faces.size());
  bvh_ = build_bvh(mesh_, layout);
  ceiling_ = build_ceiling(mesh_, bvh_);
  is_breakable_.resize(mesh_.objects.size());
  for (const Surface& surface : mesh_.surfaces) {
    if (!material(surface.material).breaks_at || is_breakable(surface.object)) continue;
    is_breakable_[raw(surface.object)] = true;
    ++breakable_count_;
  }
}

std::vector<ObjectId> World::objects_named(std::string_view name) const {
  std::vector<ObjectId> objects;
  for (std::size_t index = 0; index < mesh_.objects.size(); ++index) {
    if (mesh_.objects[index] == name) objects.push_back(id_at<ObjectId>(index));
  }
  return objects;
}

bool World::is_near(const Vec3& point, double radius, LayerMask layer, TriangleId id) const {
  return blocks(id, layer) && distance(point, nearest_on_triangle(point, triangle(id))) <= radius;
}

std::optional<Crossing> World::sweep(const Ray& ray, double radius, LayerMask layer, TriangleId id,
                                     double reach) const {
  if (!blocks(id, layer)) return std::nullopt;
  return radius > 0 ? sweep_sphere(ray, radius, triangle(id), id)
                    : sweep_point(ray, reach, triangle(id), id);
}

Vec3 World::contact_normal(const Crossing& crossing, const Vec3& centre, double radius) const {
  const Triangle face = triangle(crossing.triangle);
  if (radius > 0) {
    const Vec3 offset = centre - nearest_on_triangle(centre, face);
    if (largest_component(offset) > kOnFace) return normalized(offset);
  }
  // Adding zero turns a negative zero into a plain one.
  return crossing.is_front ? face.normal() + Vec3{} : -face.normal();
}

}  // namespace truearc
