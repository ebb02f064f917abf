#include "sim/world/world.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "sim/math/huge_pages.hpp"
#include "sim/world/ceiling.hpp"
#include "sim/world/connectivity.hpp"
#include "sim/world/crossing.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

void require(bool holds, const char* problem) {
  if (!holds) throw std::invalid_argument(problem);
}

}  // namespace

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
  require(std::ranges::adjacent_find(mesh.absent, std::greater_equal()) == mesh.absent.end(),
          "the absent objects are not in rising order");
  for (const ObjectId object : mesh.absent) {
    require(raw(object) < mesh.objects.size(), "an absent object is not in the mesh");
  }
  require(std::ranges::adjacent_find(mesh.movable, std::greater_equal(), &MovableObject::object) ==
              mesh.movable.end(),
          "the movable objects are not in rising order");
  std::size_t movers = 0;
  for (const auto& [object, mover] : mesh.movable) {
    require(raw(object) < mesh.objects.size() && mesh.mover_of(mover) == mover,
            "a movable object is not in the mesh");
    movers += object == mover ? 1 : 0;
  }
  require(movers <= kMaxMovers, "the world has more than 4,096 movers");
}

World::World() : bvh_(std::make_shared<Bvh>()), ceiling_(std::make_shared<Ceiling>()) {}

World::World(Mesh mesh, std::vector<Material> materials, BvhLayout layout)
    : mesh_(std::move(mesh)), materials_(std::move(materials)) {
  validate(mesh_, materials_.size());
  reallocate(mesh_.vertices, mesh_.vertices.size());
  reallocate(mesh_.faces, mesh_.faces.size());
  bvh_ = std::make_shared<Bvh>(build_bvh(mesh_, layout));
  ceiling_ = std::make_shared<Ceiling>(build_ceiling(mesh_, *bvh_));
  find_connected_faces();
  measure();
  gather_movers();
}

void World::gather_movers() {
  if (mesh_.movable.empty()) return;
  struct Draft {
    Mesh mesh;
    std::map<std::uint32_t, std::uint32_t> vertices;  ///< From the level's index to its own.
  };
  std::map<ObjectId, Draft> drafts;
  for (std::size_t index = 0; index < mesh_.faces.size(); ++index) {
    const Face& face = mesh_.faces[index];
    const std::optional<ObjectId> mover = mesh_.mover_of(mesh_.surfaces[face.surface].object);
    if (!mover || mesh_.triangle(face).is_degenerate()) continue;
    auto& [mesh, vertices] = drafts[*mover];
    const Surface own = surface(id_at<TriangleId>(index));
    if (mesh.surfaces.empty() || mesh.surfaces.back() != own) mesh.surfaces.push_back(own);
    mesh.copy_face(mesh_, face, static_cast<std::uint32_t>(mesh.surfaces.size() - 1), vertices);
  }
  for (auto& [id, draft] : drafts)
    movers_.push_back({id, std::make_shared<MeshShape>(std::move(draft.mesh))});
}

std::optional<ObjectId> World::mover_of(ObjectId object) const {
  if (movers_.empty() || raw(object) >= objects_.size()) return std::nullopt;
  const std::optional<ObjectId> mover = mesh_.mover_of(objects_.whole_of(object));
  return mover && std::ranges::binary_search(movers_, *mover, {}, &Mover::id) ? mover
                                                                              : std::nullopt;
}

void World::find_connected_faces() {
  const auto uses = [this](auto is_wanted) {
    return std::ranges::any_of(mesh_.surfaces, [&](const Surface& surface) {
      return is_wanted(material(surface.material));
    });
  };
  const bool has_solids = uses([](const Material& m) { return m.strength && !m.is_sheet(); });
  const bool can_break = uses([](const Material& m) { return m.breaks_at.has_value(); });
  const auto welded = has_solids || can_break ? weld(mesh_.vertices) : std::vector<std::uint32_t>();
  objects_ = Objects(mesh_, materials_, welded);
  if (!has_solids) return;
  std::vector<std::uint32_t> classes;
  classes.reserve(mesh_.surfaces.size());
  for (const Surface& surface : mesh_.surfaces) classes.push_back(raw(surface.object));
  shells_ = connected_components(mesh_, welded, classes);
}

void World::measure() {
  object_bounds_.resize(objects_.size());
  for (std::size_t index = 0; index < mesh_.faces.size(); ++index) {
    const auto id = id_at<TriangleId>(index);
    if (material_of(id).is_medium()) media_.try_emplace(shell_of(id));
  }
  for (std::size_t index = 0; index < mesh_.faces.size(); ++index) {
    const auto id = id_at<TriangleId>(index);
    const Bounds face = triangle(id).bounds();
    const ObjectId object = surface(id).object;
    bounds_.add(face);
    object_bounds_[raw(object)].add(face);
    object_bounds_[raw(objects_.whole_of(object))].add(face);
    if (material_of(id).is_medium()) media_bounds_.add(face);
    if (const auto medium = media_.find(shell_of(id)); medium != media_.end()) {
      medium->second.add(face);
    }
  }
}

bool World::is_near(const Vec3& point, double radius, LayerMask layer, TriangleId id) const {
  return blocks(id, layer) && distance(point, nearest_on_triangle(point, triangle(id))) <= radius;
}

std::optional<Crossing> World::sweep(const Ray& ray, double radius, LayerMask layer, TriangleId id,
                                     double reach) const {
  if (!blocks(id, layer)) return std::nullopt;
  return sweep_triangle(ray, radius, triangle(id), id, reach);
}

Vec3 World::contact_normal(const Crossing& crossing, const Vec3& centre, double radius) const {
  return contact_normal_on(triangle(crossing.triangle), crossing.is_front, centre, radius);
}

}  // namespace truearc
