// Finds the movers and the parts of targets that a projectile meets, in each one's own moving
// frame.
#pragma once

#include <optional>

#include "sim/flight/course.hpp"
#include "sim/flight/solids.hpp"

namespace truearc {

struct BodyTouch {
  double place = 0;  ///< An age on a segment, or a fraction of a course.
  ShapeId shape;
  TriangleId face{};  ///< These two are for a mesh.
  bool is_front = true;

  friend auto operator<=>(const BodyTouch&, const BodyTouch&) = default;
};

inline void keep_earlier(std::optional<BodyTouch>& best, const std::optional<BodyTouch>& other) {
  if (other && (!best || *other < *best)) best = other;
}

/// The last few places at which a projectile in matter crossed a mesh, so that it finds none twice.
struct CrossedFaces {
  /// More meshes than this never have a face in one place.
  static constexpr std::size_t kCapacity = 4;

  std::array<std::pair<ShapeId, TriangleId>, kCapacity> latest{};  ///< Newest first.

  void add(const ShapeId& shape, TriangleId face) {
    std::shift_right(latest.begin(), latest.end(), 1);
    latest.front() = {shape, face};
  }
  /// Whether a face lies in one of them at `point`.
  [[nodiscard]] bool has(const Faces& faces, TriangleId face, const Vec3& point) const;
};

/// What decides which faces of meshes a projectile in matter meets.
struct MatterState {
  const Solids& solids;
  const CrossedFaces& crossed;
};

/// The first touch on a segment between two ages.
std::optional<BodyTouch> sweep_bodies(const Projectile& projectile, const PathSegment& segment,
                                      double from_age, double to_age);

/// The first age in that time at which it comes within `reach` of a target that `counts`.
std::optional<double> find_approach(const Projectile& projectile, const PathSegment& segment,
                                    double from_age, double to_age, double reach,
                                    bool (*counts)(const Projectile&, const Target&));

/// A stretch of a course that is to be searched.
struct CourseStretch {
  const Course& course;
  Waypoint from;
  Waypoint to;
  Waypoint end;  ///< As far as the course goes if it meets nothing, which no tick changes.
};

/// The first convex part that a stretch enters, or face of a mesh that it crosses.
std::optional<BodyTouch> find_body_entry(const Projectile& projectile, const CourseStretch& stretch,
                                         const MatterState& matter);
/// Where a stretch leaves a convex part. For a mesh, it is where it leaves the box around that,
/// which ends a solid that has no far side.
std::optional<BodyTouch> find_body_exit(const Projectile& projectile, const CourseStretch& stretch,
                                        const ShapeId& shape);
/// A face of a mesh that is right at `motion`, or within `reach` metres ahead of it.
std::optional<BodyTouch> find_mesh_face(const Projectile& projectile, const Motion& motion,
                                        double reach, const MatterState& matter);

}  // namespace truearc
