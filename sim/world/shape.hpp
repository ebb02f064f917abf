#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "sim/math/transform.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// The fractions between which a line is inside a shape. They may lie behind its origin.
struct Chord {
  double enter;
  double leave;
};

struct NearestApproach {
  double fraction;
  double gap;
};

/// A ray that stands still is inside for all time or never.
std::optional<Chord> chord_through(const Bounds& box, const Ray& ray);

/// Every point within `radius` of a segment. With equal ends it is a ball.
struct Capsule {
  Vec3 from;
  Vec3 to;
  double radius = 0;

  [[nodiscard]] Vec3 offset_of(const Vec3& point) const {
    return point - nearest_on_segment(point, from, to);
  }
  [[nodiscard]] double distance_to(const Vec3& point) const {
    return length(offset_of(point)) - radius;
  }
  [[nodiscard]] Bounds bounds() const {
    return Bounds{lowest(from, to), highest(from, to)}.widened(radius);
  }
  [[nodiscard]] std::optional<Chord> chord_of(const Ray& ray, double margin = 0) const;

  friend bool operator==(const Capsule&, const Capsule&) = default;
};

/// A box along the axes of `frame`, which does not scale.
struct Box {
  Bounds extent;
  Transform frame;

  [[nodiscard]] Vec3 offset_of(const Vec3& point) const;
  [[nodiscard]] double distance_to(const Vec3& point) const;
  [[nodiscard]] Bounds bounds() const { return frame.bounds(extent); }
  [[nodiscard]] std::optional<Chord> chord_of(const Ray& ray, double margin = 0) const;

  friend bool operator==(const Box&, const Box&) = default;
};

/// The shape of a hitbox: a capsule, a box or a triangle mesh.
///
/// The last three queries are about a convex shape. For a mesh, that is the box around it.
class Shape {
 public:
  Shape() : Shape(Capsule{}) {}
  Shape(const Vec3& from, const Vec3& to, double radius) : Shape(Capsule{from, to, radius}) {}
  Shape(const Capsule& capsule) : convex_(capsule), bounds_(capsule.bounds()) {}
  Shape(const Box& box) : convex_(box), bounds_(box.bounds()) {}
  Shape(std::shared_ptr<const MeshShape> mesh);

  // Exactly one of these is not null.
  [[nodiscard]] const Capsule* capsule() const { return std::get_if<Capsule>(&convex_); }
  [[nodiscard]] const Box* box() const { return mesh_ ? nullptr : std::get_if<Box>(&convex_); }
  [[nodiscard]] const MeshShape* mesh() const { return mesh_.get(); }

  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  /// No point of it is further from `point`.
  [[nodiscard]] double reach_from(const Vec3& point) const;
  /// How far a point is from it, or 0 inside a capsule or box. For a mesh, from its nearest face.
  [[nodiscard]] double gap_to(const Vec3& point) const;
  /// Where a ray, from its fraction 0 to 1, first comes nearest to it, if that is within `reach`.
  [[nodiscard]] std::optional<NearestApproach> nearest_approach(const Ray& ray, double reach) const;

  /// A vector that points from it toward `point`, or from inside, toward the nearest way out.
  [[nodiscard]] Vec3 offset_of(const Vec3& point) const {
    return std::visit([&](const auto& shape) { return shape.offset_of(point); }, convex_);
  }
  /// Negative inside.
  [[nodiscard]] double distance_to(const Vec3& point) const {
    return std::visit([&](const auto& shape) { return shape.distance_to(point); }, convex_);
  }
  /// When a ray is within `margin` of it. One that stands still is so for all time or never.
  [[nodiscard]] std::optional<Chord> chord_of(const Ray& ray, double margin = 0) const {
    return std::visit([&](const auto& shape) { return shape.chord_of(ray, margin); }, convex_);
  }

  friend bool operator==(const Shape&, const Shape&) = default;

 private:
  std::variant<Capsule, Box> convex_;
  std::shared_ptr<const MeshShape> mesh_;
  Bounds bounds_;
};

}  // namespace truearc
