#pragma once

#include <functional>
#include <vector>

#include "sim/world/bvh.hpp"
#include "sim/world/crossing.hpp"

namespace truearc {

/// The triangles of a body's part or of a mover, in their own frame and with a tree of their own.
///
/// A mover's surfaces name the level's objects. It never changes, so threads may share one.
class MeshShape {
 public:
  using Visitor = std::function<void(TriangleId)>;

  /// A point on its surface, with that face's normal.
  struct Sample {
    Vec3 point;
    Vec3 normal;
  };
  static constexpr std::size_t kSamples = 64;

  /// The mesh's indices must be in range, and one of its faces must have an area.
  explicit MeshShape(Mesh mesh);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] double area() const { return area_; }
  /// Points that are spread evenly over its area.
  [[nodiscard]] const std::array<Sample, kSamples>& samples() const { return samples_; }

  [[nodiscard]] Triangle triangle(TriangleId id) const {
    return mesh_.triangle(mesh_.faces[raw(id)]);
  }
  [[nodiscard]] Surface surface(TriangleId id) const {
    return mesh_.surfaces[mesh_.faces[raw(id)].surface];
  }
  [[nodiscard]] ShellId shell_of(TriangleId id) const { return ShellId{shells_[raw(id)]}; }

  /// Visits at least the faces within `radius` of a ray's fractions 0 to 1, in no particular order.
  template <typename Visit>
  void visit_near(const Ray& ray, double radius, const Visit& visit) const {
    visit_along(ray, radius, std::cref(visit));
  }
  /// How far a point is from the nearest face.
  [[nodiscard]] double distance_to(const Vec3& point) const;

 private:
  void visit_along(const Ray& ray, double radius, const Visitor& visit) const;
  void place_samples();

  Mesh mesh_;
  Bvh tree_;
  std::vector<std::uint32_t> shells_;  ///< By face.
  Bounds bounds_;
  double area_ = 0;
  std::array<Sample, kSamples> samples_{};
};

}  // namespace truearc
