#pragma once

#include <optional>

#include "sim/world/crossing.hpp"

namespace truearc {

/// The fractions between which a line is inside a shape. They may lie behind its origin.
struct Chord {
  double enter;
  double leave;
};

/// Every point within `radius` of a segment. With equal ends it is a ball.
struct Capsule {
  Vec3 from;
  Vec3 to;
  double radius = 0;

  [[nodiscard]] Vec3 offset_of(const Vec3& point) const {
    return point - nearest_on_segment(point, from, to);
  }
  /// Negative inside.
  [[nodiscard]] double distance_to(const Vec3& point) const {
    return length(offset_of(point)) - radius;
  }
  [[nodiscard]] Capsule widened(double margin) const { return {from, to, radius + margin}; }
  [[nodiscard]] Bounds bounds() const {
    return Bounds{lowest(from, to), highest(from, to)}.widened(radius);
  }

  /// A ray that stands still is inside for all time or never.
  [[nodiscard]] std::optional<Chord> chord_of(const Ray& ray) const;
};

}  // namespace truearc
