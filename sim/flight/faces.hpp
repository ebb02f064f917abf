#pragma once

#include <array>
#include <span>

#include "sim/flight/projectile.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {

/// The faces of the level, or of one mesh that moves, as a projectile finds them. Triangles and
/// lines are in the mesh's own frame.
class Faces {
 public:
  /// The level's.
  explicit Faces(const Projectile& projectile)
      : projectile_(projectile), world_(projectile.scene.world) {}
  /// A mesh's, which `pose` takes to the world's frame.
  Faces(const Projectile& projectile, const ShapeId& shape, const MeshShape& mesh,
        const Transform& pose)
      : projectile_(projectile),
        world_(projectile.scene.world),
        shape_(shape),
        mesh_(&mesh),
        pose_(pose) {}

  [[nodiscard]] const ShapeId& shape() const { return shape_; }
  [[nodiscard]] const Bounds& bounds() const { return mesh_ ? mesh_->bounds() : world_.bounds(); }
  [[nodiscard]] bool has(TriangleId id) const {
    return raw(id) < (mesh_ ? mesh_->mesh() : world_.mesh()).faces.size();
  }
  [[nodiscard]] Triangle triangle(TriangleId id) const {
    return mesh_ ? mesh_->triangle(id) : world_.triangle(id);
  }
  [[nodiscard]] Surface surface(TriangleId id) const {
    return mesh_ ? mesh_->surface(id) : world_.surface(id);
  }
  [[nodiscard]] ShellId shell_of(TriangleId id) const {
    return mesh_ ? mesh_->shell_of(id) : world_.shell_of(id);
  }
  [[nodiscard]] const Material& material_of(TriangleId id) const {
    return world_.material(surface(id).material);
  }

  /// Whether a face's object is there at that age. A body's faces always are.
  [[nodiscard]] bool is_there(TriangleId id, double age) const {
    return (mesh_ != nullptr && !shape_.is_mover) || projectile_.can_meet(surface(id).object, age);
  }
  /// Whether it is there, and stops the projectile's layer.
  [[nodiscard]] bool blocks(TriangleId id, double age) const {
    return projectile_.is_stopped_by(surface(id).material) && is_there(id, age);
  }
  /// A point's next crossing of any face, up to the fraction `reach`.
  [[nodiscard]] std::optional<Crossing> next_crossing(const Ray& line, const Crossing& after,
                                                      double reach) const;
  /// `centre` is the projectile's, in the world's frame.
  [[nodiscard]] Contact contact_at(const Crossing& crossing, const Vec3& centre) const;

 private:
  const Projectile& projectile_;
  const World& world_;
  ShapeId shape_;
  const MeshShape* mesh_ = nullptr;
  Transform pose_;
};

/// Whether two faces lie in one another, whichever way each points, where they are `gap` apart. The
/// two sides of a two-sided face do, and so do the faces of two solids that touch.
bool are_coincident(const Triangle& a, const Triangle& b, double gap);
/// The same, where a line crosses them.
bool are_coincident(const Faces& faces, const Ray& line, const Crossing& a, const Crossing& b);

/// The faces that a line crosses at one place, in their order and of every layer.
class CoincidentFaces {
 public:
  /// Two-sided solids that touch, with a two-sided sheet on each, have eight. Any more are crossed
  /// as a further group.
  static constexpr std::size_t kCapacity = 8;

  CoincidentFaces() = default;
  /// `first`, and those that follow it in the same place.
  CoincidentFaces(const Faces& faces, const Ray& line, const Crossing& first);

  void add(const Crossing& face) { faces_[count_++] = face; }
  [[nodiscard]] std::span<const Crossing> all() const { return std::span(faces_).first(count_); }

 private:
  std::array<Crossing, kCapacity> faces_{};
  std::size_t count_ = 0;
};

}  // namespace truearc
