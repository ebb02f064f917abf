#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sim/math/prefetch.hpp"
#include "sim/world/bvh.hpp"
#include "sim/world/ceiling.hpp"
#include "sim/world/crossing.hpp"
#include "sim/world/mesh.hpp"

namespace truearc {

/// The static collision world. It never changes, so any number of threads may share one.
class World {
 public:
  /// A world with nothing in it.
  World() = default;
  /// Throws std::invalid_argument for a bad index, or a size or coordinate beyond its limit.
  World(Mesh mesh, std::vector<Material> materials, BvhLayout layout = BvhLayout::kBySize);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Bvh& bvh() const { return bvh_; }
  [[nodiscard]] const Ceiling& ceiling() const { return ceiling_; }
  [[nodiscard]] const std::vector<Material>& materials() const { return materials_; }
  [[nodiscard]] const Material& material(MaterialId id) const {
    return id == kNoMaterial ? no_material_ : materials_[raw(id)];
  }

  [[nodiscard]] Triangle triangle(TriangleId id) const {
    return mesh_.triangle(mesh_.faces[raw(id)]);
  }
  [[nodiscard]] const Surface& surface(TriangleId id) const {
    return mesh_.surfaces[mesh_.faces[raw(id)].surface];
  }
  [[nodiscard]] bool blocks(TriangleId id, LayerMask layer) const {
    return (material(surface(id).material).blocks & layer) != 0;
  }

  /// Whether any face of the object can break, and so take the rest with it.
  [[nodiscard]] bool is_breakable(ObjectId object) const { return is_breakable_[raw(object)]; }
  [[nodiscard]] bool has_breakables() const { return breakable_count_ > 0; }
  [[nodiscard]] std::size_t breakable_count() const { return breakable_count_; }
  /// Several objects may share a name.
  [[nodiscard]] std::vector<ObjectId> objects_named(std::string_view name) const;

  /// The deciding test of one triangle, for a point (radius 0) or a sphere in `layer`.
  [[nodiscard]] std::optional<Crossing> sweep(const Ray& ray, double radius, LayerMask layer,
                                              TriangleId id, double reach = 1) const;

  /// Whether a triangle in `layer` comes within `radius` of a point.
  [[nodiscard]] bool is_near(const Vec3& point, double radius, LayerMask layer,
                             TriangleId id) const;

  /// The unit normal of a contact, facing the point or sphere whose centre is at `centre`.
  [[nodiscard]] Vec3 contact_normal(const Crossing& crossing, const Vec3& centre,
                                    double radius) const;

  // The two steps of fetching a triangle early. The second reads what the first has fetched. An id
  // that is out of range fetches nothing.
  void prefetch_face(TriangleId id) const {
    if (raw(id) < mesh_.faces.size()) prefetch(mesh_.faces[raw(id)].corners[0]);
  }
  void prefetch_corners(TriangleId id) const {
    if (raw(id) >= mesh_.faces.size()) return;
    const Face& face = mesh_.faces[raw(id)];
#pragma GCC unroll 3
    for (const std::uint32_t corner : face.corners) prefetch(mesh_.vertices[corner]);
    prefetch(mesh_.surfaces[face.surface].object);
  }

 private:
  Mesh mesh_;
  std::vector<Material> materials_;
  Material no_material_{.name = "unmatched"};
  std::vector<bool> is_breakable_;
  std::size_t breakable_count_ = 0;
  Bvh bvh_;
  Ceiling ceiling_;
};

}  // namespace truearc
